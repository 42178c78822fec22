package event

import (
	"math"

	"pgregory.net/rapid"
)

// A drawer makes up valid events for a city of so many zones.
type drawer struct {
	*rapid.T
	zones int
}

func newDrawer(t *rapid.T) drawer {
	return drawer{t, rapid.SampledFrom([]int{2, 64, 65, 245, MaxZones}).Draw(t, "zones")}
}

func (g drawer) below(limit int) int { return rapid.IntRange(0, limit-1).Draw(g.T, "n") }
func (g drawer) coin() bool          { return g.below(2) == 1 }
func (g drawer) int() int32          { return rapid.Int32Min(0).Draw(g.T, "n") }
func (g drawer) money() Money        { return Money(g.int()) }
func (g drawer) zone() Zone          { return Zone(g.below(g.zones)) }
func (g drawer) time() Time          { return Time(g.below(int(maxTime))) }

func (g drawer) turn(driver Driver, now Time, stage Stage) Turn {
	t := Turn{Driver: driver, Time: now, Stage: stage, Zone: g.zone(), Advised: g.coin()}
	if t.Advised {
		t.Advice = g.zone()
	}
	switch t.Last.Result = Result(g.below(int(results))); t.Last.Result {
	case Moved:
		t.Last.Cost, t.Last.EmptyMetres = g.money(), g.int()
	case Rode, Cancelled:
		t.Last = Outcome{t.Last.Result, g.int(), g.money(), g.money(), g.money(), g.int(), g.int()}
	}
	switch stage {
	case Starting:
		t.ShiftEnd = g.time()
	case Ending:
		t.Homeward = Homeward{g.time(), g.int(), g.money(), g.money()}
	}
	for range g.below(MaxOffers + 1) {
		t.Offers = append(t.Offers, Offer{g.zone(), g.zone(), g.money()})
	}
	return t
}

func (g drawer) decision(t *Turn) Decision {
	d := Decision{Reason: Reason(g.below(3)), Probability: 1}
	if g.coin() {
		d.Probability = rapid.Float32Range(math.SmallestNonzeroFloat32, 1).Draw(g.T, "probability")
	}
	switch to := g.zone(); {
	case t.Stage == Ending:
		d.Verb, d.Table = Rest, rapid.Uint64().Draw(g.T, "table")
	case len(t.Offers) > 0 && g.coin():
		d.Verb, d.Offer = Take, uint8(g.below(len(t.Offers)))
	case to != t.Zone && g.coin():
		d.Verb, d.Zone = Go, to
	}
	return d
}

func (g drawer) steps(driver Driver) []Step {
	steps := make([]Step, 2+g.below(6))
	var now Time
	for i := range steps {
		stage := Stage(g.below(2))
		switch i {
		case 0:
			stage = Starting
		case len(steps) - 1:
			stage = Ending
		}
		now += Time(g.below(int(DayLength)))
		steps[i].Turn = g.turn(driver, now, stage)
		steps[i].Decision = g.decision(&steps[i].Turn)
	}
	return steps
}

func (g drawer) list() []int32 {
	list := make([]int32, g.zones)
	for range 3 {
		list[g.zone()] = g.int()
	}
	return list
}

func (g drawer) heat() Heat {
	h := Heat{Requests: g.list(), Free: g.list(), Slowdown: g.int(), TypicalPay: g.money(), TypicalMetres: g.int()}
	if g.coin() {
		h.Surge = g.list()
	}
	return h
}

func (g drawer) request(now Time, drivers int) Request {
	r := Request{
		Time: now, Origin: g.zone(), Destination: g.zone(), Metres: g.int(), Fare: g.money(),
		Fate: TooDear + Fate(g.below(int(Fates-TooDear))), Waited: g.time(),
	}
	if r.Fate.Booked() {
		r.Driver, r.Pickup, r.Trip = Driver(g.below(drivers)), g.time(), g.time()
	}
	return r
}

func record(steps []Step) (tape Tape) {
	var pen Pen
	for _, s := range steps {
		tape = pen.Append(tape, &s.Turn, &s.Decision)
	}
	return tape
}
