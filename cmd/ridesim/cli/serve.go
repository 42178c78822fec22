package cli

import (
	"context"
	"fmt"
	"net"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"ridesim/internal/runner"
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

// liveFlags serve a run while it goes on. Without --serve, their methods do nothing.
type liveFlags struct {
	on      bool
	address string
	server  *web.Server
}

func (f *liveFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.on, "serve", false, "show the run in a browser while it goes on, and then until Ctrl-C")
	addListenFlag(cmd, &f.address)
}

func (f *liveFlags) listen(cmd *cobra.Command) (err error) {
	if f.on {
		f.server, err = listen(cmd.Context(), f.address)
	} else if cmd.Flag("listen").Changed {
		err = usagef("--listen needs --serve")
	}
	return err
}

func (f *liveFlags) show(ctx context.Context, run *runner.Run, path string) {
	if f.on {
		f.server.Show(ctx, run.Log, path, true)
		zerolog.Ctx(ctx).Info().Str("url", f.server.URL()).Msg("serving the run")
	}
}

// linger serves a finished run until it is interrupted. It gives up the
// writer's lock first, so that other commands can read the log meanwhile.
func (f *liveFlags) linger(ctx context.Context, run *runner.Run, path string) error {
	if !f.on {
		return nil
	}
	var log *replay.Log
	err := f.server.Reopen(func() (_ *replay.Log, err error) {
		if err = run.Close(); err == nil {
			log, err = replay.Open(path)
		}
		return log, err
	})
	if err != nil {
		return err
	}
	defer log.Close()
	zerolog.Ctx(ctx).Info().Str("url", f.server.URL()).Msg("the run is complete; serving it until Ctrl-C")
	<-ctx.Done()
	return f.server.Close()
}

func (f *liveFlags) close() {
	if f.on {
		_ = f.server.Close()
	}
}
