package fork

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/experiment"
)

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

func (j *junction) futures(ctx context.Context, lenders []*drivers.Fleet, action event.Action, q Query) (*Futures, error) {
	n := q.Futures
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
				if q.OnFuture != nil {
					q.OnFuture()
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
