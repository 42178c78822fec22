package replay

import (
	"cmp"
	"context"
	"slices"

	"ridesim/drivers"
	"ridesim/event"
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
