package drivers

import (
	"errors"
	"fmt"

	"ridesim/event"
	"ridesim/learner"
)

// ErrDiverged ends a shift after which a table holds nothing but noise.
var ErrDiverged = errors.New("a Q-table diverged: its values grow without bound; lower alpha or lambda, or discount more with gamma or half_life")

// Decide answers a live turn of one of the fleet's drivers.
func (f *Fleet) Decide(t *event.Turn) (d event.Decision, err error) {
	err = f.answer(t, nil, false, &d)
	return d, err
}

// Force answers a live turn with a legal action that the policy did not pick.
func (f *Fleet) Force(t *event.Turn, a event.Action) (d event.Decision, err error) {
	err = f.answer(t, &a, false, &d)
	return d, err
}

// Relive learns from a logged shift of the current day, exactly as its driver
// did, and returns the digest of her table after it. A pooled table learns only
// this way, from its drivers' shifts in order.
func (f *Fleet) Relive(s *event.Shift) (table uint64, err error) {
	if f.driver(s.Steps[0].Driver).group.method == nil && f.OnTurn == nil {
		return 0, nil
	}
	f.lines = f.Table(s.Steps[0].Driver).Lines(f.lines).Fetch()
	var d event.Decision
	for i := 0; i < len(s.Steps) && err == nil; i++ {
		step := &s.Steps[i]
		// An offer that she went on to lose teaches nothing, so only a watcher needs its options valued.
		if lost := i > 0 && i+1 < len(s.Steps) && s.Steps[i+1].Last.Result == event.Lost; lost && f.OnTurn == nil {
			f.driver(step.Driver).hear(&step.Turn)
		} else {
			err = f.answer(&step.Turn, &step.Decision.Action, true, &d)
		}
	}
	return d.Table, err
}

func (f *Fleet) answer(t *event.Turn, forced *event.Action, reliving bool, d *event.Decision) error {
	if err := f.admit(t, forced); err != nil {
		return err
	}
	v := &f.views[0]
	f.look(v, t, forced, reliving)
	v.estimate()
	return f.conclude(v, forced, d)
}

// admit says why the fleet cannot answer a turn, if it cannot.
func (f *Fleet) admit(t *event.Turn, forced *event.Action) error {
	if !f.Has(t.Driver) || heatIndex(t.Time) >= len(f.heat) {
		return fmt.Errorf("driver %d's turn came to the wrong shard, or before its heat map", t.Driver.Number())
	}
	if forced != nil {
		return nil
	}
	return f.driver(t.Driver).group.missing
}

func (f *Fleet) begin(t *event.Turn, reliving bool) {
	d := f.driver(t.Driver)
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

// look fills a view for a turn, and begins her shift if the turn does. If only
// learning is at stake, it leaves out the options that no update would read.
func (f *Fleet) look(v *View, t *event.Turn, forced *event.Action, reliving bool) {
	if t.Stage == event.Starting {
		f.begin(t, reliving)
	}
	d := f.driver(t.Driver)
	v.Turn, v.driver, v.menu.Options = t, d, v.menu.Options[:0]
	if t.Stage == event.Ending {
		return
	}
	v.Map, v.Date, v.Home, v.Until, v.Heat = f.Map, f.date, d.home, d.until, &f.heat[heatIndex(t.Time)]
	if f.traffic.at != t.Time || f.traffic.minutesPerSecond == 0 {
		f.traffic = traffic{t.Time, float64(f.Map.Pace(f.date, t.Time).Slowed(v.Heat.Slowdown)) * (1.0 / 60 / 1000)}
	}
	v.minutesPerSecond, v.costPerMetre = f.traffic.minutesPerSecond, f.Plan.CostPerKm*(1.0/1000)
	v.homeward = f.inbound[int(d.home)*f.Map.Zones():]
	v.key = f.key.With(int(t.Driver)<<32 | int(t.Time))
	if reliving && f.OnTurn == nil && !d.agent.Weighs() {
		v.Options = v.Options[:0]
	} else {
		v.listOptions(f.movesAt(v))
	}
	if forced != nil {
		v.index(*forced)
	}
}

// movesAt returns the map's moves that a turn lists, and whether it lists the move home.
func (f *Fleet) movesAt(v *View) (moves []move, home bool) {
	usual := v.Stage != event.Offered
	if usual && v.group.router != nil {
		usual, home = v.group.router.Moves(v)
	}
	if usual {
		moves = f.moves[v.Zone]
	}
	return moves, home
}

// conclude decides, once her learner has its estimates.
func (f *Fleet) conclude(v *View, forced *event.Action, decision *event.Decision) error {
	t, d, menu := v.Turn, v.driver, v.Menu()
	if d.hear(t); t.Stage == event.Ending {
		if *decision = d.rest(); d.agent.Diverged() {
			return ErrDiverged
		}
		return nil
	}
	option := 0
	if menu != nil {
		option = v.learned(decision)
	} else if forced == nil {
		*decision = d.group.policy.Decide(v)
	}
	if forced != nil {
		*decision, option = event.Certain(*forced), v.index(*forced)
	}
	if menu != nil {
		d.agent.Act(menu, option)
	}
	if f.OnTurn != nil {
		f.OnTurn(v, v.index(decision.Action))
	}
	return nil
}

// hear tells her learner what came of her last decision. An offer that she lost
// says nothing of that ride's worth, so it is as if she had not been shown it.
func (d *driver) hear(t *event.Turn) {
	if t.Stage != event.Starting && d.agent.Table != nil {
		if t.Last.Result == event.Lost {
			d.agent.Retract()
		}
		d.agent.Observe(Reward(t, d.seen))
	}
	d.seen = t.Time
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
