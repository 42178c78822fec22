package experiment

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// A Batch is jobs numbered from 0. They are made on demand, so that a long
// study holds only those under way.
type Batch struct {
	Len int
	// Job makes a job. Calls do not overlap.
	Job func(i int) (Job, error)
	// Done takes each job's result once, in any order. Calls do not overlap.
	Done func(i int, r Result) error
}

// A Runner carries out a batch, and stops at the first error.
type Runner interface {
	Run(ctx context.Context, b Batch) error
}

// A Local runner runs jobs in this process. The zero Local uses every core.
type Local struct {
	Cores int
	// Bytes bounds the memory of the jobs under way, 2 GB if 0. A larger job runs alone.
	Bytes int64
}

// Run implements [Runner].
func (l Local) Run(ctx context.Context, b Batch) error {
	memory := l.budget()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(l.Cores, runtime.GOMAXPROCS(0)))
	var delivering sync.Mutex
	for i := range b.Len {
		job, err := b.Job(i)
		var release func()
		if err == nil {
			release, err = memory.reserve(ctx, job)
		}
		if err != nil {
			return cmp.Or(group.Wait(), err)
		}
		group.Go(func() error {
			defer release()
			result, err := Run(ctx, job)
			if err != nil {
				return err
			}
			delivering.Lock()
			defer delivering.Unlock()
			return b.Done(i, result)
		})
	}
	return group.Wait()
}

// A budget is the memory that jobs under way share.
type budget struct {
	*semaphore.Weighted
	bytes int64
}

func (l Local) budget() budget {
	bytes := cmp.Or(l.Bytes, 2e9)
	return budget{semaphore.NewWeighted(bytes), bytes}
}

// reserve waits until there is room for a job.
func (b budget) reserve(ctx context.Context, job Job) (release func(), err error) {
	bytes := min(max(job.Bytes, 0), b.bytes)
	return func() { b.Release(bytes) }, b.Acquire(ctx, bytes)
}
