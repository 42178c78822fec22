package learner

import (
	"math"
	"slices"
)

// An Agent learns one table from a stream of episodes:
//
//	Begin, { Choose, Act, Observe }, End
//
// The update of one action needs the next decision, and is made when that
// decision's own outcome is first observed. Until then it can be retracted.
type Agent struct {
	*Method
	Table *Table
	// Watch, if set, sees each update once it is written, and may keep it.
	Watch func(*Update)
	// Updates counts this episode's updates, and Error sums their absolute TD errors.
	Updates int
	Error   float64

	exploring         float64 // ε or the temperature
	learning, softmax bool
	hasLast, hasNext  bool

	// last is the action that waits for its update, with what it has earned since.
	last            Belief
	reward, minutes float64
	// next is the action after it, and backup what last will bootstrap from.
	next   Belief
	backup backup
	trail  []trace
}

type backup struct {
	value   float64
	side    int     // the side of the table that learns
	onward  float64 // the mix's weight on the action taken: how much of a trace survives
	spelled *Sum    // when watched
}

// A trace is an earlier action that still shares in errors.
type trace struct {
	Belief
	weight float64
}

// faintest is the weight below which a trace is dropped.
const faintest = 0.01

// A Mode says what an agent does in an episode.
type Mode struct{ Explore, Learn bool }

// Training and Frozen are the usual modes.
var (
	Training = Mode{Explore: true, Learn: true}
	Frozen   = Mode{}
)

// Begin starts an episode.
func (a *Agent) Begin(mode Mode) {
	*a = Agent{Method: a.Method, Table: a.Table, Watch: a.Watch, trail: a.trail[:0], learning: mode.Learn}
	if mode.Explore {
		a.exploring, a.softmax = a.exploration(int(a.Table.episodes)), a.Explore == "softmax"
	}
}

// Act commits to an option of the menu that Choose just scored. It need not be the one drawn.
func (a *Agent) Act(m *Menu, option int) {
	if !a.learning {
		return
	}
	a.next = m.Options[option].Belief
	a.hasNext, a.backup = true, backup{}
	b := &a.backup
	if a.sides > 1 {
		b.side = m.key.With(drawSide).Below(a.sides)
	}
	if a.Watch != nil {
		b.spelled = &Sum{}
	}
	mix := a.rule(a, m, option, b.side)
	for _, s := range mix {
		b.value += float64(s.weight * a.valueOn(a.Table, &m.Options[s.option].Belief, s.side))
		if s.option == option {
			b.onward = s.weight
		}
		if b.spelled != nil {
			a.spellOn(b.spelled, &m.Options[s.option].Belief, s.side, s.weight)
		}
	}
	m.mix = mix[:0]
}

// Retract forgets the latest Act, which came to nothing: the action before it goes on.
func (a *Agent) Retract() { a.hasNext = false }

// Observe credits the latest action with a reward and the time it took. One
// action may be observed several times.
func (a *Agent) Observe(reward, minutes float64) {
	if a.hasNext {
		a.update()
		a.last = a.next
		a.hasLast, a.hasNext, a.reward, a.minutes = true, false, 0, 0
	}
	a.reward += reward
	a.minutes += minutes
}

// End closes an episode that terminated: nothing follows the last action.
func (a *Agent) End() {
	a.backup = backup{side: int(a.Table.episodes) % a.sides}
	a.finish()
}

// Truncate closes an episode that was cut short. The last action bootstraps
// from the menu that Choose just valued, as if option had been taken.
func (a *Agent) Truncate(m *Menu, option int) {
	a.Act(m, option)
	a.finish()
}

func (a *Agent) finish() {
	if a.learning {
		a.update()
		a.Table.episodes = min(a.Table.episodes+1, math.MaxInt32-1)
	}
	a.hasLast, a.hasNext = false, false
}

// Diverged reports whether this episode's errors have run far past anything that rewards could explain.
// It is true long before a value overflows.
func (a *Agent) Diverged() bool { return a.Error > 1e13 || math.IsNaN(a.Error) }

// Clone returns an agent at the same point of the same episode, on another table.
func (a *Agent) Clone(table *Table) Agent {
	c := *a
	c.Table, c.trail = table, slices.Clone(a.trail)
	return c
}

// update moves the last action's value toward its reward plus the discounted backup.
func (a *Agent) update() {
	if !a.hasLast {
		return
	}
	t := a.Table
	discount := a.Discount(a.minutes)
	centred := a.reward - float64(t.rate*a.minutes)
	before := a.valueOn(t, &a.last, a.backup.side)
	tdError := centred + float64(discount*a.backup.value) - before
	a.Updates++
	a.Error += math.Abs(tdError)

	rateStep := 0.0
	if a.RateWindow > 0 {
		t.weight = min(t.weight, a.RateWindow) + a.minutes
		rateStep = 1 / max(t.weight, 1)
	}
	var report *Update
	if a.Watch != nil {
		report = a.describe(discount, before, tdError, rateStep)
	}
	t.rate += float64(rateStep * centred)

	for i := range a.trail {
		a.write(&a.trail[i].Belief, a.trail[i].weight, 0, tdError, report)
	}
	if a.last.Scale != 0 {
		a.write(&a.last, 1, 1, tdError, report)
	}
	if a.Lambda > 0 {
		a.fade(discount * a.Lambda * a.backup.onward)
	}
	if report != nil {
		a.Watch(report)
	}
}

// write gives each of an action's cells its step of a weighted error, and so many more visits.
func (a *Agent) write(e *Belief, weight float64, visit int, tdError float64, report *Update) {
	t, cells, side := a.Table, e.Cells[:a.Parts], int32(a.backup.side*a.Cells)
	t.remember(cells, side)
	for part, cell := range cells {
		cell += side
		visits := uint16(min(int(*t.visits(cell))+visit, math.MaxUint16))
		step := a.step(visits)
		if part == 0 && a.Priced {
			// However large the amount, a price takes no more than its part of the error.
			step = e.Amount * step / max(1, e.Amount*e.Amount*step*float64(a.Parts))
		}
		t.set(cell, t.values[cell]+float64(step*weight*tdError), visits)
		if report != nil {
			report.Writes = append(report.Writes, Term{cell, step * weight})
		}
	}
}

// fade adds the last action to the trail, in place of any trace of the same
// cells, and weakens every trace by a factor.
func (a *Agent) fade(factor float64) {
	if a.last.Scale != 0 {
		a.trail = slices.DeleteFunc(a.trail, func(t trace) bool { return t.Cells == a.last.Cells })
		a.trail = append(a.trail, trace{a.last, 1})
	}
	for i := range a.trail {
		a.trail[i].weight *= factor
	}
	a.trail = slices.DeleteFunc(a.trail, func(t trace) bool { return t.weight < faintest })
}
