package fork

import (
	"bytes"
	"context"
	"slices"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/reuse"
	"ridesim/market"
)

// A branch is one course that a day takes.
type branch struct {
	market *market.Market
	fleet  *drivers.Fleet
	// tick holds the round of turns in hand, and decisions their answers.
	tick      event.Tick
	decisions []event.Decision

	driver       event.Driver
	hers, others event.Work
	// tapes and pens are by driver, and nil in a future, which needs only the sums.
	tapes []event.Tape
	pens  []event.Pen
}

// dawn opens a logged day with a fleet that has its tables of that dawn.
func dawn(world *market.World, fleet *drivers.Fleet, day *event.Day, driver event.Driver) *branch {
	b := &branch{
		market: market.New(world), fleet: fleet, tick: event.Tick{Day: day.Number, Date: day.Date}, driver: driver,
		tapes: make([]event.Tape, fleet.Len()), pens: make([]event.Pen, fleet.Len()),
	}
	b.market.Open(day.Date)
	return b
}

// run goes on to the first round at or after a moment, and leaves it unanswered.
// There are no turns in hand if the day ends first.
func (b *branch) run(ctx context.Context, until event.Time) error {
	for t := &b.tick; ctx.Err() == nil; {
		if t.Turns = b.market.Next(); len(t.Turns) == 0 {
			return nil
		}
		t.Time, t.HeatFrom = t.Turns[0].Time, t.HeatFrom+len(t.Heat)
		t.Heat = b.market.Heat()[t.HeatFrom:]
		reuse.Resize(&b.decisions, len(t.Turns))
		if t.Time >= until {
			return nil
		}
		if err := b.fleet.Answer(t, b.decisions); err != nil {
			return err
		}
		if err := b.apply(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (b *branch) apply() error {
	for i := range b.tick.Turns {
		turn, decision := &b.tick.Turns[i], &b.decisions[i]
		if turn.Driver == b.driver {
			b.hers.AddStep(turn, decision)
		} else {
			b.others.AddStep(turn, decision)
		}
		if id := turn.Driver; b.tapes != nil {
			b.tapes[id] = b.pens[id].Append(b.tapes[id], turn, decision)
		}
	}
	return b.market.Apply(b.decisions)
}

// departures counts the drivers whose steps differ from those on other tapes.
// The table digest that ends a tape is left out, since a pool's is set after the day.
func (b *branch) departures(from []event.Tape) (n int) {
	steps := func(t event.Tape) []byte { return t[:len(t)-8] }
	for id, tape := range b.tapes {
		if !bytes.Equal(steps(tape), steps(from[id])) {
			n++
		}
	}
	return n
}

// A junction is a day held at one decision, which all the others of its round have been made before.
type junction struct {
	*branch
	// turn is the index of hers in the round, and logged what she decided.
	turn   int
	logged event.Decision
}

// hold runs a branch from dawn to a logged step.
func hold(ctx context.Context, b *branch, step *event.Step) (*junction, error) {
	if err := b.run(ctx, step.Time); err != nil {
		return nil, err
	}
	turns := b.tick.Turns
	j := &junction{b, slices.IndexFunc(turns, func(t event.Turn) bool { return t.Driver == b.driver }), step.Decision}
	if j.turn < 0 || !slices.Equal(turns[j.turn].Offers, step.Offers) || turns[j.turn].Zone != step.Zone {
		return nil, errDeparted
	}
	b.fleet.Hear(&b.tick)
	var err error
	for i := 0; i < len(turns) && err == nil; i++ {
		if i != j.turn {
			b.decisions[i], err = b.fleet.Decide(&turns[i])
		}
	}
	return j, err
}

// sameDay returns a branch with the logged day's riders and draws. lender is a fleet at the junction.
func (j *junction) sameDay(lender *drivers.Fleet) *branch {
	b := *j.branch
	b.market, b.fleet, b.decisions = j.market.Clone(), lender.Borrow(), slices.Clone(j.decisions)
	b.tapes, b.pens = slices.Clone(j.tapes), slices.Clone(j.pens)
	for id, tape := range b.tapes {
		b.tapes[id] = slices.Clip(tape)
	}
	return &b
}

// future returns a branch with the fresh riders and draws of the nth future.
func (j *junction) future(lender *drivers.Fleet, n int) *branch {
	b := j.sameDay(lender)
	b.tapes, b.pens = nil, nil
	b.market.Rekey(n)
	b.fleet.Rekey(n)
	return b
}

// follow makes her decision on a new branch, and runs it to the end of the day. see, if set, watches her decide.
func (j *junction) follow(ctx context.Context, b *branch, action event.Action, see func(*drivers.View, int)) error {
	b.fleet.OnTurn = see
	decision, err := b.fleet.Force(&b.tick.Turns[j.turn], action)
	if b.fleet.OnTurn = nil; err != nil {
		return err
	}
	if action == j.logged.Action {
		decision = j.logged // with its reason and probability
	}
	b.decisions[j.turn] = decision
	if err := b.apply(); err != nil {
		return err
	}
	return b.run(ctx, never)
}

// never is later than any turn.
const never event.Time = 1<<31 - 1

// gains subtracts in hundredths, so that no change gives exactly 0.
func gains(logged, forked *branch) (driver, others, fleet float64) {
	less := func(a, b event.Work) event.Work {
		return event.Work{Fare: a.Fare - b.Fare, Fee: a.Fee - b.Fee, Cost: a.Cost - b.Cost}
	}
	hers, theirs := less(forked.hers, logged.hers), less(forked.others, logged.others)
	both := hers
	both.Add(theirs)
	return hers.Net(), theirs.Net(), both.Net()
}
