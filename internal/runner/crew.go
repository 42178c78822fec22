package runner

import (
	"cmp"
	"context"
	"errors"

	"ridesim/drivers"
	"ridesim/internal/bus"
	"ridesim/internal/engine"
	"ridesim/internal/protocol"
	"ridesim/internal/worker"
)

// driversPerShard sets the default number of shards. Each costs a round trip a
// tick, which only a large shard earns back.
const driversPerShard = 25_000

func (o Options) shards(drivers, workers int) int {
	return cmp.Or(o.Shards, max(workers, 1+(drivers-1)/driversPerShard))
}

// ShardsHere counts the shards of a fleet that this process would host.
func (o Options) ShardsHere(drivers int) int {
	if o.Workers > 0 {
		return 0
	}
	return o.shards(drivers, 0)
}

// A crew is the links to all who drive in one run.
type crew struct {
	Options
	run          *bus.Run
	leastWorkers int
	workers      []bus.Card // in the order of their next shards
	links        []protocol.Link
}

// hire returns a briefed shard for each part of the fleet.
func (c *crew) hire(ctx context.Context, whole protocol.Brief) (shards []engine.Shard, err error) {
	if c.Workers > 0 {
		need := worker.Need{Least: c.leastWorkers, Most: c.Workers, Policies: whole.Plan.Policies()}
		if c.workers, err = worker.Find(ctx, c.Bus, need); err != nil {
			return nil, err
		}
	}
	for _, part := range partition(whole.Plan, c.shards(whole.Plan.Drivers(), len(c.workers))) {
		shard, err := c.brief(ctx, protocol.Brief{Map: whole.Map, Plan: whole.Plan, Drivers: part})
		if err != nil {
			return nil, err
		}
		shards = append(shards, shard)
	}
	return shards, nil
}

// brief returns the shard of a brief's drivers, on a link of its own.
func (c *crew) brief(ctx context.Context, b protocol.Brief) (engine.Shard, error) {
	link, err := c.link(ctx, b.Agent())
	if err != nil {
		return nil, err
	}
	c.links = append(c.links, link)
	return protocol.Remote(ctx, link, c.Form, b)
}

// link is where the next shard comes from. The agent is "" for built-in policies.
func (c *crew) link(ctx context.Context, agent string) (protocol.Link, error) {
	switch {
	case agent != "" && c.Bus != nil && !c.Agents.Has(agent):
		return c.run.Agent(agent)
	case agent != "":
		return c.Agents.Start(ctx, agent)
	case len(c.workers) > 0:
		c.workers = append(c.workers[1:], c.workers[0])
		return c.run.Worker(c.workers[len(c.workers)-1])
	}
	return c.run.Local(new(protocol.Host).Answer)
}

// dismiss closes every link.
func (c *crew) dismiss() (err error) {
	for _, link := range c.links {
		err = errors.Join(err, link.Close())
	}
	c.links = nil
	return err
}

// partition cuts a fleet into the ranges of its shards. Each outside agent's
// group is one, and each stretch of drivers between them is cut into n.
func partition(plan drivers.Plan, n int) (parts []drivers.Range) {
	var builtIn drivers.Range
	for i, g := range plan.Groups {
		if members := plan.Members(i); g.Agent() == "" {
			builtIn.End = members.End
		} else {
			parts = append(append(parts, engine.Split(builtIn, n)...), members)
			builtIn = drivers.Range{First: members.End, End: members.End}
		}
	}
	return append(parts, engine.Split(builtIn, n)...)
}
