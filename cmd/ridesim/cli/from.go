package cli

import (
	"context"

	"github.com/rs/zerolog"

	"ridesim/internal/origin"
)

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
