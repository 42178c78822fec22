// Package survey measures a city's model: the figures behind `ridesim city show`
// and `ridesim city check`.
package survey

import (
	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
)

// A Sample sums up trips, simulated or real. Its lists are weights on any
// scale, and one that adds up to zero is unknown.
type Sample struct {
	WeekdayHours, WeekendHours [24]float64 // by clock hour
	Origins                    []float64   // by zone
	// The mean trip is Km over Measured, the number of trips of known length.
	Km, Measured float64
}

// NewSample returns an empty sample of a map's zones.
func NewSample(m *city.Map) *Sample { return &Sample{Origins: make([]float64, m.Zones())} }

// Add counts one trip. Its length is zero if unknown.
func (s *Sample) Add(origin event.Zone, weekend bool, hour int, km float64) {
	if weekend {
		s.WeekendHours[hour]++
	} else {
		s.WeekdayHours[hour]++
	}
	s.Origins[origin]++
	if km > 0 {
		s.Km, s.Measured = s.Km+km, s.Measured+1
	}
}

// Reference returns the observed figures that a city's file holds.
func Reference(c *city.City) *Sample {
	s := &Sample{}
	copy(s.WeekdayHours[:], c.Reference.WeekdayHours)
	copy(s.WeekendHours[:], c.Reference.WeekendHours)
	for i := range c.Zones {
		s.Origins = append(s.Origins, c.Zones[i].ObservedRequests)
	}
	if c.Reference.MeanTripKm > 0 {
		s.Km, s.Measured = c.Reference.MeanTripKm, 1
	}
	return s
}

// A simulation covers 52 whole weeks from a Monday, so it meets every season.
const (
	firstDay      event.Date = 20605 // 2026-06-01
	simulatedDays            = 52 * 7
	dailyRiders              = 3000
)

// Simulate draws a year of riders, about a million, as a run would.
func Simulate(m *city.Model, seed int64) *Sample {
	s := NewSample(m.Map)
	eachRider(m, seed, func(r city.Rider, c *city.Conditions) {
		s.Add(r.Origin, c.Date.WeekendAt(r.Time), r.Time.ClockHour(), m.Leg(r.Origin, r.Destination).Km())
	})
	return s
}

func eachRider(m *city.Model, seed int64, visit func(city.Rider, *city.Conditions)) {
	days, people := exact.NewKey(seed, "survey days"), exact.NewKey(seed, "survey riders")
	var riders []city.Rider
	for date := firstDay; date < firstDay+simulatedDays; date++ {
		conditions := m.Conditions(days.With(int(date)), date)
		riders = m.Riders(riders[:0], people.With(int(date)), &conditions, dailyRiders, 0)
		for _, r := range riders {
			visit(r, &conditions)
		}
	}
}
