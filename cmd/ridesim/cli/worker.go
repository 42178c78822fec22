package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"ridesim/internal/worker"
)

func (a *app) workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "worker", GroupID: simulateGroup,
		Short: "Host drivers for runs on a NATS server, until interrupted",
		Example: `  ridesim worker --nats nats://10.0.0.5:4222
  ridesim run --nats nats://10.0.0.5:4222 --workers 2`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 { // it is not repeated, for it may be a URL with a password
				return errors.New("worker takes no argument; name the server with --nats URL")
			}
			return nil
		},
	}
	server := addNATSFlags(cmd, "to work for (default $NATS_URL)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		b, err := server.connect(cmd.Context())
		if err != nil {
			return err
		}
		defer b.Close()
		return worker.Host(cmd.Context(), b)
	}
	return cmd
}
