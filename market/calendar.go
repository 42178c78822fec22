package market

import (
	"cmp"
	"fmt"
	"slices"

	"ridesim/city"
	"ridesim/event"
)

// A Calendar is a run's shocks, with their zones and dates. The zero Calendar has none.
type Calendar struct {
	downpours []entry[city.Spell]
	crowds    []entry[city.Crowd]
	closures  []entry[closure]
}

// An entry has the same effect on each day from first to last.
type entry[E any] struct {
	dates
	effect E
}

type dates struct {
	name        string // as the scenario has it
	first, last event.Date
}

func (d dates) meet(first, last event.Date) bool { return d.first <= last && first <= d.last }

// hours are a part of a day, which to is not in.
type hours struct{ from, to event.Time }

// An agenda is one day's crowds and closures. It never changes.
type agenda struct {
	crowds   []city.Crowd
	closures []closure
}

func on[E any](date event.Date, entries []entry[E]) (effects []E) {
	for _, e := range entries {
		if e.meet(date, date) {
			effects = append(effects, e.effect)
		}
	}
	return effects
}

// Missed names the shocks that fall on no day from first to last.
func (c *Calendar) Missed(first, last event.Date) []string {
	return slices.Concat(missed(c.downpours, first, last), missed(c.crowds, first, last), missed(c.closures, first, last))
}

func missed[E any](entries []entry[E], first, last event.Date) (names []string) {
	for _, e := range entries {
		if !e.meet(first, last) {
			names = append(names, e.name)
		}
	}
	return names
}

// check refuses shocks that would bring riders without bound.
func (c *Calendar) check() error {
	for i, a := range c.downpours {
		for _, b := range c.downpours[:i] {
			if a.meet(b.first, b.last) && a.effect.From < b.effect.To && b.effect.From < a.effect.To {
				return fmt.Errorf("%s and %s overlap on %s; give each its own hours", b.name, a.name, max(a.first, b.first))
			}
		}
	}
	for _, e := range c.crowds {
		riders := 0.0
		for _, crowd := range on(e.first, c.crowds) {
			riders += crowd.Arriving + crowd.Leaving
		}
		if riders > maxCrowdRiders {
			return fmt.Errorf("shocks.crowds bring %.0f riders on %s, and the limit is %d a day", riders, e.first, maxCrowdRiders)
		}
	}
	return nil
}

// readCalendar lays the day's shocks over its weather.
func (m *Market) readCalendar() {
	m.conditions.Spells = append(m.conditions.Spells, on(m.date, m.Calendar.downpours)...)
	m.today = agenda{on(m.date, m.Calendar.crowds), on(m.date, m.Calendar.closures)}
}

// drawCrowds mixes the crowds' riders in with those who have yet to ask. A crowd
// is keyed by its zone, so that one elsewhere does not change it.
func (m *Market) drawCrowds(from event.Time) {
	if len(m.today.crowds) == 0 {
		return
	}
	earlier := make([]int, m.City.Zones())
	for _, c := range m.today.crowds {
		m.riders = m.City.Crowd(m.riders, m.key.For("crowd").With(int(c.Zone)).With(earlier[c.Zone]), c, from)
		earlier[c.Zone]++
	}
	slices.SortStableFunc(m.riders[len(m.requests):], func(a, b city.Rider) int { return cmp.Compare(a.Time, b.Time) })
}
