package cli

import (
	"context"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"ridesim/internal/origin"
)

// startFlags say which tables a run starts from, and whether they go on learning.
type startFlags struct {
	from   string
	frozen bool
}

func (f *startFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.from, "from", "", "go on from the tables and scenario that this `log` ended with, on the days after it")
	cmd.Flags().BoolVar(&f.frozen, "frozen", false, "learners neither explore nor learn")
}

// load passes the flags on to the scenario's. A resumed log has its starting tables in it.
func (f *startFlags) load(ctx context.Context, scenario *scenarioFlags, resuming bool) error {
	if f.frozen {
		scenario.sets = append(scenario.sets, "freeze_from_day=1")
	}
	if resuming {
		return nil
	}
	if err := scenario.startFrom(ctx, f.from); err != nil || f.from == "" {
		return err
	}
	s, err := scenario.resolve()
	if err == nil && !s.Plan.Learns() {
		zerolog.Ctx(ctx).Warn().Msg("this policy has no Q-tables, so --from gives only the scenario and the dates")
	}
	return err
}

// startFrom makes the log at a path, if one is named, the source of the tables and of the scenario's defaults.
func (f *scenarioFlags) startFrom(ctx context.Context, path string) (err error) {
	if path == "" {
		return nil
	}
	if f.origin, err = origin.Load(ctx, path); err != nil {
		return err
	}
	s, err := f.resolve()
	if err == nil && s.Seed != f.origin.Seed() {
		zerolog.Ctx(ctx).Warn().Msgf("the log has seed %d: under seed %d its drivers have other homes and shifts than they trained with", f.origin.Seed(), s.Seed)
	}
	return err
}
