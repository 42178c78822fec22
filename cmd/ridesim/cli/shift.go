package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"ridesim/replay"
)

type shiftFlags struct {
	replay.Scope
	decision       string
	detail         bool
	zone, goTo, at string
	limit          int
}

func (a *app) shiftCommand() *cobra.Command {
	var f shiftFlags
	cmd := &cobra.Command{
		Use: "shift LOG", GroupID: debugGroup, Args: takes("LOG"),
		Short: "Go through a driver's shift decision by decision, or find one worth a look",
		Long: `With --driver and --day, show a shift: each decision, and a ledger of how the day went
against what she believed at dawn. With fewer, list the worst, best and most surprising
shifts. With --zone, --time or --go, find decisions.`,
		Example: `  ridesim shift run-1.ridelog
  ridesim shift run-1.ridelog --driver 17 --day 40
  ridesim shift run-1.ridelog --decision 17.40.12
  ridesim shift run-1.ridelog --zone Indiranagar --time 18:40`,
		RunE: withLog(func(cmd *cobra.Command, log *replay.Log, path string) error {
			ctx, given := cmd.Context(), cmd.Flags().Changed
			if _, err := log.Driver(f.Driver); given("driver") && err != nil {
				return usageError{err}
			}
			if err := log.CheckDay(f.Day); given("day") && err != nil {
				return usageError{err}
			}
			switch d := a.debugger(log, path); {
			case f.limit < 1:
				return usagef("--limit is %d, and must be at least 1", f.limit)
			case given("decision"):
				return d.decision(ctx, f.decision)
			case given("zone") || given("time") || given("go"):
				return d.find(ctx, &f)
			case given("driver") && given("day"):
				return d.shift(ctx, &f)
			case f.detail:
				return usagef("--detail needs one shift: give --driver and --day")
			default:
				return d.highlights(ctx, &f)
			}
		}),
	}
	flags := cmd.Flags()
	flags.IntVar(&f.Driver, "driver", 0, "the driver's `number`")
	flags.IntVar(&f.Day, "day", 0, "the day's `number`")
	flags.StringVar(&f.decision, "decision", "", "show one decision in full, by its `id`: DRIVER.DAY.N")
	flags.BoolVar(&f.detail, "detail", false, "show every decision of the shift in full")
	flags.StringVar(&f.zone, "zone", "", "find decisions made in the zone of this `name`")
	flags.StringVar(&f.goTo, "go", "", "find decisions to drive empty to the zone of this `name`")
	flags.StringVar(&f.at, "time", "", fmt.Sprintf("find decisions within %.0f minutes of this `time` of day", replay.SearchWindow.Minutes()))
	flags.IntVar(&f.limit, "limit", 5, "list this `number` of shifts of each kind, or of decisions found")
	for _, other := range []string{"driver", "day", "zone", "go", "time"} {
		cmd.MarkFlagsMutuallyExclusive("decision", other)
	}
	return cmd
}
