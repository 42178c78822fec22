package export

import (
	"context"

	"ridesim/event"
	"ridesim/replay"
)

// A state is a copy of what a driver saw at one turn.
type state struct {
	heat    *event.Heat
	time    event.Time
	zone    event.Zone
	advice  event.Zone
	advised bool
	stage   event.Stage
	count   uint8
	offers  [event.MaxOffers]event.Offer
}

func stateAt(day *event.Day, t *event.Turn) state {
	s := state{time: t.Time, zone: t.Zone, advice: t.Advice, advised: t.Advised, stage: t.Stage}
	s.heat = &day.Heat[min(int(t.Time/event.HeatInterval), len(day.Heat)-1)]
	s.count = uint8(copy(s.offers[:], t.Offers))
	return s
}

type transitionRow struct {
	day       dateline
	driver    event.Driver
	step      int
	home      event.Zone
	shiftEnd  event.Time
	now, next state
	decision  event.Decision
	outcome   event.Outcome
	homeward  event.Homeward
}

func (r *transitionRow) heading() event.Zone {
	switch r.decision.Verb {
	case event.Go:
		return r.decision.Zone
	case event.Take:
		return r.now.offers[r.decision.Offer].Destination
	}
	return r.now.zone
}

func transitions(j *Job) sheet {
	type row = transitionRow
	var l layout[row]
	l.text("decision", "", "its id, as `ridesim shift`, `blame` and `fork` know it", func(b []byte, r *row) []byte {
		return replay.DecisionID{Driver: r.driver.Number(), Day: r.day.Number, N: r.step}.Append(b)
	})
	l.day(func(r *row) dateline { return r.day })
	l.driver(j, func(r *row) event.Driver { return r.driver })
	l.add("step", integer, "", "its place in her shift, from 1", func(r *row) int64 { return int64(r.step) })
	l.add("time", clock, "", "when she decided", func(r *row) int64 { return int64(r.now.time) })
	l.add("zone", zoneNames(j.log.Map), "", "where she was", func(r *row) int64 { return int64(r.now.zone) })
	l.add("home_index", integer, "zone index", "where she lives", func(r *row) int64 { return int64(r.home) })
	l.add("shift_end", integer, "seconds from dawn", "when her shift ends", func(r *row) int64 { return int64(r.shiftEnd) })
	addState(&l, "", func(r *row) *state { return &r.now })

	l.add("action", names(event.Take), "", "`wait`, `go` or `take`; the first two decline any offers", func(r *row) int64 { return int64(r.decision.Verb) })
	l.add("to_index", integer, "zone index", "where the action was meant to lead", func(r *row) int64 { return int64(r.heading()) })
	l.maybe("offer", integer, "", "the index in `offers` of the one taken, from 0; otherwise blank", func(r *row) int64 { return when(r.decision.Verb == event.Take, r.decision.Offer) })
	l.add("probability", floating(32), "", "the chance that her policy had of picking this action", func(r *row) int64 { return floatCell(float64(r.decision.Probability)) })
	l.add("exploring", boolean, "", "whether a draw picked it regardless of value", func(r *row) int64 { return boolCell(r.decision.Reason == event.Exploring) })

	l.add("outcome", names(event.Cancelled), "", "`waited`, `lost` (another driver got the ride), `moved`, `rode` or `cancelled`", func(r *row) int64 { return int64(r.outcome.Result) })
	l.maybe("request", integer, "", "the request that she booked; otherwise blank", func(r *row) int64 { return when(r.outcome.Result >= event.Rode, r.outcome.Request+1) })
	l.add("fare", hundredths, money, "what the rider paid", func(r *row) int64 { return int64(r.outcome.Fare) })
	l.add("fee", hundredths, money, "minus the commission and, at the shift's end, the subscription", func(r *row) int64 { return -int64(r.outcome.Fee + r.homeward.Fee) })
	l.add("running_cost", hundredths, money, "minus the cost of the distance driven", func(r *row) int64 { return -int64(r.outcome.Cost) })
	l.add("trip_home", hundredths, money, "minus the cost of the drive home, at the shift's end", func(r *row) int64 { return -int64(r.homeward.Cost) })
	l.add("reward", hundredths, money, "the sum of those four", func(r *row) int64 {
		return int64(r.outcome.Net()) - int64(r.homeward.Cost+r.homeward.Fee)
	})
	l.add("duration", integer, "seconds", "until her next turn, plus the drive home at the shift's end", func(r *row) int64 { return int64(r.next.time - r.now.time + r.homeward.Seconds) })
	addState(&l, "next_", func(r *row) *state { return &r.next })
	l.add("terminated", boolean, "", "whether her shift ended: bootstrap from nothing", func(r *row) int64 { return boolCell(r.next.stage == event.Ending) })
	l.add("truncated", boolean, "", "always false, because even an incomplete log holds only whole shifts", func(*row) int64 { return 0 })

	return l.sheet(j.first, func(ctx context.Context, emit func(row) error) error {
		return j.eachShift(ctx, func(day *event.Day, s *event.Shift) (err error) {
			first := &s.Steps[0].Turn
			r := row{day: dated(day), driver: first.Driver, home: first.Zone, shiftEnd: first.ShiftEnd, next: stateAt(day, first)}
			for r.step = 1; r.step < len(s.Steps) && err == nil; r.step++ {
				next := &s.Steps[r.step].Turn
				r.now, r.next = r.next, stateAt(day, next)
				r.decision, r.outcome, r.homeward = s.Steps[r.step-1].Decision, next.Last, next.Homeward
				err = emit(r)
			}
			return err
		})
	})
}

func addState(l *layout[transitionRow], prefix string, of func(*transitionRow) *state) {
	type row = transitionRow
	first := len(l.columns)
	l.add("seconds", integer, "seconds from dawn", "the time", func(r *row) int64 { return int64(of(r).time) })
	l.add("zone_index", integer, "zone index", "her zone", func(r *row) int64 { return int64(of(r).zone) })
	l.add("may_move", boolean, "", "whether the turn asked where she wants to be, and did not only bring offers", func(r *row) int64 {
		return boolCell(of(r).stage == event.Free || of(r).stage == event.Starting)
	})
	l.text("offers", "", "a JSON list of `[origin index, destination index, pay]`, where pay is the fare less commission", func(b []byte, r *row) []byte {
		s := of(r)
		return appendList(b, s.offers[:s.count], appendOffer)
	})
	l.maybe("advice_index", integer, "zone index", "where the platform advised her to go; blank if nowhere", func(r *row) int64 { return when(of(r).advised, of(r).advice) })
	l.heat("heat_", func(r *row) (*event.Heat, event.Zone) { s := of(r); return s.heat, s.zone })
	for i := first; prefix != "" && i < len(l.columns); i++ {
		c := &l.columns[i]
		c.name, c.doc = prefix+c.name, "`"+c.name+"` at her next turn"
	}
}

func appendOffer(b []byte, o event.Offer) []byte {
	b = append(appendInt(append(b, '['), int64(o.Origin)), ',')
	b = append(appendInt(b, int64(o.Destination)), ',')
	return append(appendDecimal(b, int64(o.Pay), 2), ']')
}
