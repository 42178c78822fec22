package calibrate

import (
	"context"
	"fmt"

	"ridesim/internal/exact"
	"ridesim/internal/trips"
	"ridesim/internal/trips/atlas"
)

const (
	// Fares are fitted to an even sample of trips, and speeds to one of each hour, so that quiet hours lose none.
	sampleTrips, hourTrips = 40_000, 3000
	// What stands in for figures that the trips lack.
	assumedRoadFactor = 1.33
	assumedKmh        = 20
	assumedTripKm     = 5
)

// Observed is what a fit needs to know of some trips. Its size does not grow with their number.
type Observed struct {
	Source *trips.Source
	// Rows counts the rows by what became of them.
	Rows     [trips.Reasons]int
	Unserved int

	calendar    calendar
	zones       []zoneCounts // as in Source.Zones
	sample      trips.Sample[trips.Trip]
	timedByHour [2][24]trips.Sample[trips.Trip]
	// detours are road over straight-line distances.
	detours trips.Sample[float64]
	// How many trips state their length, and how many have it from coordinates or from their duration.
	measured, straight, timed int
}

type zoneCounts struct {
	hours [2][24]float64 // departures by kind of day
	all   flow
	to    []flow // as long as the last destination needs
}

// A flow is some trips, and the total length of those whose length is known.
type flow struct {
	trips, measured uint32
	km              float64
}

func (f *flow) add(km float64) {
	if f.trips++; km > 0 {
		f.measured, f.km = f.measured+1, f.km+km
	}
}

// Observe reads all of a source's trips, and passes on the rows that it leaves out.
func Observe(ctx context.Context, source *trips.Source, leave func(trips.LeftOut) error) (*Observed, error) {
	o := &Observed{Source: source}
	o.sample.Limit, o.detours.Limit = sampleTrips, sampleTrips
	err := source.Each(ctx, o.add, func(row trips.LeftOut) error {
		o.Rows[row.Reason]++
		return leave(row)
	})
	if err != nil {
		return nil, err
	}
	if o.Kept() == 0 {
		return nil, fmt.Errorf("no row gives a trip (%s): check the columns, units and zones", o.leftOut())
	}
	o.zones = grown(o.zones, len(source.Zones())-1)
	return o, nil
}

// Kept returns the number of trips.
func (o *Observed) Kept() int { return o.Rows[trips.Kept] }

func (o *Observed) add(t *trips.Trip) {
	o.Rows[trips.Kept]++
	if t.Unserved {
		o.Unserved++
	}
	if t.Km > 0 && t.StraightKm > 1.5 && o.detours.Wants() {
		o.detours.Add(t.Km / t.StraightKm)
	}
	km := t.Km
	switch {
	case km > 0:
		o.measured++
	case t.StraightKm > 0:
		o.straight, t.Km = o.straight+1, assumedRoadFactor*t.StraightKm
		km = t.Km
	case t.Minutes > 0 && !o.Source.Zones()[t.Origin].Centre.Known():
		o.timed, km = o.timed+1, t.Minutes*assumedKmh/60
	}
	if o.sample.Wants() {
		o.sample.Add(*t)
	}
	kind, hour := kindAt(t.Start), hourAt(t.Start)
	if timed := &o.timedByHour[kind][hour]; t.Minutes > 0 && timed.Wants() {
		timed.Limit = hourTrips
		timed.Add(*t)
	}
	o.calendar.add(t.Start)
	o.zones = grown(o.zones, t.Origin)
	z := &o.zones[t.Origin]
	z.hours[kind][hour]++
	z.all.add(km)
	if t.Destination != atlas.Nowhere {
		z.to = grown(z.to, t.Destination)
		z.to[t.Destination].add(km)
	}
}

// grown returns a slice that has the given index.
func grown[T any](s []T, index int) []T {
	if index < len(s) {
		return s
	}
	return append(s, make([]T, index+1-len(s))...)
}

// hourCounts returns the trips that start in each clock hour on the given kinds of day.
func (o *Observed) hourCounts(kinds ...int) []float64 {
	counts := make([]float64, 24)
	for i := range o.zones {
		for _, kind := range kinds {
			for hour, n := range o.zones[i].hours[kind] {
				counts[hour] += n
			}
		}
	}
	return counts
}

// HourShares returns each clock hour's share of the trips.
func (o *Observed) HourShares() []float64 { return exact.Shares(o.hourCounts(weekday, weekend)) }
