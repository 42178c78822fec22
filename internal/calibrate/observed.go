package calibrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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

// leftOut lists the reasons for which rows were left out, commonest first.
func (o *Observed) leftOut() string {
	var reasons []trips.Reason
	for why := trips.Kept + 1; why < trips.Reasons; why++ {
		if o.Rows[why] > 0 && (why != trips.OtherDays || o.Kept() == 0) {
			reasons = append(reasons, why)
		}
	}
	slices.SortStableFunc(reasons, func(a, b trips.Reason) int { return cmp.Compare(o.Rows[b], o.Rows[a]) })
	parts := make([]string, len(reasons))
	for i, why := range reasons {
		parts[i] = fmt.Sprintf("%s: %d", why, o.Rows[why])
	}
	return strings.Join(parts, "; ")
}

// Warnings returns what the source has to say, and where the trips may mislead.
func (o *Observed) Warnings() trips.Warnings {
	w := append(trips.Warnings{}, o.Source.Warnings...)
	rows := o.Source.Rows - o.Rows[trips.OtherDays]
	if 10*o.Kept() < 9*rows {
		w.Add("many_left_out", "%.0f%% of the rows were left out (%s), so the rest may not be typical.", 100-100*float64(o.Kept())/float64(rows), o.leftOut())
	}
	if 10*o.Rows[trips.OutsideZones] > rows {
		w.Add("outside_zones", "Many trips start or end outside the zones, as at an airport beyond the boundary. To keep them, widen the zones, or give none.")
	}
	shares := o.HourShares()
	var empty []int
	quietest, least := 0, 1.0
	for hour, share := range shares {
		if share < 0.0002 {
			empty = append(empty, hour)
		}
		if night := share + shares[(hour+1)%24] + shares[(hour+2)%24] + shares[(hour+3)%24]; night < least {
			quietest, least = hour, night
		}
	}
	switch {
	case len(empty) >= 6 && exact.Sum(shares[13:]) < 0.002 && shares[1]+shares[2] > 0.02 && shares[11]+shares[12] > 0.02:
		w.Add("hours_missing", "No trips start after 12:59, so these trips cannot support a city. The times look like a 12-hour clock without AM and PM: export them again with a 24-hour clock.")
	case len(empty) >= 6:
		w.Add("hours_missing", "Next to no trips start in %d of the 24 hours, so these trips cannot support a whole day of a city. Add trips that cover the clock.", len(empty))
	case quietest >= 7 && quietest <= 21 && least < 0.1 && o.Kept() >= 500:
		w.Add("odd_clock", "The quietest four hours start at %02d:00. If the times are in UTC, pass --utc and the city's --time-zone.", quietest)
	}
	if o.Kept() < 1000 {
		w.Add("few_trips", "There are only %d trips. A city fitted to so few is mostly smoothing and chance.", o.Kept())
	}
	o.calendar.warn(&w)
	if o.Unserved == 0 {
		w.Add("completed_only", "These are completed trips. They hide the riders who found no driver, so real demand is higher, most of all at busy times and places.")
	}
	return w
}

var errNoGeography = errors.New("nothing says how far apart the zones are: give --zones with boundaries or centres, or trips with coordinates, or with destinations and a distance or duration")
