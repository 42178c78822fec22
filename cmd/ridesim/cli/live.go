package cli

import (
	"context"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"ridesim/internal/runner"
	"ridesim/internal/web"
	"ridesim/replay"
)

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
