package drivers

import (
	"fmt"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/internal/warm"
	"ridesim/learner"
)

// A Fleet is a range of a plan's drivers, with their tables. It answers the
// market's ticks, or relives logged shifts, with the same code.
type Fleet struct {
	Map  *city.Map
	Plan Plan
	Range
	// OnTurn, if set, sees each turn that is decided with a policy's code, and the index of the option taken.
	OnTurn func(v *View, option int)
	// OnUpdate, if set before a shift starts, sees each update of its driver's table.
	OnUpdate func(*learner.Update)

	moves   [][]move // by zone
	inbound []city.Leg
	groups  []*group
	drivers []driver

	day  int
	date event.Date
	key  exact.Key
	heat []event.Heat
	// traffic is that of the latest turn, which a tick's turns share.
	traffic traffic
	// views are reused from turn to turn.
	views [batch]View
	lines warm.List
}

type traffic struct {
	at               event.Time
	minutesPerSecond float64
}

// A driver is one driver's mind.
type driver struct {
	group       *group
	home        event.Zone
	until, seen event.Time // when her shift ends, and her latest turn
	agent       learner.Agent

	_ [8]byte // so that each fills four cache lines
}

// NewFleet returns some of a plan's drivers, before their first day.
func NewFleet(m *city.Map, plan Plan, r Range) (*Fleet, error) {
	if r.Len() == 0 || r.Within(plan.Everyone()) != r {
		return nil, fmt.Errorf("the fleet has drivers 1 to %d, not %d to %d", plan.Drivers(), r.First.Number(), r.End)
	}
	f := &Fleet{Map: m, Plan: plan, Range: r, moves: listMoves(m), inbound: m.Inbound(), drivers: make([]driver, r.Len())}
	for i := range plan.Groups {
		g, err := f.newGroup(i)
		if err != nil {
			return nil, err
		}
		f.groups = append(f.groups, g)
		for here := g.members.Within(r); here.Len() > 0; here.First++ {
			d := f.driver(here.First)
			d.group, d.agent.Method = g, g.method
		}
	}
	return f, nil
}

func (f *Fleet) driver(id event.Driver) *driver { return &f.drivers[id-f.First] }

// Dawn starts a day with the heat maps known so far: all of them, to relive it.
func (f *Fleet) Dawn(day int, date event.Date, heat []event.Heat) {
	f.day, f.date, f.heat, f.traffic = day, date, heat, traffic{}
	f.key = exact.NewKey(f.Plan.Seed, "drivers").With(int(date))
	for _, g := range f.groups {
		g.outlooks.ready = g.outlooks.ready[:0]
	}
}

// Hear takes in what a tick says to all drivers: the day, and new heat maps.
func (f *Fleet) Hear(tick *event.Tick) {
	if tick.HeatFrom == 0 {
		f.Dawn(tick.Day, tick.Date, nil)
	}
	f.heat = append(f.heat[:min(tick.HeatFrom, len(f.heat))], tick.Heat...)
}

// Clone returns an independent fleet at the same moment, with no watchers.
func (f *Fleet) Clone() *Fleet { return f.clone((*learner.Table).Clone) }

// Borrow is Clone at a cost that owes nothing to the size of the tables. The
// copy writes on this fleet's own, and the next Borrow undoes that. From the
// first call on, the fleet serves only to be borrowed, by one copy at a time.
func (f *Fleet) Borrow() *Fleet {
	return f.clone(func(t *learner.Table) *learner.Table {
		t.Rewind()
		return t
	})
}

func (f *Fleet) clone(copyOf func(*learner.Table) *learner.Table) *Fleet {
	c := &Fleet{Map: f.Map, Plan: f.Plan, Range: f.Range, moves: f.moves, inbound: f.inbound, day: f.day, date: f.date, key: f.key, heat: slices.Clip(f.heat)}
	c.drivers = slices.Clone(f.drivers)
	for _, original := range f.groups {
		g := *original
		g.fleet, c.groups = c, append(c.groups, &g)
		if g.pool != nil {
			g.pool = copyOf(g.pool)
		}
		g.outlooks.ready, g.spots = nil, spots{}
		for here := g.members.Within(f.Range); here.Len() > 0; here.First++ {
			d, table := c.driver(here.First), g.pool
			if table == nil && d.agent.Table != nil {
				table = copyOf(d.agent.Table)
			}
			d.group, d.agent = &g, d.agent.Clone(table)
			d.agent.Watch = nil
		}
	}
	return c
}

// Rekey gives the rest of the day other draws. Fleets given one future make the same draws.
func (f *Fleet) Rekey(future int) { f.key = f.key.For("future").With(future) }
