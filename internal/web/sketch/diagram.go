package sketch

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"ridesim/city"
	"ridesim/event"
)

// diagram packs the zones into a disc of even cells, each near those that are a short drive away.
func diagram(m *city.Map) []site {
	points := embed(m)
	middle, _ := planar.CentroidArea(points)
	sites := make([]site, len(points))
	outward := make([]*site, len(points))
	for i, p := range points {
		sites[i] = site{centre: orb.Point{p[0] - middle[0], p[1] - middle[1]}, reach: 1.25}
		outward[i] = &sites[i]
	}
	radius := func(s *site) float64 { return math.Hypot(s.centre[0], s.centre[1]) }
	slices.SortStableFunc(outward, func(a, b *site) int { return cmp.Compare(radius(a), radius(b)) })
	for rank, s := range outward {
		sin, cos := math.Sincos(math.Atan2(s.centre[1], s.centre[0]))
		r := 0.8 * math.Sqrt(float64(rank)+0.5)
		s.centre = orb.Point{r * cos, r * sin}
	}
	// Lloyd's relaxation evens the cells out.
	for range 20 {
		for _, s := range outward {
			s.centre, _ = planar.CentroidArea(s.within(s.reach, outward))
		}
	}
	for _, s := range outward {
		s.rings = []orb.Ring{s.cell(outward)}
	}
	return sites
}

// embed finds points whose distances are close to the road's, by stress majorization.
func embed(m *city.Map) orb.MultiPoint {
	points := make(orb.MultiPoint, m.Zones())
	for i := range points {
		sin, cos := math.Sincos(float64(i))
		points[i] = orb.Point{cos, sin}
	}
	// Each round takes time in the square of the number of zones.
	for range min(200, 10+5e7/(len(points)*len(points))) {
		for i, p := range points {
			var sum orb.Point
			weights := 0.0
			for j, q := range points {
				if apart := planar.Distance(p, q); apart > 0 {
					km := 0.1 + (m.Leg(event.Zone(i), event.Zone(j)).Km()+m.Leg(event.Zone(j), event.Zone(i)).Km())/2
					sum[0] += q[0]/km + (p[0]-q[0])/apart
					sum[1] += q[1]/km + (p[1]-q[1])/apart
					weights += 1 / km
				}
			}
			if weights > 0 {
				points[i] = orb.Point{sum[0] / weights, sum[1] / weights}
			}
		}
	}
	return points
}
