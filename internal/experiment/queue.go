package experiment

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/rs/zerolog"

	"ridesim/internal/bus"
)

// A Queue runs jobs on the workers of a NATS server.
type Queue struct {
	Bus *bus.Bus
	// Name is that on the workers' cards.
	Name string
}

// Run implements [Runner].
func (q Queue) Run(ctx context.Context, b Batch) error {
	return q.Bus.Dispatch(ctx, q.Name, bus.Jobs{
		Len: b.Len,
		Make: func(i int) ([]byte, error) {
			job, err := b.Job(i)
			if err != nil {
				return nil, err
			}
			return json.Marshal(job)
		},
		Done: func(i int, data []byte) error {
			var r Result
			if err := json.Unmarshal(data, &r); err != nil {
				return fmt.Errorf("a worker's result is malformed: %w", err)
			}
			return b.Done(i, r)
		},
	})
}

// Labour returns the worker's end of a [Queue], within the runner's bound on memory.
func (l Local) Labour() bus.Labour {
	memory := l.budget()
	return func(ctx context.Context, data []byte) (_ []byte, err error) {
		var job Job
		if err := json.Unmarshal(data, &job); err != nil {
			return nil, fmt.Errorf("a job is malformed: %w", err)
		}
		release, err := memory.reserve(ctx, job)
		if err != nil {
			return nil, err
		}
		defer release()
		defer func() { // a worker outlives one study's faulty policy
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%s panicked on a worker: %v; run it without --nats to see where", job.Name, cause)
			}
		}()
		zerolog.Ctx(ctx).Info().Str("job", job.Name).Msg("running a replicate")
		result, err := Run(ctx, job)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}
