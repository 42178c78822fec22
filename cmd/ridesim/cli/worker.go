package cli

import (
	"errors"
	"runtime"

	"github.com/spf13/cobra"

	"ridesim/internal/experiment"
	"ridesim/internal/worker"
)

func (a *app) workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "worker", GroupID: simulateGroup,
		Short: "Host drivers and run replicates for others on a NATS server",
		Example: `  ridesim worker --nats nats://10.0.0.5:4222
  ridesim run --nats nats://10.0.0.5:4222 --workers 2
  ridesim compare q --nats nats://10.0.0.5:4222`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 { // it is not repeated, for it may be a URL with a password
				return errors.New("worker takes no argument; name the server with --nats URL")
			}
			return nil
		},
	}
	server := addNATSFlags(cmd, "to work for (default $NATS_URL)")
	jobs := cmd.Flags().Int("jobs", runtime.GOMAXPROCS(0), "the `number` of replicates to run at a time")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *jobs < 1 || *jobs > maxShards {
			return usagef("--jobs is %d, and must be from 1 to %d", *jobs, maxShards)
		}
		b, err := server.connect(cmd.Context())
		if err != nil {
			return err
		}
		defer b.Close()
		return worker.Serve(cmd.Context(), b, *jobs, experiment.Local{}.Labour(), fittingCores())
	}
	return cmd
}
