package replay

import (
	"context"
	"errors"

	"ridesim/drivers"
	"ridesim/event"
)

// A Fold rebuilds some drivers' tables and curve, one day at a time.
type Fold struct {
	// Fleet holds the tables as of the dawn after the last day folded.
	Fleet *drivers.Fleet
	// Curve has a point for each day folded, over the drivers asked for.
	Curve []Progress
	// Summary is that of the run so far, if the whole of each day is read.
	Summary Summary
	// OnShift, if set, sees each shift of the drivers asked for, once it is learned from.
	OnShift func(day *event.Day, shift *event.Shift, work event.Work)

	log   *Log
	part  Part
	shift event.Shift
	work  []event.Work // of the latest day, by driver asked for

	ranking *ranking // set while shifts are ranked
}

// Progress is how some drivers did, and how their learning went, on one day.
type Progress struct {
	Day        int     `json:"day"`
	NetPerHour float64 `json:"net_per_hour"`
	// Return is the mean undiscounted return of a shift: its net earnings.
	Return float64 `json:"return"`
	// Rides is the mean for a shift.
	Rides float64 `json:"rides"`
	// TDError is the mean absolute TD error of an update.
	TDError       float64 `json:"td_error"`
	ExploredShare float64 `json:"explored_share"`
	// Coverage is the mean share of a table's cells that were ever updated.
	Coverage float64 `json:"coverage"`
}

// Fold starts at the first dawn. It reads no more of the log than the part
// asked for, and the shifts of those who share a table with its drivers.
func (l *Log) Fold(part Part) (*Fold, error) {
	fleet, err := drivers.NewFleet(l.Map, l.Plan, part.Drivers)
	if err != nil {
		return nil, err
	}
	needed := drivers.Range{First: fleet.Sharers(fleet.First).First, End: fleet.Sharers(fleet.End - 1).End}
	if needed != fleet.Range {
		if fleet, err = drivers.NewFleet(l.Map, l.Plan, needed); err != nil {
			return nil, err
		}
	}
	return &Fold{Fleet: fleet, Curve: []Progress{}, Summary: Summary{Curve: []Point{}}, log: l, part: part}, fleet.LoadTables(l.Header().Tables)
}

// Days counts the days folded.
func (f *Fold) Days() int { return len(f.Curve) }

// Through folds every day up to and including the one given.
func (f *Fold) Through(ctx context.Context, day int) error {
	for f.Days() < day {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := f.Next(); err != nil {
			return err
		}
	}
	return nil
}

// Next folds one more day, and returns what it read of it. After an error the fold is unusable.
func (f *Fold) Next() (*event.Day, error) {
	day, err := f.log.Day(f.Days()+1, Part{f.Fleet.Range, f.part.Requests})
	if err != nil {
		return nil, err
	}
	f.Fleet.Dawn(day.Number, day.Date, day.Heat)
	var sum tally
	f.work = f.work[:0]
	pass := f.pass
	if f.ranking != nil {
		pass = f.ranking.pass
	}
	for id := f.Fleet.First; id < f.Fleet.End; id++ {
		if err := pass(day, One(id).Drivers); err != nil {
			return nil, err
		}
		if f.part.Drivers.Has(id) {
			work := f.shift.Work()
			sum.add(work, f.Fleet, id)
			f.work = append(f.work, work)
			if f.OnShift != nil {
				f.OnShift(day, &f.shift, work)
			}
		}
	}
	f.Curve = append(f.Curve, sum.progress(day.Number))
	if f.part != f.log.Whole() {
		return day, nil
	}
	link, err := f.log.Link(day.Number)
	f.Summary.Add(day, event.Totals{Work: sum.Work, Funnel: event.Count(day.Requests)}, link)
	f.Summary.Split(f.log.Plan, f.work)
	f.Summary.Complete = f.log.Complete() && day.Number == f.log.Days()
	return day, err
}

// relive replaces the tape's logged table digest with the one it recomputes.
func (f *Fold) relive(day *event.Day, id event.Driver) error {
	tape := day.Tapes[id]
	if err := f.log.Decode(&f.shift, day, id); err != nil {
		return err
	}
	table, err := f.Fleet.Relive(&f.shift)
	if err != nil {
		return err
	}
	if table != tape.Table() && !f.log.relearned {
		return errors.New("her rebuilt Q-table is not the one that the run logged: this program's learner differs from the one that wrote the log")
	}
	tape.SetTable(table)
	return nil
}

// A tally sums one day's shifts.
type tally struct {
	event.Work
	shifts, learners, updates int
	tdError, coverage         float64
}

func (t *tally) add(work event.Work, fleet *drivers.Fleet, id event.Driver) {
	t.Add(work)
	t.shifts++
	if agent := fleet.Agent(id); agent.Table != nil {
		t.learners, t.coverage = t.learners+1, t.coverage+agent.Table.Coverage()
		t.updates, t.tdError = t.updates+agent.Updates, t.tdError+agent.Error
	}
}

func (t *tally) progress(day int) Progress {
	return Progress{
		Day: day, NetPerHour: t.NetPerHour(), ExploredShare: t.ExploredShare(),
		Return: t.Net() / float64(t.shifts), Rides: float64(t.Rides) / float64(t.shifts),
		TDError: t.tdError / float64(max(t.updates, 1)), Coverage: t.coverage / float64(max(t.learners, 1)),
	}
}
