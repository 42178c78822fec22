package engine

import (
	"context"

	"ridesim/drivers"
	"ridesim/event"
)

// driversPerLoad bounds the tables that travel together.
const driversPerLoad = 64

// Restore gives the shards the tables of a whole fleet, between days. A day is
// an episode and only tables outlive it, so this is all that resuming takes.
func (e *Engine) Restore(ctx context.Context, from *drivers.Fleet) error {
	for _, pool := range from.Pools() {
		if err := e.pools.LoadTables(from.AppendTables(nil, pool)); err != nil {
			return err
		}
	}
	for _, l := range e.lanes {
		for _, part := range Split(l.Drivers(), (l.Drivers().Len()+driversPerLoad-1)/driversPerLoad) {
			if tables := from.AppendTables(nil, part); len(tables) > 0 {
				if err := l.Load(ctx, tables); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// teachPools lets each shared table learn from the day's shifts in order of
// driver, as replay will, and sends it to its drivers for the next day.
func (e *Engine) teachPools(ctx context.Context) error {
	day := &e.report.Day
	e.pools.Dawn(day.Number, day.Date, day.Heat)
	var shift event.Shift
	for _, pool := range e.pools.Pools() {
		for id := pool.First; id < pool.End; id++ {
			if err := shift.Decode(day.Tapes[id], id, e.pools.Map.Zones()); err != nil {
				return err
			}
			table, err := e.pools.Relive(&shift)
			if err != nil {
				return err
			}
			day.Tapes[id].SetTable(table)
		}
		for _, l := range e.lanes {
			if l.Drivers().Within(pool).Len() > 0 {
				if err := l.Load(ctx, e.pools.AppendTables(nil, pool)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
