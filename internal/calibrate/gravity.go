// Package calibrate fits the figures of a city file to observations.
package calibrate

import (
	"math"

	"ridesim/city"
	"ridesim/internal/exact"
)

const (
	gravityRounds = 60
	// A zone's reach stays within this factor of its mean trip. Beyond that, no
	// reach would give the trip: the zone is too remote, or the city too small.
	reachRange = 10
)

// Gravity sets each zone's reach and attraction, and the city's reach, so that
// trips from each zone have the given mean length and trips end in each zone in
// proportion to arrivals. It needs a city that is otherwise valid, lengths above
// zero, and some arrivals.
//
// The two are fitted in turn: attractions by proportional scaling (Furness,
// 1965), and reaches by Newton's method.
func Gravity(c *city.City, tripKm, arrivals []float64) error {
	c.Demand.ReachKm = 1 // Any will do for the map.
	m, err := c.Map()
	if err != nil {
		return err
	}
	n := m.Zones()
	departures, reach := make([]float64, n), make([]float64, n)
	for i := range c.Zones {
		departures[i], reach[i] = c.Zones[i].Demand, tripKm[i]/2
	}
	departures, arrivals = exact.Shares(departures), exact.Shares(arrivals)
	attraction, shares := exact.Shares(arrivals), make([]float64, n)
	for range gravityRounds {
		arrived, worst := make([]float64, n), 0.0
		for from := range n {
			legs := m.Legs[from*n:][:n]
			city.Gravity(shares, legs, attraction, reach[from])
			var mean, square float64
			for to, share := range shares {
				km := legs[to].Km()
				mean += float64(share * km)
				square += float64(share * km * km)
				arrived[to] += float64(share * departures[from])
			}
			// The mean grows with the logarithm of the reach, at variance/reach.
			step := (tripKm[from] - mean) * reach[from] / max(square-float64(mean*mean), 1e-9)
			next := clamp(reach[from]*exact.Exp(clamp(step, -0.5, 0.5)), tripKm[from]/reachRange, tripKm[from]*reachRange)
			worst, reach[from] = max(worst, math.Abs(next/reach[from]-1)), next
		}
		for to := range attraction {
			if arrived[to] > 0 {
				scale := clamp(arrivals[to]/arrived[to], 0.5, 2)
				worst, attraction[to] = max(worst, math.Abs(scale-1)), attraction[to]*scale
			}
		}
		attraction = exact.Shares(attraction)
		if worst < 1e-3 {
			break
		}
	}
	for i := range c.Zones {
		c.Zones[i].ReachKm, c.Zones[i].Attraction = Round(clamp(reach[i], 0.01, 1e4), 4), Round(100*attraction[i], 4)
	}
	c.Demand.ReachKm = Round(clamp(exact.Dot(departures, reach), 0.01, 1e4), 3)
	return nil
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }
