package replay

import (
	"cmp"
	"context"
	"slices"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/learner"
)

// A Scope narrows a search to a driver, a day or both. They count from 1, and 0 is any.
type Scope struct{ Driver, Day int }

func (l *Log) bounds(s Scope) (who drivers.Range, first, last int, err error) {
	first, last = cmp.Or(s.Day, 1), cmp.Or(s.Day, l.Days(), 1)
	id, err := l.driverOn(cmp.Or(s.Driver, 1), last)
	if s.Driver == 0 {
		return l.Plan.Everyone(), first, last, err
	}
	return One(id).Drivers, first, last, err
}

// Highlights are shifts worth a look.
type Highlights struct {
	// Shifts counts those considered, from FirstDay to LastDay.
	Shifts   int `json:"shifts"`
	FirstDay int `json:"first_day"`
	LastDay  int `json:"last_day"`
	// Worst and Best go by net earnings per hour. Surprising goes by the size of the ledger's surprise, among learners.
	Worst      []Overview `json:"worst"`
	Best       []Overview `json:"best"`
	Surprising []Overview `json:"surprising"`
}

// Highlights lists up to so many shifts of each kind: from all of one driver's
// days, or from one day of the fleet, by default the last. The fleet's takes a replay up to that day.
func (l *Log) Highlights(ctx context.Context, s Scope, each int) (*Highlights, error) {
	who, first, last, err := l.bounds(s)
	if err != nil {
		return nil, err
	}
	if s.Driver == 0 {
		first = last
	}
	fold, err := l.Fold(Part{Drivers: who})
	if err != nil {
		return nil, err
	}
	if err := fold.Through(ctx, first-1); err != nil {
		return nil, err
	}
	return l.highlights(ctx, fold, who, first, last, each)
}

// NextHighlights lists the fleet's highlights on the day that a fold of the fleet takes next. It leaves the fold as it is.
func (f *Fold) NextHighlights(ctx context.Context, each int) (*Highlights, error) {
	return f.log.highlights(ctx, &Fold{Fleet: f.Fleet.Clone(), log: f.log}, f.part.Drivers, f.Days()+1, f.Days()+1, each)
}

// highlights takes a fold that is at the dawn of the first day.
func (l *Log) highlights(ctx context.Context, fold *Fold, who drivers.Range, first, last, each int) (*Highlights, error) {
	var all, learners []Overview
	for number := first; number <= last; number++ {
		day, err := fold.open(number)
		if err != nil {
			return nil, err
		}
		var dawn *learner.Table
		for id := fold.Fleet.First; id < fold.Fleet.End; id++ {
			if fold.Fleet.Sharers(id).First == id {
				dawn = fold.snapshot(id)
			}
			if !who.Has(id) {
				if err := fold.pass(day, One(id).Drivers); err != nil {
					return nil, err
				}
				continue
			}
			r, err := fold.look(day, id, dawn)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			overview, _ := l.overview(day, r, fold.Fleet.Agent(id).Method)
			if all = append(all, overview); overview.HasTable {
				learners = append(learners, overview)
			}
		}
	}
	top := func(shifts []Overview, order func(a, b Overview) int) []Overview {
		slices.SortStableFunc(shifts, order)
		return append([]Overview{}, shifts[:min(len(shifts), each)]...)
	}
	return &Highlights{
		Shifts: len(all), FirstDay: first, LastDay: last,
		Worst:      top(all, func(a, b Overview) int { return cmp.Compare(a.NetPerHour, b.NetPerHour) }),
		Best:       top(all, func(a, b Overview) int { return cmp.Compare(b.NetPerHour, a.NetPerHour) }),
		Surprising: top(learners, func(a, b Overview) int { return bySize(a.Surprise, b.Surprise) }),
	}, nil
}

// A Search describes decisions. What is nil is left open.
type Search struct {
	Scope
	// Zone is where she was, and Go where she chose to drive.
	Zone, Go *event.Zone
	// Time matches to within [SearchWindow].
	Time *event.Time
}

// SearchWindow is how far from a search's time a decision may be.
const SearchWindow = 15 * event.Minute

// Find lists up to so many decisions: the latest day's first, and within a day the nearest in time. It rebuilds no table.
func (l *Log) Find(ctx context.Context, s Search, limit int) ([]Occasion, error) {
	who, first, last, err := l.bounds(s.Scope)
	if err != nil {
		return nil, err
	}
	found := []Occasion{}
	var shift event.Shift
	for number := last; number >= first && len(found) < limit; number-- {
		day, err := l.Day(number, Part{Drivers: who})
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		later := len(found)
		for id := who.First; id < who.End; id++ {
			if err := l.Decode(&shift, day, id); err != nil {
				return nil, err
			}
			r := record{day: number, steps: shift.Steps}
			for k := range r.decisions() {
				if s.matches(&r.steps[k]) {
					found = append(found, r.occasion(l.Map, k))
				}
			}
		}
		slices.SortStableFunc(found[later:], func(a, b Occasion) int { return cmp.Compare(s.gap(a.Seconds), s.gap(b.Seconds)) })
	}
	return found[:min(len(found), limit)], nil
}

func (s *Search) matches(step *event.Step) bool {
	return (s.Zone == nil || step.Zone == *s.Zone) && s.gap(step.Time) <= SearchWindow &&
		(s.Go == nil || step.Decision.Action == event.Action{Verb: event.Go, Zone: *s.Go})
}

func (s *Search) gap(t event.Time) event.Time {
	if s.Time == nil {
		return 0
	}
	return max(t-*s.Time, *s.Time-t)
}
