package survey

import (
	"cmp"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
)

// A Description tells what a model does. Its figures come from the tables that
// a run uses, and from a year of riders drawn from them.
type Description struct {
	Name     string      `json:"name"`
	Currency string      `json:"currency"`
	Prices   city.Prices `json:"prices"`
	Weekday  Day         `json:"weekday"`
	Weekend  Day         `json:"weekend"`
	Trips    Trips       `json:"trips"`
	// RainPercent is the share of riders who ask in the rain.
	RainPercent float64       `json:"rain_percent"`
	Regions     int           `json:"regions"`
	Zones       []Zone        `json:"zones"` // busiest first
	Sources     []city.Source `json:"sources"`
}

// A Day describes a dry weekday or weekend day, by clock hour.
type Day struct {
	Level        float64     `json:"level"` // riders for each on a weekday
	RiderPercent [24]float64 `json:"rider_percent"`
	Kmh          [24]float64 `json:"kmh"` // of ordinary traffic
}

// Trips describes the rides that are asked for, served or not.
type Trips struct {
	MeanKm      float64 `json:"mean_km"`
	MedianKm    float64 `json:"median_km"`
	P95Km       float64 `json:"p95_km"`
	MeanMinutes float64 `json:"mean_minutes"`
	MeanFare    float64 `json:"mean_fare"`
}

// A Zone describes one zone's riders.
type Zone struct {
	city.Place
	RiderPercent float64  `json:"rider_percent"` // of a weekday's
	PeakHour     int      `json:"peak_hour"`     // on a weekday
	MeanTripKm   float64  `json:"mean_trip_km"`  // zero if no rider was drawn
	Moves        []string `json:"moves"`         // ids
}

// Describe measures a model under the given prices.
func Describe(m *city.Model, prices city.Prices) Description {
	d := Description{
		Name: m.Name, Currency: m.Currency, Prices: prices, Regions: m.Regions, Sources: m.City.Sources,
		Weekday: describeDay(m, false), Weekend: describeDay(m, true),
	}
	var lengths []int32
	var minutes, fares, wet float64
	riders, km := make([]float64, m.Zones()), make([]float64, m.Zones())
	eachRider(m, 0, func(r city.Rider, c *city.Conditions) {
		leg, pace := m.Leg(r.Origin, r.Destination), m.Pace(c.Date, r.Time)
		lengths = append(lengths, leg.Metres)
		riders[r.Origin]++
		km[r.Origin] += leg.Km()
		minutes += pace.Slowed(c.Slowdown(r.Time)).Time(leg).Minutes()
		fares += prices.Fare(leg, pace.Time(leg), r.Time).Units()
		if slices.ContainsFunc(c.Spells, func(s city.Spell) bool { return s.Covers(r.Time) }) {
			wet++
		}
	})
	slices.Sort(lengths)
	n := float64(len(lengths))
	quantileKm := func(q float64) float64 { return city.Leg{Metres: lengths[int(q*n)]}.Km() }
	d.Trips = Trips{MeanKm: exact.Sum(km) / n, MedianKm: quantileKm(0.5), P95Km: quantileKm(0.95), MeanMinutes: minutes / n, MeanFare: fares / n}
	d.RainPercent = 100 * wet / n
	for i := range m.Places {
		d.Zones = append(d.Zones, describeZone(m, event.Zone(i), km[i]/max(riders[i], 1)))
	}
	slices.SortStableFunc(d.Zones, func(a, b Zone) int { return cmp.Compare(b.RiderPercent, a.RiderPercent) })
	return d
}

func describeDay(m *city.Model, weekend bool) Day {
	day, date := Day{RiderPercent: percents(m.HourShares(weekend))}, firstDay
	if weekend {
		date += 5 // a Saturday, whose night is part of Sunday
	}
	for hour := range 24 {
		day.Kmh[hour] = 1000 * m.City.Travel.ReferenceKmh / float64(m.Pace(date, event.AtClock(hour, 0)))
		for zone := range m.Places {
			day.Level += m.Rate(event.Zone(zone), weekend, hour)
		}
	}
	return day
}

func describeZone(m *city.Model, zone event.Zone, tripKm float64) Zone {
	z := Zone{Place: m.Places[zone], MeanTripKm: tripKm}
	z.Outline = nil
	for hour := range 24 {
		z.RiderPercent += 100 * m.Rate(zone, false, hour)
		if m.Rate(zone, false, hour) > m.Rate(zone, false, z.PeakHour) {
			z.PeakHour = hour
		}
	}
	for _, to := range m.Moves[zone] {
		z.Moves = append(z.Moves, m.Places[to].ID)
	}
	return z
}
