package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/engine"
	"ridesim/internal/scenario"
	"ridesim/market"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func setup(sets ...string) engine.Setup {
	return must(scenario.Resolve(scenario.Source{Sets: append([]string{"drivers=50"}, sets...)})).Setup()
}

// sharded returns an engine over n local shards, each passed through wrap.
func sharded(s engine.Setup, n int, wrap func(engine.Shard) engine.Shard) *engine.Engine {
	var shards []engine.Shard
	for _, part := range engine.Split(s.Plan.Everyone(), n) {
		shards = append(shards, wrap(engine.Local(must(drivers.NewFleet(s.World.City.Map, s.Plan, part)))))
	}
	return must(engine.New(s, shards))
}

func plain(s engine.Shard) engine.Shard { return s }

func digest(t *testing.T, e *engine.Engine, day int) event.Digest {
	t.Helper()
	return must(e.Day(t.Context(), day)).Link(event.Digest{})
}

func TestOnlyTablesOutliveADay(t *testing.T) {
	for _, sets := range [][]string{{"policy=q"}, {"policy=q:pooled=true", "adoption=0.5", "others=q-textbook"}} {
		s := setup(sets...)
		whole, fleet, err := engine.Direct(s)
		if err != nil {
			t.Fatal(err)
		}
		digest(t, whole, 1)
		restored, untrained := sharded(s, 7, plain), sharded(s, 7, plain)
		if err := restored.Restore(t.Context(), fleet); err != nil {
			t.Fatal(err)
		}
		if want := digest(t, whole, 2); digest(t, restored, 2) != want || digest(t, untrained, 2) == want {
			t.Errorf("%v: day 2 does not follow from day 1's tables alone", sets)
		}
	}
}

// A meddler changes a shard's decisions on their way back.
type meddler struct {
	engine.Shard
	tick   *event.Tick
	meddle func(*event.Tick, []event.Decision)
}

func (m *meddler) Send(ctx context.Context, tick *event.Tick) error {
	m.tick = tick
	return m.Shard.Send(ctx, tick)
}

func (m *meddler) Receive(ctx context.Context, decisions []event.Decision) error {
	defer m.meddle(m.tick, decisions)
	return m.Shard.Receive(ctx, decisions)
}

func TestAShardHearsOnlyOfItsOwnTurns(t *testing.T) {
	turns := int64(0)
	e := sharded(setup(), 3, func(s engine.Shard) engine.Shard {
		return &meddler{Shard: s, meddle: func(tick *event.Tick, _ []event.Decision) {
			if len(tick.Turns) == 0 {
				t.Error("a tick with no turns was sent")
			}
			for _, turn := range tick.Turns {
				if turns++; !s.Drivers().Has(turn.Driver) {
					t.Errorf("shard %v got a turn of driver %d", s.Drivers(), turn.Driver)
				}
			}
		}}
	})
	if report := must(e.Day(t.Context(), 1)); report.Totals.Transitions+50 != turns {
		t.Errorf("%d turns were sent, for %d transitions and 50 ends of shifts", turns, report.Totals.Transitions)
	}
}

func TestAnIllegalDecisionStopsTheDay(t *testing.T) {
	e := sharded(setup(), 2, func(s engine.Shard) engine.Shard {
		return &meddler{Shard: s, meddle: func(_ *event.Tick, d []event.Decision) {
			d[0].Action = event.Action{Verb: event.Take, Offer: 6}
		}}
	})
	_, err := e.Day(t.Context(), 1)
	if !errors.As(err, new(*market.IllegalError)) || !strings.Contains(err.Error(), "day 1: driver") {
		t.Errorf("got %v", err)
	}
}
