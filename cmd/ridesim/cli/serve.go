package cli

import (
	"context"
	"fmt"
	"net"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"ridesim/internal/web"
	"ridesim/replay"
)

func (a *app) serveCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use: "serve LOG", GroupID: debugGroup, Args: takes("LOG"),
		Short: "Show a run in a browser: its curves, its city and the debugger",
		Example: `  ridesim serve run-1.ridelog
  ridesim serve run-1.ridelog --listen 127.0.0.1:0`,
		RunE: withLog(func(cmd *cobra.Command, log *replay.Log, path string) error {
			server, err := listen(cmd.Context(), address)
			if err != nil {
				return err
			}
			defer server.Close()
			server.Show(cmd.Context(), log, path, false)
			err = a.print(map[string]string{"url": server.URL()}, func() error {
				a.say("Serving %s at %s (Ctrl-C stops it)", path, server.URL())
				return nil
			})
			if err == nil {
				<-cmd.Context().Done()
			}
			return err
		}),
	}
	addListenFlag(cmd, &address)
	return cmd
}

func addListenFlag(cmd *cobra.Command, address *string) {
	cmd.Flags().StringVar(address, "listen", "127.0.0.1:8080", "the `address` to serve the pages on; port 0 picks a free one")
}

func listen(ctx context.Context, address string) (*web.Server, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, usagef("--listen is %q, and must be a host and a port, such as 127.0.0.1:8080", address)
	}
	server, err := web.Listen(address)
	if err != nil {
		return nil, fmt.Errorf("%w; --listen 127.0.0.1:0 picks a free port", err)
	}
	if server.Exposed() {
		zerolog.Ctx(ctx).Warn().Str("listen", address).Msg("anyone who can reach this address can read the log: there is no password")
	}
	return server, nil
}
