package atlas

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"ridesim/city"
)

// ofCentres returns an atlas that gives a point the zone with the nearest
// centre, unless that is further than reachKm.
func ofCentres(zones []Zone, reachKm float64) *Atlas {
	type centre struct {
		Point
		zone int
	}
	var byLat []centre
	for i, z := range zones {
		if z.Centre.Known() {
			byLat = append(byLat, centre{z.Centre, i})
		}
	}
	if byLat == nil {
		return &Atlas{Zones: zones}
	}
	slices.SortStableFunc(byLat, func(a, b centre) int { return cmp.Compare(a.Lat, b.Lat) })
	scale := eastScale(byLat[len(byLat)/2].Lat)
	// The search spreads north and south until latitude alone rules out the rest.
	return &Atlas{Zones: zones, Locate: func(p Point) int {
		zone, least := Nowhere, reachKm*reachKm/(city.KmPerDegree*city.KmPerDegree)
		middle := sort.Search(len(byLat), func(i int) bool { return byLat[i].Lat >= p.Lat })
		for _, step := range [...]int{1, -1} {
			for i := middle + min(step, 0); i >= 0 && i < len(byLat); i += step {
				north, east := byLat[i].Lat-p.Lat, (byLat[i].Lon-p.Lon)*scale
				if north*north >= least {
					break
				}
				if square := north*north + east*east; square < least {
					zone, least = byLat[i].zone, square
				}
			}
		}
		return zone
	}}
}

// Cluster divides points into at most n zones by k-means, numbered from north
// to south. It starts by halving the widest group again and again, so it needs no seed.
func Cluster(points []Point, n int) *Atlas {
	groups := []group{groupOf(points)}
	for len(groups) < n {
		widest := 0
		for i, g := range groups {
			if g.north+g.east > groups[widest].north+groups[widest].east {
				widest = i
			}
		}
		low, high := groups[widest].halves()
		if len(low) == 0 || len(high) == 0 {
			break
		}
		groups[widest] = groupOf(low)
		groups = append(groups, groupOf(high))
	}
	var zones []Zone
	for _, g := range groups {
		zones = append(zones, Zone{Centre: g.mean})
	}
	const rounds = 8
	for range rounds {
		members, locate := make([][]Point, len(zones)), ofCentres(zones, math.Inf(1)).Locate
		for _, p := range points {
			zone := locate(p)
			members[zone] = append(members[zone], p)
		}
		zones = zones[:0]
		for _, m := range members {
			if m != nil {
				zones = append(zones, Zone{Centre: groupOf(m).mean})
			}
		}
	}
	slices.SortStableFunc(zones, func(a, b Zone) int { return cmp.Compare(b.Centre.Lat, a.Centre.Lat) })
	for i := range zones {
		zones[i].ID = fmt.Sprintf("Zone %03d", i+1)
	}
	return ofCentres(zones, math.Inf(1))
}

// A group is some points, with their sums of squares along each axis.
type group struct {
	points      []Point
	mean        Point
	north, east float64
}

func groupOf(points []Point) group {
	g := group{points: points}
	for _, p := range points {
		g.mean = Point{g.mean.Lat + p.Lat, g.mean.Lon + p.Lon}
	}
	g.mean = Point{g.mean.Lat / float64(len(points)), g.mean.Lon / float64(len(points))}
	scale := eastScale(g.mean.Lat)
	for _, p := range points {
		north, east := p.Lat-g.mean.Lat, (p.Lon-g.mean.Lon)*scale
		g.north, g.east = g.north+north*north, g.east+east*east
	}
	return g
}

func (g group) halves() (low, high []Point) {
	for _, p := range g.points {
		if g.north > g.east && p.Lat < g.mean.Lat || g.north <= g.east && p.Lon < g.mean.Lon {
			low = append(low, p)
		} else {
			high = append(high, p)
		}
	}
	return low, high
}
