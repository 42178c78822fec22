// Package sketch lays a city out for drawing: with its true boundaries, with
// cells around its zones' centres, or, if it has no positions, as a diagram.
package sketch

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"ridesim/city"
)

// size is the length of a sketch's longer side.
const size = 10_000

// A Sketch is a city in a plane whose y axis points south.
type Sketch struct {
	Kind   Kind    `json:"kind"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// PerKm is the length of a kilometre, or 0 in a diagram.
	PerKm     float64 `json:"per_km"`
	Zones     []Zone  `json:"zones"`
	Landmarks []Mark  `json:"landmarks"`
}

// A Kind says how true the shapes of a sketch are.
type Kind string

// The kinds of sketch.
const (
	Boundaries Kind = "boundaries"
	Cells      Kind = "cells"
	Diagram    Kind = "diagram"
)

// A Mark is a named point.
type Mark struct {
	Name string  `json:"name"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
}

// A Zone is a named shape.
type Zone struct {
	Mark
	// Path is in SVG's notation, and Radius is that of a disc of the same area.
	Path   string  `json:"path"`
	Radius float64 `json:"radius"`
	// Notable zones are worth a label at any scale.
	Notable bool `json:"notable,omitempty"`
	// Adrift zones have no known position, and lie in rows below the rest.
	Adrift bool `json:"adrift,omitempty"`
}

// A site is a zone in kilometres.
type site struct {
	centre orb.Point
	// reach bounds how far its cell spreads.
	reach float64
	rings []orb.Ring
}

// Draw lays out a map.
func Draw(m *city.Map) *Sketch {
	located := slices.DeleteFunc(slices.Clone(m.Places), func(p city.Place) bool { return !p.Located() })
	if 2*len(located) < len(m.Places) {
		return finish(m, Diagram, diagram(m), nil)
	}
	project, kind := projection(located[0]), Cells
	sites := make([]site, len(m.Places))
	var placed, adrift []*site
	for i, p := range m.Places {
		s := &sites[i]
		if !p.Located() {
			adrift = append(adrift, s)
			continue
		}
		placed = append(placed, s)
		s.centre, s.reach = project(p.Lat, p.Lon), spread*math.Sqrt(p.AreaKm2/math.Pi)
		for _, points := range p.Outline {
			var ring orb.Ring
			for _, point := range points {
				ring = append(ring, project(point[1], point[0]))
			}
			s.rings, kind = append(s.rings, ring), Boundaries
		}
	}
	for _, s := range placed {
		if s.reach == 0 {
			s.reach = s.gap(placed)
		}
	}
	for _, s := range placed {
		if s.rings == nil {
			s.rings = []orb.Ring{s.cell(placed)}
		}
	}
	moor(adrift, bound(sites))
	return finish(m, kind, sites, project)
}

// projection maps degrees to kilometres east and south of a place, which is true enough across a city.
func projection(origin city.Place) func(lat, lon float64) orb.Point {
	const kmPerDegree = orb.EarthRadius / 1000 * math.Pi / 180
	narrowing := math.Cos(origin.Lat * math.Pi / 180)
	return func(lat, lon float64) orb.Point {
		return orb.Point{math.Remainder(lon-origin.Lon, 360) * narrowing * kmPerDegree, (origin.Lat - lat) * kmPerDegree}
	}
}

// moor puts sites in rows of discs below a box.
func moor(sites []*site, box orb.Bound) {
	const perRow = 30
	step := longerSide(box) / perRow
	for i, s := range sites {
		s.centre = orb.Point{box.Min[0] + step*(float64(i%perRow)+0.5), box.Max[1] + step*float64(1+i/perRow)}
		s.reach = 0.4 * step
		s.rings = []orb.Ring{s.cell(nil)}
	}
}

func bound(sites []site) orb.Bound {
	var points orb.MultiPoint
	for _, s := range sites {
		for _, ring := range s.rings {
			points = append(points, ring...)
		}
	}
	return points.Bound()
}

func longerSide(b orb.Bound) float64 { return max(b.Max[0]-b.Min[0], b.Max[1]-b.Min[1], 1e-3) }

// finish scales sites to a sketch. A diagram has no projection.
func finish(m *city.Map, kind Kind, sites []site, project func(lat, lon float64) orb.Point) *Sketch {
	box := bound(sites)
	scale := size / longerSide(box)
	mark := func(name string, p orb.Point) Mark {
		return Mark{name, math.Round((p[0] - box.Min[0]) * scale), math.Round((p[1] - box.Min[1]) * scale)}
	}
	corner := mark("", box.Max)
	sketch := &Sketch{Kind: kind, Width: max(corner.X, 1), Height: max(corner.Y, 1), Landmarks: []Mark{}}
	if project != nil {
		sketch.PerKm = scale
	}
	for i, s := range sites {
		var path strings.Builder
		area := 0.0
		for _, ring := range s.rings {
			area += math.Abs(planar.Area(ring))
			command := 'M'
			for _, point := range ring {
				at := mark("", point)
				fmt.Fprintf(&path, "%c%.0f,%.0f", command, at.X, at.Y)
				command = ' '
			}
			path.WriteByte('Z')
		}
		p := &m.Places[i]
		sketch.Zones = append(sketch.Zones, Zone{
			Mark: mark(p.Name, s.centre), Path: path.String(), Radius: math.Round(math.Sqrt(area/math.Pi) * scale),
			Adrift: project != nil && !p.Located(),
		})
	}
	for _, l := range m.Landmarks {
		if project != nil && (l.Lat != 0 || l.Lon != 0) {
			sketch.Landmarks = append(sketch.Landmarks, mark(l.Name, project(l.Lat, l.Lon)))
		} else if zone, err := m.Find(l.Zone); err == nil {
			sketch.Landmarks = append(sketch.Landmarks, mark(l.Name, sites[zone].centre))
		}
	}
	sketch.markNotable(m)
	return sketch
}

// markNotable picks the large zones that stand apart and, to make up for few
// landmarks, the hubs: those that the most zones list among their moves.
func (s *Sketch) markNotable(m *city.Map) {
	const wantedLabels = 14
	listed, order := make([]int, len(s.Zones)), make([]int, len(s.Zones))
	for i := range s.Zones {
		order[i] = i
		for _, to := range m.Moves[i] {
			listed[to]++
		}
		z := &s.Zones[i]
		z.Notable = !z.Adrift && z.Radius > size/100 && !slices.ContainsFunc(s.Zones, func(o Zone) bool {
			return o.Mark != z.Mark && math.Hypot(o.X-z.X, o.Y-z.Y) < 1.3*(o.Radius+z.Radius)
		})
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(listed[b], listed[a]) })
	for _, i := range order[:min(max(wantedLabels-len(s.Landmarks), 0), len(order))] {
		s.Zones[i].Notable = true
	}
}
