package engine

import (
	"context"

	"ridesim/drivers"
	"ridesim/event"
)

// Direct returns an engine that calls its drivers with no messages between, and
// those drivers. It is for rollouts that keep no log; their events are the same.
func Direct(s Setup) (*Engine, *drivers.Fleet, error) {
	fleet, err := drivers.NewFleet(s.World.City.Map, s.Plan, s.Plan.Everyone())
	if err != nil {
		return nil, nil, err
	}
	e, err := New(s, []Shard{Local(fleet)})
	return e, fleet, err
}

// Local returns the shard that is a fleet in this goroutine.
func Local(fleet *drivers.Fleet) Shard { return &local{fleet: fleet} }

type local struct {
	fleet *drivers.Fleet
	tick  *event.Tick
}

func (l *local) Drivers() drivers.Range { return l.fleet.Range }

func (l *local) Load(_ context.Context, tables []byte) error { return l.fleet.LoadTables(tables) }

func (l *local) Send(_ context.Context, tick *event.Tick) error {
	l.tick = tick
	return nil
}

func (l *local) Receive(_ context.Context, decisions []event.Decision) error {
	return l.fleet.Answer(l.tick, decisions)
}
