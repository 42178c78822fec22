package export

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// How an export uses the cores: one goroutine reads batches ahead, while workers share out the tasks of the batch before.

// workers is bounded because each has memory of its own, and one reader cannot feed more.
var workers = min(runtime.GOMAXPROCS(0), 16)

// shareOut begins tasks in order, and waits for them. A worker does one at a time.
func shareOut(tasks int, do func(worker, task int) error) error {
	var group errgroup.Group
	var begun atomic.Int64
	for worker := range workers {
		group.Go(func() error {
			for task := begun.Add(1); task <= int64(tasks); task = begun.Add(1) {
				if err := do(worker, int(task-1)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// batchesInFlight bounds the rows in memory.
const batchesInFlight = 4

// readAhead passes the source's rows to use, in order and in batches, of which only the last is short.
// A batch is valid during its use only.
func readAhead[R any](ctx context.Context, source func(context.Context, func(R) error) error, use func([]R) error) error {
	full, spare := make(chan []R, batchesInFlight), make(chan []R, batchesInFlight)
	for range batchesInFlight - 1 {
		spare <- nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(full)
		var batch []R
		err := source(ctx, func(r R) error {
			if batch = append(batch, r); len(batch) < batchRows {
				return nil
			}
			full <- batch
			select {
			case batch = <-spare:
			case <-ctx.Done():
			}
			return ctx.Err()
		})
		if err == nil {
			full <- batch
		}
		return err
	})
	group.Go(func() error {
		for batch := range full {
			if err := use(batch); err != nil {
				return err
			}
			spare <- batch[:0]
		}
		return nil
	})
	return group.Wait()
}
