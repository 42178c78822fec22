// Package runner joins a scenario, the engine, the bus and the journal into a
// run that leaves a log, and finishes or checks a run from its log.
package runner

import (
	"cmp"
	"context"

	"github.com/rs/zerolog"

	"ridesim/drivers"
	"ridesim/internal/bus"
	"ridesim/internal/engine"
	"ridesim/internal/journal"
	"ridesim/internal/protocol"
	"ridesim/internal/scenario"
	"ridesim/replay"
)

// A Run is a scenario with its open log.
type Run struct {
	Scenario *scenario.Scenario
	// Log can be read while the run goes on.
	Log     *replay.Log
	journal *journal.Log
}

// Options say how a run is carried out. None of them changes its events.
type Options struct {
	// Shards is how many shards the drivers are split into; 0 picks by the fleet's size.
	Shards int
	// Form is how messages to built-in policies are spelled.
	Form protocol.Form
	// Agents start the outside agents that the scenario names. The run closes each link.
	Agents map[string]func(context.Context) (protocol.Link, error)
	// OnDay, if set, is called with the summary so far: once at the start, then after each day.
	OnDay func(*replay.Summary)
}

// Create starts a log at a path where no file is. The run starts from the tables given, if any.
func Create(path string, s *scenario.Scenario, tables []byte) (*Run, error) {
	header, err := s.Header(tables)
	if err != nil {
		return nil, err
	}
	j, err := journal.Create(path, header)
	if err != nil {
		return nil, err
	}
	return open(j, s)
}

// Resume opens the log of an interrupted run.
func Resume(path string) (*Run, error) {
	j, err := journal.Resume(path)
	if err != nil {
		return nil, err
	}
	return open(j, nil)
}

func open(j *journal.Log, s *scenario.Scenario) (*Run, error) {
	log, err := replay.From(j)
	if err == nil && s == nil {
		s, err = scenario.FromHeader(j.Header())
	}
	if err != nil {
		return nil, cmp.Or(err, j.Close())
	}
	return &Run{Scenario: s, Log: log, journal: j}, nil
}

// Close makes every finished day durable, and releases the log.
func (r *Run) Close() error { return r.journal.Close() }

// Size returns the log's length in bytes.
func (r *Run) Size() int64 { return r.journal.Size() }

// Finish runs the days that the log lacks. A new run and a resumed one are the
// same thing: fold the log to the last dawn, hand out the tables, and go on.
func (r *Run) Finish(ctx context.Context, o Options) (*replay.Summary, error) {
	fold, err := r.Log.Fold(r.Log.Whole())
	if err != nil {
		return nil, err
	}
	if err := fold.Through(ctx, r.Log.Days()); err != nil {
		return nil, err
	}
	summary := fold.Summary
	b, err := bus.Embed()
	if err != nil {
		return nil, err
	}
	defer b.Close()
	c := &crew{Options: o, bus: b}
	defer func() { _ = c.dismiss() }() // the run's own error says more
	e, err := r.start(ctx, c, fold.Fleet)
	if err != nil {
		return nil, err
	}
	for o.report(&summary); len(summary.Curve) < r.Scenario.Days; o.report(&summary) {
		day, err := e.Day(ctx, len(summary.Curve)+1)
		if err != nil {
			return nil, err
		}
		blocks := day.Blocks()
		summary.Add(&day.Day, day.Totals, summary.Digest.Extend(day.Number, blocks))
		summary.Split(r.Scenario.Plan, day.Work)
		if err := r.journal.Append(day.Number, blocks, summary.Digest); err != nil {
			return nil, err
		}
		zerolog.Ctx(ctx).Debug().Int("day", day.Number).Int("requests", len(day.Requests)).
			Float64("net_per_hour", day.Totals.NetPerHour()).Msg("day done")
	}
	summary.Complete = true
	return &summary, cmp.Or(r.journal.Finish(), c.dismiss())
}

func (o Options) report(s *replay.Summary) {
	if o.OnDay != nil {
		o.OnDay(s)
	}
}

// start returns an engine whose drivers are a crew, with the tables of a fleet.
func (r *Run) start(ctx context.Context, c *crew, tables *drivers.Fleet) (*engine.Engine, error) {
	shards, err := c.hire(ctx, protocol.Brief{Map: r.Log.Map, Plan: r.Scenario.Plan})
	if err != nil {
		return nil, err
	}
	e, err := engine.New(r.Scenario.Setup(), shards)
	if err != nil {
		return nil, err
	}
	return e, e.Restore(ctx, tables)
}
