// Package export writes a log's tables as CSV or Parquet, one day at a time.
//
// Each table is one list of columns, from which both formats and the reference
// in docs/export.md follow.
package export

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/replay"
)

// A Table is one kind of row.
type Table struct {
	Name string
	// Row says what one row is.
	Row string

	anyDriver, anyDay bool // the table is the same for all of them
	plan              func(j *Job) sheet
}

// Tables lists all that can be exported.
var Tables = []Table{
	{Name: "requests", Row: "a rider's request, served or not", plan: requests},
	{Name: "transitions", Row: "a decision, with its state, reward and next state", plan: transitions},
	{Name: "shifts", Row: "one driver's day", plan: shifts},
	{Name: "curve", Row: "a day of the learning curve", plan: curve},
	{Name: "q", Row: "a value of Q(zone, time, action) for one driver", plan: qValues},
	{Name: "heat", Row: "one zone on one of the app's heat maps", plan: heat, anyDriver: true},
	{Name: "zones", Row: "a zone, with the moves that start there", plan: zones, anyDriver: true, anyDay: true},
}

// A Query says what to export.
type Query struct {
	Table string
	// Path names the file, whose extension picks the format.
	Path string
	// Driver and Day, unless nil, keep only the rows of that number.
	Driver, Day *int
}

// A Job is a query that a log can meet.
type Job struct {
	// OnDay, if set, is called as each of the job's Days is begun.
	OnDay func()

	log         *replay.Log
	sheet       sheet
	format      func(io.Writer, []column) encoder
	drivers     drivers.Range
	oneDriver   bool
	first, last int // days
}

// NewJob checks a query. Its errors are faults in the query.
func NewJob(log *replay.Log, q Query) (*Job, error) {
	table, err := lookup(q.Table)
	if err != nil {
		return nil, err
	}
	j := &Job{log: log, format: formats[strings.ToLower(filepath.Ext(q.Path))], drivers: log.Plan.Everyone(), first: 1, last: log.Days()}
	switch {
	case j.format == nil:
		return nil, fmt.Errorf("cannot tell a format from the name %q; end it with .csv or .parquet", q.Path)
	case q.Driver != nil && table.anyDriver:
		return nil, fmt.Errorf("the %s table is the same for every driver; leave out --driver", table.Name)
	case q.Day != nil && table.anyDay:
		return nil, fmt.Errorf("the %s table is the same on every day; leave out --day", table.Name)
	}
	if q.Driver != nil {
		id, err := log.Driver(*q.Driver)
		if err != nil {
			return nil, err
		}
		j.drivers, j.oneDriver = replay.One(id).Drivers, true
	}
	if q.Day != nil {
		if err := log.CheckDay(*q.Day); err != nil {
			return nil, err
		}
		j.first, j.last = *q.Day, *q.Day
	}
	j.sheet = table.plan(j)
	return j, j.sheet.unfit
}

func lookup(name string) (Table, error) {
	var names []string
	for _, t := range Tables {
		if strings.EqualFold(t.Name, name) {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return Table{}, fmt.Errorf("there is no table named %.40q; choose from %s", name, strings.Join(names, ", "))
}

// Days counts the days of the log that the job reads.
func (j *Job) Days() int { return j.last - j.sheet.firstDay + 1 }

// Write writes the table, and counts its rows.
func (j *Job) Write(ctx context.Context, w io.Writer) (rows int, err error) {
	e := j.format(w, j.sheet.columns)
	err = j.sheet.scan(ctx, func(n int) error {
		rows += n
		return e.write(n)
	})
	if err != nil {
		return 0, err
	}
	return rows, e.close()
}

func (j *Job) beginDay(ctx context.Context) error {
	if j.OnDay != nil {
		j.OnDay()
	}
	return ctx.Err()
}

// eachDay reads a part of each of the job's days.
func (j *Job) eachDay(ctx context.Context, part replay.Part, visit func(*event.Day) error) error {
	for number := j.first; number <= j.last; number++ {
		if err := j.beginDay(ctx); err != nil {
			return err
		}
		day, err := j.log.Day(number, part)
		if err != nil {
			return err
		}
		if err := visit(day); err != nil {
			return err
		}
	}
	return nil
}

// eachShift reads the job's shifts, by day and then by driver. A shift is valid during its visit only.
func (j *Job) eachShift(ctx context.Context, visit func(*event.Day, *event.Shift) error) error {
	var shift event.Shift
	return j.eachDay(ctx, replay.Part{Drivers: j.drivers}, func(day *event.Day) error {
		for id := j.drivers.First; id < j.drivers.End; id++ {
			if err := shift.Decode(day.Tapes[id], id, j.log.Map.Zones()); err != nil {
				return fmt.Errorf("the log is damaged: day %d, driver %d holds %w", day.Number, id.Number(), err)
			}
			if err := visit(day, &shift); err != nil {
				return err
			}
		}
		return nil
	})
}

// learn folds the log from its first day, and visits the job's days as it passes them.
func (j *Job) learn(ctx context.Context, fold *replay.Fold, visit func(*event.Day) error) error {
	for fold.Days() < j.last {
		if err := j.beginDay(ctx); err != nil {
			return err
		}
		day, err := fold.Next()
		if err == nil && day.Number >= j.first {
			err = visit(day)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
