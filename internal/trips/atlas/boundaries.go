package atlas

import (
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/simplify"

	"ridesim/city"
)

// outline returns a shape's outer rings, with just enough detail to draw.
func outline(shape orb.MultiPolygon) (rings city.Outline) {
	bound := shape.Bound()
	simplifier := simplify.DouglasPeucker(max(bound.Top()-bound.Bottom(), bound.Right()-bound.Left()) / 30)
	for _, polygon := range shape {
		if len(polygon) == 0 {
			continue
		}
		var ring [][]float64
		for _, p := range simplifier.Ring(polygon[0].Clone()) {
			ring = append(ring, []float64{math.Round(p.Lon()*1e4) / 1e4, math.Round(p.Lat()*1e4) / 1e4})
		}
		if len(ring) > 3 {
			rings = append(rings, ring)
		}
	}
	return rings
}

// A crossing is the part of one zone's boundary that reaches into a band of latitude.
type crossing struct {
	zone       int
	west, east float64
	edges      [][2]orb.Point
}

// locator returns a point-in-polygon test over all the zones at once. It casts
// a ray through the edges of the point's band of latitude only, which is many
// times quicker than walking whole rings.
func locator(shapes []orb.MultiPolygon) func(Point) int {
	var all orb.MultiPolygon
	for _, shape := range shapes {
		all = append(all, shape...)
	}
	bound := all.Bound()
	south, height := bound.Min.Lat(), bound.Max.Lat()-bound.Min.Lat()
	// Long edges are listed in many bands, so many of them call for fewer bands.
	edges, climb := 0.0, 0.0
	eachEdge(all, func(a, b orb.Point) { edges, climb = edges+1, climb+max(a[1]-b[1], b[1]-a[1]) })
	count := min(4096, (edges+1<<20)*height/climb)
	bandOf := func(lat float64) int { return int((lat - south) / height * count) }

	bands := make([][]crossing, int(count)+1)
	for zone, shape := range shapes {
		eachEdge(shape, func(a, b orb.Point) {
			for i := bandOf(min(a[1], b[1])); i <= bandOf(max(a[1], b[1])); i++ {
				if len(bands[i]) == 0 || bands[i][len(bands[i])-1].zone != zone {
					bands[i] = append(bands[i], crossing{zone: zone, west: a[0], east: a[0]})
				}
				c := &bands[i][len(bands[i])-1]
				c.west, c.east, c.edges = min(c.west, a[0], b[0]), max(c.east, a[0], b[0]), append(c.edges, [2]orb.Point{a, b})
			}
		})
	}
	return func(p Point) int {
		if !bound.Contains(orb.Point{p.Lon, p.Lat}) {
			return Nowhere
		}
		for _, c := range bands[bandOf(p.Lat)] {
			if p.Lon >= c.west && p.Lon <= c.east && c.encloses(p) {
				return c.zone
			}
		}
		return Nowhere
	}
}

func (c crossing) encloses(p Point) (inside bool) {
	for _, edge := range c.edges {
		a, b := edge[0], edge[1]
		if (a[1] > p.Lat) != (b[1] > p.Lat) && p.Lon < a[0]+(b[0]-a[0])*(p.Lat-a[1])/(b[1]-a[1]) {
			inside = !inside
		}
	}
	return inside
}

func eachEdge(shape orb.MultiPolygon, visit func(a, b orb.Point)) {
	for _, polygon := range shape {
		for _, ring := range polygon {
			for i, a := range ring {
				visit(a, ring[(i+1)%len(ring)])
			}
		}
	}
}
