// Package experiment answers questions that take many runs: which policy or
// scenario pays more, what happens as a policy spreads, and how figures move
// over a grid of settings.
//
// Each study is cut into self-contained [Job] values, which a [Runner] carries
// out in any order and anywhere. The sample is always the replicate: one whole
// fleet in a world of its own. Drivers take rides from each other, so they are
// never samples.
package experiment

import (
	"context"
	"fmt"
	"slices"

	"ridesim/event"
	"ridesim/internal/agent"
	"ridesim/internal/engine"
	"ridesim/internal/runner"
	"ridesim/internal/scenario"
)

// A Job is one replicate: a scenario whose last days are the test. It refers to
// no file, and travels as JSON.
type Job struct {
	// Name says which replicate this is, in errors.
	Name string `json:"name"`
	// Header is that of the same run's log, less the map where that follows from the city.
	Header   event.Header `json:"header"`
	TestDays int          `json:"test_days"`
	// Checkpoints are numbers of training days, in rising order, after which the test is also taken.
	Checkpoints []int `json:"checkpoints,omitempty"`
	// Probes are training days that are also run frozen, to see what exploring costs.
	Probes []int `json:"probes,omitempty"`
	// Cuts are numbers of drivers: the fleet's earnings are also split after each.
	Cuts []int `json:"cuts,omitempty"`
	// Bytes is roughly the memory that the job needs.
	Bytes int64 `json:"bytes"`
	// Agents does not travel, so no job can have a worker start a program.
	Agents agent.Roster `json:"-"`
}

// A Result follows from its job alone, and survives JSON bit for bit.
type Result struct {
	// Digest is that of 'ridesim run' on the job's scenario.
	Digest event.Digest `json:"digest"`
	// Figures are those of the test days.
	Figures Figures      `json:"figures"`
	Funnel  event.Stages `json:"funnel"`
	// Curve is the test's net earnings per hour at each checkpoint.
	Curve []float64 `json:"curve,omitempty"`
	// ExploringCost is how much more an hour of the probed days paid when frozen.
	ExploringCost float64 `json:"exploring_cost"`
	// Splits has one entry for each cut.
	Splits []Split `json:"splits,omitempty"`
}

// A Split is the net earnings per hour of the drivers before a cut, and of the rest.
type Split struct {
	First float64 `json:"first"`
	Rest  float64 `json:"rest"`
}

// Run carries out a job on one core.
func Run(ctx context.Context, job Job) (Result, error) {
	result, err := run(ctx, job)
	if err != nil {
		err = fmt.Errorf("%s: %w", job.Name, err)
	}
	return result, err
}

func run(ctx context.Context, job Job) (Result, error) {
	s, err := scenario.FromHeader(job.Header)
	if err != nil {
		return Result{}, err
	}
	if job.TestDays < 1 || job.TestDays > s.Days || slices.ContainsFunc(job.Cuts, func(cut int) bool { return cut < 0 || cut > s.Drivers }) {
		return Result{}, fmt.Errorf("the job's test does not fit its %d days and %d drivers", s.Days, s.Drivers)
	}
	r := replicate{Job: job, trainDays: s.Days - job.TestDays}
	err = runner.Direct(ctx, s, job.Header.Tables, job.Agents, func(e *engine.Engine) error {
		r.engine = e
		return r.measure(ctx)
	})
	return r.result, err
}
