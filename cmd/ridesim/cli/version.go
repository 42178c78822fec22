package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"ridesim/city"
	"ridesim/internal/journal"
	"ridesim/internal/scenario"
	"ridesim/market"
)

// release is set by the linker in a release build.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version)
	}
	return release
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Args: takes(),
		Short:   "Print the versions of the program, its simulation model and its file formats",
		Example: `  ridesim version`,
		RunE: func(*cobra.Command, []string) error {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			return a.print(map[string]any{
				"version": version(), "go": runtime.Version(), "platform": platform, "model": market.Version,
				"formats": map[string]int{"log": journal.Format, "city": city.Format, "scenario": scenario.Format},
			}, func() error {
				a.say("ridesim %s, %s, %s", version(), platform, runtime.Version())
				a.say("model %d; formats: log %d, city %d, scenario %d", market.Version, journal.Format, city.Format, scenario.Format)
				return nil
			})
		},
	}
}
