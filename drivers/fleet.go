package drivers

import (
	"fmt"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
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

	groups  []*group
	drivers []driver

	day  int
	key  exact.Key
	heat []event.Heat
	view View
}

// A driver is one driver's mind.
type driver struct {
	group       *group
	home        event.Zone
	until, seen event.Time // when her shift ends, and her latest turn
	agent       learner.Agent
}

// NewFleet returns some of a plan's drivers, before their first day.
func NewFleet(m *city.Map, plan Plan, r Range) (*Fleet, error) {
	if r.Len() == 0 || r.Within(plan.Everyone()) != r {
		return nil, fmt.Errorf("the fleet has drivers 1 to %d, not %d to %d", plan.Drivers(), r.First.Number(), r.End)
	}
	f := &Fleet{Map: m, Plan: plan, Range: r, drivers: make([]driver, r.Len())}
	f.view = View{Map: m, costPerMetre: plan.CostPerKm / 1000}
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
	f.day, f.view.Date, f.heat = day, date, heat
	f.key = exact.NewKey(f.Plan.Seed, "drivers").With(int(date))
	for _, g := range f.groups {
		if g.outlook != nil {
			g.outlook.prospects = g.outlook.prospects[:0]
		}
	}
}

// Hear takes in what a tick says to all drivers: the day, and new heat maps.
func (f *Fleet) Hear(tick *event.Tick) {
	if tick.HeatFrom == 0 {
		f.Dawn(tick.Day, tick.Date, nil)
	}
	f.heat = append(f.heat[:min(tick.HeatFrom, len(f.heat))], tick.Heat...)
}

// Answer hears a tick and fills in one decision for each of its turns.
func (f *Fleet) Answer(tick *event.Tick, decisions []event.Decision) (err error) {
	f.Hear(tick)
	for i := 0; i < len(tick.Turns) && err == nil; i++ {
		decisions[i], err = f.Decide(&tick.Turns[i])
	}
	return err
}

// Decide answers a live turn of one of the fleet's drivers.
func (f *Fleet) Decide(t *event.Turn) (event.Decision, error) { return f.answer(t, nil, false) }

// Force answers a live turn with a legal action that the policy did not pick.
func (f *Fleet) Force(t *event.Turn, a event.Action) (event.Decision, error) {
	return f.answer(t, &a, false)
}

// Relive learns from a logged shift of the current day, exactly as its driver
// did, and returns the digest of her table after it. A pooled table learns only
// this way, from its drivers' shifts in order.
func (f *Fleet) Relive(s *event.Shift) (table uint64, err error) {
	if f.driver(s.Steps[0].Driver).group.method == nil && f.OnTurn == nil {
		return 0, nil
	}
	var d event.Decision
	for i := 0; i < len(s.Steps) && err == nil; i++ {
		d, err = f.answer(&s.Steps[i].Turn, &s.Steps[i].Decision.Action, true)
	}
	return d.Table, err
}

func (f *Fleet) answer(t *event.Turn, forced *event.Action, reliving bool) (event.Decision, error) {
	if !f.Has(t.Driver) || heatIndex(t.Time) >= len(f.heat) {
		return event.Decision{}, fmt.Errorf("driver %d's turn came to the wrong shard, or before its heat map", t.Driver.Number())
	}
	d := f.driver(t.Driver)
	if t.Stage == event.Starting {
		f.begin(d, t, reliving)
	} else if d.agent.Table != nil {
		d.observe(t)
	}
	d.seen = t.Time
	if t.Stage == event.Ending {
		return d.rest(), nil
	}
	if d.group.missing != nil && forced == nil {
		return event.Decision{}, d.group.missing
	}

	v := f.look(d, t)
	if forced != nil && v.index(*forced) < 0 {
		v.Options = append(v.Options, v.Option(*forced))
	}
	var decision event.Decision
	if d.group.policy != nil {
		decision = d.group.policy.Decide(v)
	}
	if forced != nil {
		decision = event.Certain(*forced)
	}
	if menu := v.Menu(); menu != nil {
		d.agent.Act(menu, v.index(decision.Action))
	}
	if f.OnTurn != nil {
		f.OnTurn(v, v.index(decision.Action))
	}
	return decision, nil
}

