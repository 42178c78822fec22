// Package replay rebuilds a run's Q-tables and learning curves from its log
// alone. It samples no demand and matches no ride: it feeds the logged steps to
// the code that the live drivers ran, and checks each table against the digest
// that the run logged.
//
// [Open] a log, then ask it:
//
//   - [Log.Fold] for tables and curves, day by day;
//   - [Log.Day] for the events themselves;
//   - [Log.Highlights] and [Log.Find] for shifts and decisions worth a look;
//   - [Log.Shift] for one shift, with each option, update and its [Ledger];
//   - [Log.Blame] for the past rewards behind one value.
//
// [Compare] finds where two logs part. An int that names a driver or a day counts
// from 1, as on the command line; an [event.Driver] counts from 0.
package replay

import (
	"fmt"

	"ridesim/city"
	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/journal"
	"ridesim/internal/settings"
)

// A Log is an open log. It is safe for concurrent use.
type Log struct {
	Map  *city.Map
	Plan drivers.Plan

	journal   Journal
	relearned bool
}

// Open opens a log file for reading.
func Open(path string) (*Log, error) {
	j, err := journal.Open(path)
	if err != nil {
		return nil, err
	}
	l, err := From(j)
	if err != nil {
		_ = j.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

// A Journal is the storage beneath a [Log]. Most programs want [Open] instead.
type Journal interface {
	Header() event.Header
	Days() int
	Complete() bool
	Link(day int) (event.Digest, error)
	// Read visits, in order, the blocks of a day that want accepts.
	Read(day int, want func(kind event.Kind, part int) bool, visit func(event.Block) error) error
	Close() error
}

// From reads a journal that is open already, such as that of a run in progress.
func From(j Journal) (l *Log, err error) {
	l = &Log{journal: j}
	if l.Map, err = city.ParseMap(j.Header().Map); err != nil {
		return nil, err
	}
	if l.Plan, err = drivers.ParsePlan(j.Header().Plan); err != nil {
		return nil, err
	}
	for _, g := range l.Plan.Groups {
		if policy, err := g.Build(); err == nil {
			var sheet settings.Sheet
			sheet.Bind(g.Policy, policy)
			if err := sheet.Validate(); err != nil {
				return nil, err
			}
		}
	}
	return l, nil
}

// Close releases the file.
func (l *Log) Close() error { return l.journal.Close() }

// Header returns what the log says of its run. Callers must not change it.
func (l *Log) Header() event.Header { return l.journal.Header() }

// Days counts the days that the log holds.
func (l *Log) Days() int { return l.journal.Days() }

// Complete reports whether the run finished.
func (l *Log) Complete() bool { return l.journal.Complete() }

// Link returns the digest of all events up to the end of a day.
func (l *Log) Link(day int) (event.Digest, error) { return l.journal.Link(day) }

// Relearn returns a view of the log in which other learners live through the
// same steps. Their tables are not the run's, so folds do not check them.
func (l *Log) Relearn(plan drivers.Plan) *Log {
	return &Log{Map: l.Map, Plan: plan, journal: l.journal, relearned: true}
}

// Driver returns the driver whom users know by a number, counted from 1.
func (l *Log) Driver(number int) (event.Driver, error) {
	if number < 1 || number > l.Plan.Drivers() {
		return 0, fmt.Errorf("there is no driver %d: this log has drivers 1 to %d", number, l.Plan.Drivers())
	}
	return event.Driver(number - 1), nil
}

// CheckDay says why the log has no day of this number, if it has none.
func (l *Log) CheckDay(number int) error {
	switch days := l.Days(); {
	case days == 0:
		return fmt.Errorf("there is no day %d: the run stopped before its first day was logged", number)
	case number < 1 || number > days:
		return fmt.Errorf("there is no day %d: this log has days 1 to %d", number, days)
	}
	return nil
}

// A Part says how much of a day to read. The heat maps are always read.
type Part struct {
	Drivers  drivers.Range
	Requests bool
}

// Whole returns the part that is all of a day. Reading it also checks the hash chain.
func (l *Log) Whole() Part { return Part{l.Plan.Everyone(), true} }

// Day reads part of a day. Tapes has a place for every driver, filled at least for those asked for.
func (l *Log) Day(number int, part Part) (*event.Day, error) {
	if err := l.CheckDay(number); err != nil {
		return nil, err
	}
	day := &event.Day{Number: number, Tapes: make([]event.Tape, l.Plan.Drivers())}
	want := func(kind event.Kind, index int) bool {
		if first := event.Driver(index * event.DriversPerBlock); kind == event.ShiftBlock {
			return part.Drivers.Within(drivers.Range{First: first, End: first + event.DriversPerBlock}).Len() > 0
		}
		return kind != event.RequestBlock || part.Requests
	}
	return day, l.journal.Read(number, want, func(b event.Block) error {
		if err := day.Decode(b, l.Map.Zones()); err != nil {
			return fmt.Errorf("the log is damaged: day %d holds %w", number, err)
		}
		return nil
	})
}

// Decode replaces a shift with a driver's on a day that was read with her in its part.
func (l *Log) Decode(shift *event.Shift, day *event.Day, id event.Driver) error {
	if err := shift.Decode(day.Tapes[id], id, l.Map.Zones()); err != nil {
		return fmt.Errorf("the log is damaged: it holds %w", err)
	}
	return nil
}

// One returns the part that is one driver's history.
func One(id event.Driver) Part { return Part{Drivers: drivers.Range{First: id, End: id + 1}} }
