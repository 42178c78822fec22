package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"ridesim/internal/bus"
	"ridesim/internal/experiment"
	"ridesim/internal/protocol"
	"ridesim/internal/runner"
	"ridesim/internal/worker"
)

// workerFlags are the flags of a command that can hand its work to workers.
type workerFlags struct {
	*natsFlags
	workers string
}

// wanted reports whether the flags ask for a server. NATS_URL alone does not: it may be set for other programs.
func (f *workerFlags) wanted() bool {
	return f.access.URL != "" || f.listen != "" || f.workers != "" && f.workers != "0"
}

// hire connects, and returns the workers that the flags ask for, or that the need does if it is greater.
func (f *workerFlags) hire(ctx context.Context, need worker.Need) (b *bus.Bus, workers []bus.Card, err error) {
	switch n, err := strconv.Atoi(cmp.Or(f.workers, "0")); {
	case f.workers == "all" && f.listen != "":
		return nil, nil, usagef("with --nats-listen, --workers takes the number to wait for, since they are yet to start")
	case f.workers == "all":
		need.Least, need.Most = 1, maxShards
	case err != nil || n < 0 || n > maxShards:
		return nil, nil, usagef("--workers is %q, and must be all or a number from 0 to %d", f.workers, maxShards)
	default:
		need.Least = max(need.Least, n)
		need.Most = need.Least
	}
	if b, err = f.connect(ctx); err != nil {
		return nil, nil, err
	}
	if f.listen != "" {
		need.Wait = b.Grace
		zerolog.Ctx(ctx).Info().Str("url", "nats://"+b.String()).Int("workers", need.Least).Stringer("limit", b.Grace).
			Msg("the NATS server is open, without TLS; waiting for any workers and agents")
	}
	if need.Least > 0 {
		if workers, err = worker.Find(ctx, b, need); err != nil {
			b.Close()
		}
	}
	return b, workers, err
}

// queueFlags say where a study's replicates run.
type queueFlags struct{ workerFlags }

func addQueueFlags(cmd *cobra.Command) *queueFlags {
	f := &queueFlags{workerFlags{natsFlags: addNATSFlags(cmd, "whose workers run the replicates")}}
	cmd.Flags().StringVar(&f.workers, "workers", "", "wait for this `number` of workers, on --nats or $NATS_URL; all that are there take part")
	return f
}

// Run implements [experiment.Runner].
func (f *queueFlags) Run(ctx context.Context, batch experiment.Batch) error {
	b, workers, err := f.hire(ctx, worker.Need{Least: 1, Policies: worker.Policies()})
	if err != nil {
		return err
	}
	defer b.Close()
	return experiment.Queue{Bus: b, Name: workers[0].Queue}.Run(ctx, batch)
}

// clusterFlags say where a run's drivers are, and how it speaks to them.
type clusterFlags struct {
	workerFlags
	messages string
}

func addClusterFlags(cmd *cobra.Command) *clusterFlags {
	f := &clusterFlags{workerFlags: workerFlags{natsFlags: addNATSFlags(cmd, "to use instead of the embedded one")}}
	cmd.Flags().StringVar(&f.listen, "nats-listen", "", "open the embedded NATS server at this `address`, such as 127.0.0.1:4222, to workers and watchers")
	cmd.Flags().StringVar(&f.workers, "workers", "", "the `number` of workers, on --nats-listen, --nats or $NATS_URL, that host the drivers, or all (default none: this process does)")
	cmd.Flags().StringVar(&f.messages, "messages", "binary", "the `form` of the messages: binary, or json, which is readable and slow")
	complete(cmd, "messages", oneOf("binary", "json"))
	return f
}

// join puts the flags into a run's options. The caller closes any bus that it leaves there.
func (f *clusterFlags) join(ctx context.Context, o *runner.Options) error {
	form, known := map[string]protocol.Form{"binary": protocol.Binary, "json": protocol.JSON}[f.messages]
	if !known {
		return usagef("--messages is %q, and must be binary or json", f.messages)
	}
	if o.Form = form; !f.wanted() {
		return nil
	}
	b, workers, err := f.hire(ctx, worker.Need{})
	if err == nil {
		o.Bus, o.Workers = b, len(workers)
	}
	return err
}

// withoutCluster returns a command line less the flags that say where it ran. They
// change no result, and may hold a password.
func withoutCluster(args []string) (kept []string) {
	for i := 0; i < len(args); i++ {
		name, _, joined := strings.Cut(args[i], "=")
		if !strings.HasPrefix(name, "--nats") && name != "--workers" {
			kept = append(kept, args[i])
		} else if !joined {
			i++
		}
	}
	return kept
}
