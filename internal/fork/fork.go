// Package fork asks what would have happened had a driver chosen otherwise. It
// simulates a logged day again up to one decision, changes that, and lets
// everyone react: once with the day's own riders, and then in fresh futures.
package fork

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/experiment"
	"ridesim/internal/scenario"
	"ridesim/learner"
	"ridesim/replay"
)

// A Request names a decision, and what she does instead.
type Request struct {
	Decision replay.DecisionID
	Change
	// Futures is how many pairs of fresh futures to run, from 0 to MaxFutures.
	Futures int
	// OnFuture, if set, is called after each pair, from any goroutine.
	OnFuture func()
}

// MaxFutures bounds a request.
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

// ThatDay is the logged day, with the same riders, weather and draws. It is one anecdote.
type ThatDay struct {
	Driver float64 `json:"driver"`
	Others float64 `json:"others"`
	Fleet  float64 `json:"fleet"`
	// Served is the difference in riders served, and Touched counts the drivers whose steps changed.
	Served  int64 `json:"served"`
	Touched int   `json:"touched"`
	// Logged and Forked are her shift on each side.
	Logged Course `json:"logged"`
	Forked Course `json:"forked"`
}

// A Course is one way that her shift went.
type Course struct {
	// Net, Rides and Hours cover the whole shift.
	Net   float64 `json:"net"`
	Rides int64   `json:"rides"`
	Hours float64 `json:"hours"`
	// Decisions runs from the fork on. On the forked side, its ids are not the log's.
	Decisions []replay.Occasion `json:"decisions"`
}

// Futures sums pairs of futures. Both sides of a pair meet the same fresh riders, in the day's own weather.
type Futures struct {
	Count  int    `json:"count"`
	Driver Spread `json:"driver"`
	Others Spread `json:"others"`
	Fleet  Spread `json:"fleet"`
}

// A Spread is one difference over all pairs.
type Spread struct {
	experiment.Interval
	// WinRate and LossRate are the shares of pairs in which the change paid more, and less.
	WinRate     float64   `json:"win_rate"`
	LossRate    float64   `json:"loss_rate"`
	Differences []float64 `json:"differences"`
}

var errDeparted = errors.New("simulated again, the day does not come out as logged, so a fork of it would mean nothing; " +
	"'ridesim verify' checks the log against this program")

