// Package fork asks what would have happened had a driver chosen otherwise. It
// simulates a logged day again up to one decision, changes that, and lets
// everyone react: once with the day's own riders, and then in fresh futures.
package fork

import (
	"context"
	"errors"

	"ridesim/event"
	"ridesim/internal/scenario"
	"ridesim/replay"
)

// A Query names a decision, and what she does instead.
type Query struct {
	Decision replay.DecisionID
	Change
	// Futures is how many pairs of fresh futures to run, from 0 to MaxFutures.
	Futures int
	// OnFuture, if set, is called after each pair, from any goroutine.
	OnFuture func()
}

// MaxFutures bounds a query.
const MaxFutures = 100_000

// A Result holds differences in net earnings to the end of the day: with the change, less without.
type Result struct {
	Decision replay.Occasion `json:"decision"`
	Instead  string          `json:"instead"`
	// Predicted is her table's value of the change less that of what she did, in
	// its own discounted terms. It is nil unless the table values both.
	Predicted *float64 `json:"predicted"`
	// Diverged says whether any step of that day differs from the log's.
	Diverged bool    `json:"diverged"`
	ThatDay  ThatDay `json:"that_day"`
	// Futures is nil if none were asked for.
	Futures *Futures `json:"futures"`
}

var errDeparted = errors.New("simulated again, the day does not come out as logged, so a fork of it would mean nothing; " +
	"'ridesim verify' checks the log against this program")

// Run forks a decision. Its result does not depend on the number of cores. A
// fault in the query is a [replay.QueryError].
func Run(ctx context.Context, log *replay.Log, q Query) (*Result, error) {
	if q.Futures < 0 || q.Futures > MaxFutures {
		return nil, replay.Queryf("futures is %d, and must be from 0 to %d", q.Futures, MaxFutures)
	}
	step, err := log.Step(q.Decision)
	if err != nil {
		return nil, err
	}
	action, err := q.action(ctx, log, q.Decision, step)
	if err != nil {
		return nil, err
	}
	j, day, err := reach(ctx, log, q.Decision.Day, step)
	if err != nil {
		return nil, err
	}
	lenders, err := j.lenders(q.Futures)
	if err != nil {
		return nil, err
	}
	r := &Result{Instead: replay.Describe(log.Map, &step.Turn, action)}
	if err := r.forkThatDay(ctx, log, j, day, q.Decision.N, action); err != nil || q.Futures == 0 {
		return r, err
	}
	r.Futures, err = j.futures(ctx, lenders, action, q)
	return r, err
}

// reach rebuilds every table at a day's dawn, and simulates the day up to a step. It returns the logged day too.
func reach(ctx context.Context, log *replay.Log, number int, step *event.Step) (*junction, *event.Day, error) {
	if err := log.Plan.CheckCode(); err != nil {
		return nil, nil, err
	}
	s, err := scenario.FromHeader(log.Header())
	if err != nil {
		return nil, nil, err
	}
	fold, err := log.Fold(replay.Part{Drivers: log.Plan.Everyone()})
	if err != nil {
		return nil, nil, err
	}
	if err := fold.Through(ctx, number-1); err != nil {
		return nil, nil, err
	}
	day, err := log.Day(number, log.Whole())
	if err != nil {
		return nil, nil, err
	}
	j, err := hold(ctx, dawn(s.Setup().World, fold.Fleet, day, step.Driver), step)
	return j, day, err
}
