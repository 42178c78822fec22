// Package trips reads files of real trips, whatever their columns are called
// and however their values are spelled.
//
// [Open] surveys an even sample of the rows to settle what each column means,
// and fails with the flag to pass where the files cannot settle it.
// [Source.Each] then streams every row as a [Trip], or leaves it out for a [Reason].
package trips

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone database.

	"ridesim/city"
	"ridesim/internal/trips/atlas"
)

// A Trip is one rider's journey, or her request for one. A figure that the file does not give is zero.
type Trip struct {
	// Start counts seconds from 1970 on the city's clock.
	Start int64
	// Origin and Destination index Source.Zones. Destination is atlas.Nowhere in a file of pickups only.
	Origin, Destination int
	// StraightKm is the distance between the trip's own coordinates.
	Km, StraightKm, Minutes, Fare float64
	Unserved                      bool
}

// Options say what the files cannot. Their zero values leave all to the files,
// and errors call them by their flags.
type Options struct {
	// Columns names the column for some of the Roles. "" leaves a role without one.
	Columns map[string]string
	Zones   *atlas.File
	// ZoneKey is the field of Zones by which the trips name a zone.
	ZoneKey string
	// Clusters is the number of zones to make from coordinates.
	Clusters int

	DistanceUnit, DurationUnit, Currency string
	DateOrder, Decimal                   string
	// Served adds outcomes that mean a served request. All others then mean that it was not.
	Served []string
	// TimeZone is the city's. UTC says that times which name no zone are in UTC.
	TimeZone string
	UTC      bool
	// AlternateDays keeps the "odd" or "even" days, counted from 1970.
	AlternateDays string
}

// Check reports the first option that is not valid.
func (o *Options) Check() error {
	for _, name := range slices.Sorted(maps.Keys(o.Columns)) {
		if !slices.Contains(Roles[:], name) {
			return fmt.Errorf("--column: %q is not a role: use %s", name, strings.Join(Roles[:], ", "))
		}
	}
	for _, choice := range []struct {
		flag, value, choices string
		valid                bool
	}{
		{"distance-unit", o.DistanceUnit, "km, mi or m", findUnit(lengths, o.DistanceUnit) != nil},
		{"duration-unit", o.DurationUnit, "s, min, h or ms", findUnit(spans, o.DurationUnit) != nil},
		{"date-order", o.DateOrder, "dmy, mdy or ymd", slices.Contains([]string{"dmy", "mdy", "ymd"}, o.DateOrder)},
		{"decimal", o.Decimal, "point or comma", marks[o.Decimal] != 0},
		{"alternate-days", o.AlternateDays, "odd or even", o.AlternateDays == "odd" || o.AlternateDays == "even"},
	} {
		if choice.value != "" && !choice.valid {
			return fmt.Errorf("--%s must be %s, not %q", choice.flag, choice.choices, choice.value)
		}
	}
	switch _, err := time.LoadLocation(o.TimeZone); {
	case err != nil:
		return fmt.Errorf("--time-zone: %q is not a zone's name: use one like Asia/Kolkata or America/New_York", o.TimeZone)
	case o.UTC && o.TimeZone == "":
		return errors.New("--utc needs the city's --time-zone as well")
	case o.Clusters < 0 || o.Clusters > city.MaxZones:
		return fmt.Errorf("--clusters must be from 1 to %d", city.MaxZones)
	}
	return nil
}

// A Reading says what a column was taken to be.
type Reading struct {
	Role    string `json:"role"`
	Column  string `json:"column"`
	Meaning string `json:"meaning"`
}

// A Warning is something about the data that its user should know. Code is for scripts.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Warnings collects each warning once.
type Warnings []Warning

// Add adds a warning.
func (w *Warnings) Add(code, format string, args ...any) {
	if warning := (Warning{code, fmt.Sprintf(format, args...)}); !slices.Contains(*w, warning) {
		*w = append(*w, warning)
	}
}

// A Source is a set of trip files whose meaning is settled.
type Source struct {
	Readings []Reading
	Warnings Warnings
	// Currency is "" if neither the files nor the options name it.
	Currency string
	// Rows counts the rows in all the files.
	Rows int
	// Progress, if set, is told of the rows that Each has read since it was last told.
	Progress func(rows int)

	options Options
	batches []*batch
	places  places
}

// Open surveys the files.
func Open(ctx context.Context, paths []string, options Options) (*Source, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	s := &Source{options: options}
	if err := s.survey(ctx, paths); err != nil {
		return nil, err
	}
	if err := s.eachBatch(s.settleTimes); err != nil {
		return nil, err
	}
	if err := s.settlePlaces(); err != nil {
		return nil, err
	}
	if err := s.eachBatch(s.settleOutcome); err != nil {
		return nil, err
	}
	if err := s.eachBatch(s.settleMeasures); err != nil {
		return nil, err
	}
	s.Currency = cmp.Or(options.Currency, s.Currency)
	for _, b := range s.batches {
		b.sample = nil
		for r := range roles {
			if reading := (Reading{r.String(), b.name(r), b.meanings[r]}); b.has(r) && !slices.Contains(s.Readings, reading) {
				s.Readings = append(s.Readings, reading)
			}
		}
	}
	return s, nil
}

func (s *Source) eachBatch(do func(*batch) error) error {
	for _, b := range s.batches {
		if err := do(b); err != nil {
			return fmt.Errorf("%s: %w", b.paths[0], err)
		}
	}
	return nil
}