// look fills the fleet's one view for a turn.
func (f *Fleet) look(d *driver, t *event.Turn) *View {
	v := &f.view
	v.Heat = &f.heat[heatIndex(t.Time)]
	v.pace = f.Map.Pace(v.Date, t.Time).Slowed(v.Heat.Slowdown)
	v.Turn, v.Home, v.Until, v.group, v.agent = t, d.home, d.until, d.group, &d.agent
	v.key = f.key.With(int(t.Driver)<<32 | int(t.Time))
	v.menu.Options = v.menu.Options[:0]
	v.listOptions()
	return v
}

func (v *View) index(a event.Action) int {
	for i := range v.Options {
		if v.Options[i].Action == a {
			return i
		}
	}
	return -1
}

func (f *Fleet) begin(d *driver, t *event.Turn, reliving bool) {
	d.home, d.until = t.Zone, t.ShiftEnd
	if f.Table(t.Driver) == nil {
		return
	}
	mode := learner.Mode{Explore: true, Learn: reliving || d.group.pool == nil}
	if f.Plan.FreezeFromDay > 0 && f.day >= f.Plan.FreezeFromDay {
		mode = learner.Frozen
	}
	d.agent.Watch = f.OnUpdate
	d.agent.Begin(mode)
}

// observe tells her learner what came of her last decision. An offer that she
// lost says nothing of that ride's worth, so it is as if she had not been shown it.
func (d *driver) observe(t *event.Turn) {
	if t.Last.Result == event.Lost {
		d.agent.Retract()
	}
	d.agent.Observe(Reward(t, d.seen))
}

// Reward returns the net money and the minutes that a turn reports of the
// decision made at an earlier time. The shift's last decision bears the trip home.
func Reward(t *event.Turn, decidedAt event.Time) (net, minutes float64) {
	net = t.Last.Net().Units() - (t.Homeward.Cost + t.Homeward.Fee).Units()
	return net, (t.Time - decidedAt + t.Homeward.Seconds).Minutes()
}

func (d *driver) rest() event.Decision {
	decision := event.Certain(event.Action{Verb: event.Rest})
	if d.agent.Table != nil {
		d.agent.End()
		decision.Table = d.agent.Table.Digest()
	}
	return decision
}

// Clone returns an independent fleet at the same moment, with no watchers.
func (f *Fleet) Clone() *Fleet {
	c := &Fleet{Map: f.Map, Plan: f.Plan, Range: f.Range, day: f.day, key: f.key, heat: slices.Clip(f.heat)}
	c.view = View{Map: f.Map, Date: f.view.Date, costPerMetre: f.view.costPerMetre}
	c.drivers = slices.Clone(f.drivers)
	for _, original := range f.groups {
		g := *original
		g.fleet, c.groups = c, append(c.groups, &g)
		if g.pool != nil {
			g.pool = g.pool.Clone()
		}
		if g.outlook != nil {
			outlook := *g.outlook
			outlook.prospects, g.outlook = slices.Clone(outlook.prospects), &outlook
		}
		for here := g.members.Within(f.Range); here.Len() > 0; here.First++ {
			d, table := c.driver(here.First), g.pool
			if table == nil && d.agent.Table != nil {
				table = d.agent.Table.Clone()
			}
			d.group, d.agent = &g, d.agent.Clone(table)
			d.agent.Watch = nil
		}
	}
	return c
}

// Rekey gives the rest of the day other draws. Fleets given one future make the same draws.
func (f *Fleet) Rekey(future int) { f.key = f.key.For("future").With(future) }
