// Package runner joins a scenario, the engine, the bus and the journal into a
// run that leaves a log, and finishes or checks a run from its log.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rs/zerolog"

	"ridesim/drivers"
	"ridesim/internal/agent"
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
	// Bus carries the messages; if it is nil, the run embeds a server.
	Bus *bus.Bus
	// Workers is how many of those on Bus host the shards; with 0, this process does.
	Workers int
	// Agents reaches the outside agents that the scenario names. One who is not in it is looked for on Bus.
	Agents agent.Roster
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

// maxLosses bounds the workers lost in a row with no day finished, since the work itself may be what kills them.
const maxLosses = 3

// Finish runs the days that the log lacks. When a worker falls silent it resumes
// from the last dawn with those that are left.
func (r *Run) Finish(ctx context.Context, o Options) (summary *replay.Summary, err error) {
	c := &crew{Options: o, leastWorkers: o.Workers}
	if o.Bus == nil {
		if o.Bus, err = bus.Embed(); err != nil {
			return nil, err
		}
		defer o.Bus.Close()
	}
	c.run = o.Bus.NewRun()
	for losses, days := 0, r.Log.Days(); ; losses++ {
		summary, err = r.resume(ctx, c)
		// An outside agent would live part of the day twice, and only she knows if that is harmless.
		takeOver := errors.Is(err, bus.ErrSilent) && o.Workers > 0 && r.Scenario.Plan.CheckCode() == nil
		if err = cmp.Or(err, c.dismiss()); !takeOver {
			return summary, err
		}
		if err := r.journal.Flush(); err != nil {
			return nil, err
		}
		if r.Log.Days() > days {
			losses, days = 0, r.Log.Days()
		}
		if losses == maxLosses {
			return nil, fmt.Errorf("%w, and %d takeovers fared no better; if the workers are only slow, raise --nats-timeout", err, maxLosses)
		}
		zerolog.Ctx(ctx).Warn().Err(err).Int("from_day", days+1).Msg("lost a worker; handing its drivers to the others")
		c.leastWorkers = 1
	}
}

// A FoldError is a fault in the days already logged, which resuming would only meet again.
type FoldError struct{ error }

// resume is a new run, a resumed one and a takeover alike: fold the log to the
// last dawn, hand out the tables, and go on.
func (r *Run) resume(ctx context.Context, c *crew) (*replay.Summary, error) {
	fold, err := r.Log.Fold(r.Log.Whole())
	if err == nil {
		err = fold.Through(ctx, r.Log.Days())
	}
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), FoldError{err})
	}
	summary := fold.Summary
	e, err := r.start(ctx, c, fold.Fleet)
	if err != nil {
		return nil, err
	}
	for c.report(&summary); len(summary.Curve) < r.Scenario.Days; c.report(&summary) {
		day, err := e.Day(ctx, len(summary.Curve)+1)
		if err != nil {
			return nil, err
		}
		link, err := r.journal.Append(day.Number, summary.Digest, day.Blocks())
		if err != nil {
			return nil, err
		}
		summary.Add(&day.Day, day.Totals, link)
		summary.Split(r.Scenario.Plan, day.Work)
		zerolog.Ctx(ctx).Debug().Int("day", day.Number).Int("requests", len(day.Requests)).
			Float64("net_per_hour", day.Totals.NetPerHour()).Msg("day done")
	}
	summary.Complete = true
	return &summary, r.journal.Finish()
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