// Run forks a decision. Its result does not depend on the number of cores. A
// fault in the request is a [replay.QueryError].
func Run(ctx context.Context, log *replay.Log, req Request) (*Result, error) {
	if req.Futures < 0 || req.Futures > MaxFutures {
		return nil, replay.Queryf("futures is %d, and must be from 0 to %d", req.Futures, MaxFutures)
	}
	step, err := log.Step(req.Decision)
	if err != nil {
		return nil, err
	}
	action, err := req.action(ctx, log, req.Decision, step)
	if err != nil {
		return nil, err
	}
	j, day, err := reach(ctx, log, req.Decision.Day, step)
	if err != nil {
		return nil, err
	}
	lenders, err := j.lenders(req.Futures)
	if err != nil {
		return nil, err
	}
	r := &Result{Instead: replay.Describe(log.Map, &step.Turn, action)}
	if err := r.forkThatDay(ctx, log, j, day, req.Decision.N, action); err != nil || req.Futures == 0 {
		return r, err
	}
	r.Futures, err = j.futures(ctx, lenders, action, req)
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

// forkThatDay runs both sides with the day's own draws, and holds the unchanged side to the log.
func (r *Result) forkThatDay(ctx context.Context, log *replay.Log, j *junction, day *event.Day, n int, action event.Action) error {
	logged := j.sameDay(j.fleet)
	if err := j.follow(ctx, logged, j.logged.Action, nil); err != nil {
		return err
	}
	if logged.departures(day.Tapes) > 0 || !slices.Equal(logged.market.Requests(), day.Requests) {
		return errDeparted
	}
	forked := j.sameDay(j.fleet)
	if err := j.follow(ctx, forked, action, func(v *drivers.View, option int) { r.Predicted = predict(v, option, j.logged.Action) }); err != nil {
		return err
	}
	t := &r.ThatDay
	t.Driver, t.Others, t.Fleet = gains(logged, forked)
	t.Served = event.Count(forked.market.Requests()).ByFate[event.Served] - event.Count(day.Requests).ByFate[event.Served]
	t.Touched = forked.departures(day.Tapes)
	r.Diverged = t.Touched > 0
	for side, b := range map[*Course]*branch{&t.Logged: logged, &t.Forked: forked} {
		var shift event.Shift
		if err := shift.Decode(b.tapes[b.driver], b.driver, log.Map.Zones()); err != nil {
			return err
		}
		*side = Course{b.hers.Net(), b.hers.Rides, b.hers.Hours(), replay.Occasions(log.Map, day.Number, &shift)[n-1:]}
	}
	r.Decision = t.Logged.Decisions[0]
	if action != j.logged.Action {
		t.Forked.Decisions[0].Why = "forced"
	}
	return nil
}

func predict(v *drivers.View, option int, logged event.Action) *float64 {
	menu, taken := v.Menu(), slices.IndexFunc(v.Options, func(o drivers.Option) bool { return o.Action == logged })
	if menu == nil || taken < 0 || menu.Options[option] == (learner.Estimate{}) {
		return nil
	}
	gain := menu.Values[option] - menu.Values[taken]
	return &gain
}

// gains subtracts in hundredths, so that no change gives exactly 0.
func gains(logged, forked *branch) (driver, others, fleet float64) {
	less := func(a, b event.Work) event.Work {
		return event.Work{Fare: a.Fare - b.Fare, Fee: a.Fee - b.Fee, Cost: a.Cost - b.Cost}
	}
	hers, theirs := less(forked.hers, logged.hers), less(forked.others, logged.others)
	both := hers
	both.Add(theirs)
	return hers.Net(), theirs.Net(), both.Net()
}

// spareTableBytes bounds the memory spent on copies of the tables, to keep more cores busy.
const spareTableBytes = 2e9

// lenders returns a fleet at the junction for each core that will run futures. Call it before any is borrowed.
func (j *junction) lenders(futures int) ([]*drivers.Fleet, error) {
	size, err := j.fleet.Plan.TableBytes(j.fleet.Map)
	fleets := []*drivers.Fleet{j.fleet}
	for len(fleets) < min(runtime.GOMAXPROCS(0), futures) && int64(len(fleets))*size <= spareTableBytes {
		fleets = append(fleets, j.fleet.Clone())
	}
	return fleets, err
}

func (j *junction) futures(ctx context.Context, lenders []*drivers.Fleet, action event.Action, req Request) (*Futures, error) {
	n := req.Futures
	driver, others, fleet := make([]float64, n), make([]float64, n), make([]float64, n)
	var begun atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for _, lender := range lenders {
		group.Go(func() error {
			for i := int(begun.Add(1)) - 1; i < n; i = int(begun.Add(1)) - 1 {
				var sides [2]*branch
				for side, a := range [...]event.Action{j.logged.Action, action} {
					sides[side] = j.future(lender, i)
					if err := j.follow(ctx, sides[side], a, nil); err != nil {
						return err
					}
				}
				driver[i], others[i], fleet[i] = gains(sides[0], sides[1])
				if req.OnFuture != nil {
					req.OnFuture()
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return &Futures{n, spread(driver), spread(others), spread(fleet)}, nil
}

func spread(differences []float64) Spread {
	var wins, losses float64
	for _, d := range differences {
		if d > 0 {
			wins++
		} else if d < 0 {
			losses++
		}
	}
	n := float64(len(differences))
	return Spread{experiment.Estimate(differences), wins / n, losses / n, differences}
}
