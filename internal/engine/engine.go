// Package engine is the tick loop: it carries the market's turns to shards of
// drivers and their decisions back, and records both.
//
// A tick is a barrier. Decisions are applied in the order of their turns, never
// of their arrival, so a day's events owe nothing to how drivers are sharded or
// to what carries the messages.
package engine

import (
	"context"
	"fmt"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/market"
)

// A Shard answers for a range of drivers, wherever they run. After an error it is unusable.
type Shard interface {
	Drivers() drivers.Range
	// Load replaces Q-tables, between days.
	Load(ctx context.Context, tables []byte) error
	// Send gives the shard a tick, which stays valid until Receive returns.
	Send(ctx context.Context, tick *event.Tick) error
	// Receive fills in a decision for each turn of the tick that was sent.
	Receive(ctx context.Context, decisions []event.Decision) error
}

// A Setup is what settles a run's events, given the tables it starts from.
type Setup struct {
	World *market.World
	Plan  drivers.Plan
	// Start is the date of day 1.
	Start event.Date
}

// An Engine runs the days of one world.
type Engine struct {
	Setup
	market *market.Market
	lanes  []lane
	// pools holds the tables that drivers share, which learn here at dusk.
	pools    *drivers.Fleet
	deal     deal
	report   Report
	recorder recorder
}

// A lane is a shard with its part of the current tick.
type lane struct {
	Shard
	tick      event.Tick
	decisions []event.Decision
}

// A Report is a finished day, with its sums.
type Report struct {
	event.Day
	// Work is by driver.
	Work   []event.Work
	Totals event.Totals
}

// New returns an engine whose shards cover the plan's drivers, in order.
func New(s Setup, shards []Shard) (*Engine, error) {
	// Only a plan with pools needs its drivers here.
	pools, err := drivers.NewFleet(s.World.City.Map, s.Plan, drivers.Range{End: 1})
	if err == nil && len(pools.Pools()) > 0 {
		pools, err = drivers.NewFleet(s.World.City.Map, s.Plan, s.Plan.Everyone())
	}
	n := s.Plan.Drivers()
	e := &Engine{Setup: s, market: market.New(s.World), pools: pools, deal: newDeal(s.Plan, shards), recorder: newRecorder(n)}
	e.report = Report{Day: event.Day{Tapes: make([]event.Tape, n)}, Work: make([]event.Work, n)}
	for _, shard := range shards {
		e.lanes = append(e.lanes, lane{Shard: shard})
	}
	return e, err
}

// Split cuts a range into at most n ranges of nearly equal size.
func Split(r drivers.Range, n int) (parts []drivers.Range) {
	n = min(n, r.Len())
	for i := range n {
		parts = append(parts, drivers.Range{First: r.First + event.Driver(i*r.Len()/n), End: r.First + event.Driver((i+1)*r.Len()/n)})
	}
	return parts
}

// Day runs a day from dawn. The report is valid until the next call. After an
// error the shards' tables are part-way through the day, and the engine is unusable.
func (e *Engine) Day(ctx context.Context, number int) (*Report, error) {
	e.dawn(number)
	for turns := e.market.Next(); len(turns) > 0; turns = e.market.Next() {
		err := e.exchange(ctx, turns)
		if err == nil {
			err = e.market.Apply(e.deal.gather())
		}
		if err != nil {
			return nil, fmt.Errorf("day %d: %w", number, err)
		}
		e.recorder.add(e.deal.turns, e.deal.decisions)
	}
	r := &e.report
	e.recorder.cut(r.Tapes, r.Work)
	r.Heat, r.Requests = e.market.Heat(), e.market.Requests()
	r.Totals = event.Totals{Funnel: event.Count(r.Requests)}
	for _, w := range r.Work {
		r.Totals.Work.Add(w)
	}
	return r, e.teachPools(ctx)
}

func (e *Engine) dawn(number int) {
	r := &e.report
	r.Number, r.Date = number, e.Start+event.Date(number-1)
	e.recorder.reset()
	for i := range e.lanes {
		tick := &e.lanes[i].tick
		tick.Day, tick.Date, tick.HeatFrom, tick.Heat = number, r.Date, 0, nil
	}
	e.market.Open(r.Date)
}

// exchange sends each shard its turns, and waits for their decisions.
func (e *Engine) exchange(ctx context.Context, turns []event.Turn) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	e.deal.sort(turns)
	for i := range e.lanes {
		l, tick := &e.lanes[i], &e.lanes[i].tick
		if tick.Turns, l.decisions = e.deal.hand(i); len(tick.Turns) > 0 {
			tick.Time, tick.HeatFrom = turns[0].Time, tick.HeatFrom+len(tick.Heat)
			tick.Heat = e.market.Heat()[tick.HeatFrom:]
			if err := l.Send(ctx, tick); err != nil {
				return err
			}
		}
	}
	for i := range e.lanes {
		if l := &e.lanes[i]; len(l.tick.Turns) > 0 {
			if err := l.Receive(ctx, l.decisions); err != nil {
				return err
			}
		}
	}
	return nil
}
