package runner

import (
	"context"

	"ridesim/drivers"
	"ridesim/internal/agent"
	"ridesim/internal/engine"
	"ridesim/internal/protocol"
	"ridesim/internal/scenario"
)

// Direct calls body with an engine that keeps no log and uses no bus, whose
// events are those of a run from the same tables. Its agents are gone on return.
func Direct(ctx context.Context, s *scenario.Scenario, tables []byte, agents agent.Roster, body func(*engine.Engine) error) error {
	whole, err := drivers.NewFleet(s.Model.Map, s.Plan, s.Plan.Everyone())
	if err != nil {
		return err
	}
	if err := whole.LoadTables(tables); err != nil {
		return err
	}
	c := &crew{Options: Options{Agents: agents}}
	defer c.dismiss() //nolint:errcheck // every decision is in by then
	var shards []engine.Shard
	for _, part := range partition(s.Plan, 1) {
		shard, err := c.direct(ctx, whole, part)
		if err != nil {
			return err
		}
		shards = append(shards, shard)
	}
	e, err := engine.New(s.Setup(), shards)
	if err != nil {
		return err
	}
	if err := e.Restore(ctx, whole); err != nil {
		return err
	}
	return body(e)
}

func (c *crew) direct(ctx context.Context, whole *drivers.Fleet, part drivers.Range) (engine.Shard, error) {
	if brief := (protocol.Brief{Map: whole.Map, Plan: whole.Plan, Drivers: part}); brief.Agent() != "" {
		return c.brief(ctx, brief)
	}
	if part == whole.Range {
		return engine.Local(whole), nil
	}
	fleet, err := drivers.NewFleet(whole.Map, whole.Plan, part)
	return engine.Local(fleet), err
}
