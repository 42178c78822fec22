package sketch

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"ridesim/city"
	"ridesim/event"
)

func bengaluru(t testing.TB) *city.Map {
	m, err := city.Bengaluru().Map()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func ringOf(t *testing.T, z Zone) (ring orb.Ring) {
	for _, pair := range strings.Fields(strings.Trim(z.Path, "MZ")) {
		var p orb.Point
		if _, err := fmt.Sscanf(pair, "%f,%f", &p[0], &p[1]); err != nil {
			t.Fatalf("%s has the path %q: %v", z.Name, z.Path, err)
		}
		ring = append(ring, p)
	}
	return ring
}

func apart(a, b Zone) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

func TestAPointLiesOnlyInTheCellOfTheNearestCentre(t *testing.T) {
	s, random, covered := Draw(bengaluru(t)), rand.New(rand.NewPCG(1, 2)), 0
	var rings []orb.Ring
	for _, z := range s.Zones {
		rings = append(rings, ringOf(t, z))
	}
	for range 2000 {
		point, nearest := Zone{Mark: Mark{X: random.Float64() * s.Width, Y: random.Float64() * s.Height}}, math.Inf(1)
		for _, z := range s.Zones {
			nearest = min(nearest, apart(z, point))
		}
		for i, z := range s.Zones {
			if planar.RingContains(rings[i], orb.Point{point.X, point.Y}) {
				if covered++; apart(z, point) > nearest+3 { // corners are rounded
					t.Fatalf("%v lies in %s, and is nearer to another centre", point.Mark, z.Name)
				}
			}
		}
	}
	if km2 := float64(covered) / 2000 * s.Width * s.Height / s.PerKm / s.PerKm; s.Kind != Cells || km2 < 700 || km2 > 1200 {
		t.Errorf("the %s cover %.0f km², and the city has about 750", s.Kind, km2)
	}
}

func TestDistancesAndNorthAreTrue(t *testing.T) {
	m := bengaluru(t)
	s, a := Draw(m), m.Places[0]
	for i, b := range m.Places {
		want := city.StraightKm(a.Lat, a.Lon, b.Lat, b.Lon)
		if got := apart(s.Zones[0], s.Zones[i]) / s.PerKm; math.Abs(got-want) > 0.1 || (b.Lat-a.Lat)*(s.Zones[i].Y-s.Zones[0].Y) > 0 {
			t.Errorf("%s is drawn %.2f km from %s, want %.2f with north at the top", b.Name, got, a.Name, want)
		}
	}
}

func TestAZoneWithNoPositionLiesBelowTheRest(t *testing.T) {
	m := bengaluru(t)
	m.Places[0].Lat, m.Places[0].Lon = 0, 0
	s := Draw(m)
	for _, z := range s.Zones[1:] {
		if z.Adrift || !s.Zones[0].Adrift || z.Y >= s.Zones[0].Y {
			t.Fatalf("%v is not above %v", z.Mark, s.Zones[0].Mark)
		}
	}
}

func TestADiagramKeepsNeighboursClose(t *testing.T) {
	m := bengaluru(t)
	for i := range m.Places {
		m.Places[i].Lat, m.Places[i].Lon = 0, 0
	}
	s, steps := Draw(m), 0.0
	for i, z := range s.Zones {
		steps += apart(z, s.Zones[m.Moves[i][0]]) / (2 * z.Radius) / float64(len(s.Zones))
		if z.Radius < 200 {
			t.Errorf("%s is squeezed to a radius of %v", z.Name, z.Radius)
		}
	}
	if s.Kind != Diagram || s.PerKm != 0 || steps > 2 {
		t.Errorf("in the %s, a zone's nearest neighbour is %.1f cells away on average", s.Kind, steps)
	}
}

func TestOneZoneIsACity(t *testing.T) {
	for _, place := range []city.Place{{}, {Lat: 1, Lon: 1}} {
		s := Draw(&city.Map{Places: []city.Place{place}, Legs: make([]city.Leg, 1), Moves: make([][]event.Zone, 1)})
		if z := s.Zones[0]; !planar.RingContains(ringOf(t, z), orb.Point{z.X, z.Y}) || z.Radius < size/3 {
			t.Errorf("%+v is drawn as %+v", place, z)
		}
	}
}
