package calibrate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distmv"

	"ridesim/city"
	"ridesim/internal/exact"
)

func TestGravityRecoversKnownFigures(t *testing.T) {
	c := city.Bengaluru()
	c.Zones, c.Landmarks = c.Zones[170:210], nil
	m, err := c.Map()
	if err != nil {
		t.Fatal(err)
	}
	n := m.Zones()
	attraction, shares := make([]float64, n), make([]float64, n)
	tripKm, arrivals := make([]float64, n), make([]float64, n)
	reach := func(i int) float64 { return float64(1 + i%3) }
	for i := range attraction {
		attraction[i] = float64(i % 5)
	}
	for from := range n {
		legs := m.Legs[from*n:][:n]
		city.Gravity(shares, legs, attraction, reach(from))
		for to, share := range shares {
			tripKm[from] += share * legs[to].Km()
			arrivals[to] += share * c.Zones[from].Demand
		}
	}
	if err := Gravity(c, tripKm, arrivals); err != nil {
		t.Fatal(err)
	}
	for i, want := range Percents(attraction) {
		if z := c.Zones[i]; math.Abs(z.ReachKm/reach(i)-1) > 0.02 || math.Abs(z.Attraction-want) > 0.02*want {
			t.Errorf("zone %d: reach %v and attraction %v, want %v and %v", i, z.ReachKm, z.Attraction, reach(i), want)
		}
	}
}

func TestGravityStaysValidWhenNoReachFits(t *testing.T) {
	for _, km := range []float64{0.001, 2000} {
		c := city.Bengaluru()
		c.Zones, c.Landmarks = c.Zones[240:], nil
		if err := Gravity(c, slices.Repeat([]float64{km}, 5), []float64{1, 0, 5, 1, 1}); err != nil {
			t.Fatal(err)
		}
		if err := c.Validate(); err != nil {
			t.Errorf("trips of %v km: %v", km, err)
		}
	}
}

func TestSmooth(t *testing.T) {
	if got := Smooth([]float64{4, 0}, []float64{0.5, 0.5}, 4); !slices.Equal(got, []float64{0.75, 0.25}) {
		t.Errorf("got %v", got)
	}
}

func TestStrengthRecoversADirichletPrior(t *testing.T) {
	prior := []float64{0.4, 0.3, 0.2, 0.1}
	for _, want := range []float64{5, 50} {
		alpha := slices.Clone(prior)
		for i := range alpha {
			alpha[i] *= want
		}
		rows, strength := distmv.NewDirichlet(alpha, rand.NewPCG(1, 2)), Strength{}
		for row := range 2000 {
			table, counts := exact.NewAlias(rows.Rand(nil)), make([]float64, len(prior))
			for trip := range row % 200 {
				counts[table.Draw(exact.Key(1).With(row).With(trip))]++
			}
			strength.Add(counts, prior)
		}
		if got := strength.Value(); math.Abs(got/want-1) > 0.15 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
