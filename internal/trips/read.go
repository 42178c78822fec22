package trips

import (
	"context"
	"fmt"
	"math"

	"ridesim/internal/trips/atlas"
	"ridesim/internal/trips/cell"
	"ridesim/internal/trips/table"
)

// A Reason says why a row was left out.
type Reason uint8

// The reasons, in the order in which they are looked for.
const (
	Kept Reason = iota
	UnevenRow
	NoTime
	OtherDays
	NoPlace
	OutsideZones
	UnknownOutcome
	BadNumber
	ZeroDistance
	ImpossibleDistance
	ImpossibleDuration
	ImpossibleFare
	Reasons
)

var reasons = [Reasons][2]string{
	Kept:               {"kept", "kept"},
	UnevenRow:          {"uneven_row", "more or fewer cells than the header"},
	NoTime:             {"no_time", "start time blank or unreadable"},
	OtherDays:          {"other_days", "on the other alternate days"},
	NoPlace:            {"no_place", "origin or destination blank or unknown"},
	OutsideZones:       {"outside_zones", "origin or destination outside the zones"},
	UnknownOutcome:     {"unknown_outcome", "an outcome that may or may not mean served"},
	BadNumber:          {"bad_number", "a number or the end time unreadable"},
	ZeroDistance:       {"zero_distance", "zero distance"},
	ImpossibleDistance: {"impossible_distance", "impossible distance"},
	ImpossibleDuration: {"impossible_duration", "impossible duration or speed"},
	ImpossibleFare:     {"impossible_fare", "negative or impossible fare"},
}

// Code names the reason for scripts.
func (r Reason) Code() string { return reasons[r][0] }

func (r Reason) String() string { return reasons[r][1] }

// Bounds on a trip within a city.
const (
	maxKm      = 300
	maxMinutes = 6 * 60
	maxKmh     = 160
	maxFare    = 1e7
)

// A LeftOut is a row that gave no trip.
type LeftOut struct {
	Path   string
	Line   int
	Reason Reason
	// Cells are by Roles, and hold only until the next row.
	Cells []string
}

// Each reads every row, in order, and passes it to keep or to leave.
func (s *Source) Each(ctx context.Context, keep func(*Trip), leave func(LeftOut) error) error {
	var r row
	var trip Trip
	read := 0
	for _, b := range s.batches {
		err := b.scan(ctx, &s.options, func(path string, t *table.Table) (err error) {
			if read++; read%stride == 0 && s.Progress != nil {
				s.Progress(stride)
			}
			why := UnevenRow
			if b.pick(t.Cells(), &r) {
				if why, err = s.read(b, &r, &trip); err != nil {
					return fmt.Errorf("line %d: %w", t.Line(), err)
				}
			}
			if why != Kept {
				return leave(LeftOut{path, t.Line(), why, r[:]})
			}
			keep(&trip)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Source) read(b *batch, r *row, t *Trip) (why Reason, err error) {
	began, ok := b.clock.start(r)
	*t = Trip{Start: b.clock.local(began), Destination: atlas.Nowhere}
	if !ok || t.Start < 0 {
		return NoTime, nil
	}
	if half := s.options.AlternateDays; half != "" && (half == "odd") != (t.Start/cell.Day%2 == 1) {
		return OtherDays, nil
	}
	var from, to atlas.Point
	if t.Origin, from, why, err = s.places.locate(r, pickup); why != Kept {
		return why, err
	}
	if b.has(destination) || b.has(destinationLat) {
		if t.Destination, to, why, err = s.places.locate(r, dropoff); why != Kept {
			return why, err
		}
	}
	if from.Known() && to.Known() {
		t.StraightKm = from.Km(to)
	}

	fate := s.fate(b, r[outcome])
	if fate == unknownFate {
		return UnknownOutcome, nil
	}
	km, kmOK := b.measures[distance].read(r[distance])
	if t.Km, t.Unserved = km, fate == unserved; t.Unserved {
		// Her fare was not paid, and any duration is not a whole trip's.
		if !kmOK || km < 0 || km > maxKm {
			t.Km = 0
		}
		return Kept, nil
	}
	var minutesOK, fareOK bool
	if t.Minutes, minutesOK = b.measures[duration].read(r[duration]); r[end] != "" {
		t.Minutes, minutesOK = b.clock.minutes(began, r[end])
	}
	t.Fare, fareOK = b.measures[fare].read(r[fare])
	switch {
	case !kmOK || !minutesOK || !fareOK:
		return BadNumber, nil
	case r[distance] != "" && km == 0, r[distance] == "" && from.Known() && from == to && r[origin] == "":
		return ZeroDistance, nil
	case km < 0, km > maxKm, km > 0 && km < s.places.leastKm(t)/2:
		return ImpossibleDistance, nil
	case t.Minutes < 0, t.Minutes > maxMinutes, t.Minutes > 0 && 60*max(km, t.StraightKm/2) > maxKmh*t.Minutes:
		return ImpossibleDuration, nil
	case t.Fare < 0, t.Fare > maxFare:
		return ImpossibleFare, nil
	}
	return Kept, nil
}

// leastKm returns a distance that the trip's ends must be apart. It allows for
// the size of zones, and for coordinates that a publisher has moved to their centres.
func (p *places) leastKm(t *Trip) float64 {
	const blurKm = 2
	if t.StraightKm > 0 || t.Destination == atlas.Nowhere {
		return t.StraightKm - blurKm
	}
	from, to := &p.Zones[t.Origin], &p.Zones[t.Destination]
	if from.AreaKm2 == 0 || to.AreaKm2 == 0 || !from.Centre.Known() {
		return 0
	}
	return from.Centre.Km(to.Centre) - math.Sqrt(from.AreaKm2) - math.Sqrt(to.AreaKm2)
}
