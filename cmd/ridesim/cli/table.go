package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ridesim/event"
	"ridesim/internal/term"
	"ridesim/replay"
)

// A tableRow is Q(zone, time, ·) for one driver.
type tableRow struct {
	Driver  int          `json:"driver"`
	Day     int          `json:"day"`
	Zone    string       `json:"zone"`
	Time    string       `json:"time"`
	Actions []tableEntry `json:"actions"`
}

type tableEntry struct {
	Action   string  `json:"action"`
	Minutes  float64 `json:"minutes"`
	Value    float64 `json:"value"`
	Courtesy float64 `json:"courtesy"`
	Visits   int     `json:"visits"`
}

func (a *app) tableCommand() *cobra.Command {
	var row tableRow
	cmd := &cobra.Command{
		Use: "table LOG", GroupID: debugGroup, Args: takes("LOG"),
		Short: "Read a driver's table as Q(zone, time, action)",
		Long: `Read a driver's table as Q(zone, time, action): what she believes waiting and each
move are worth, after a day's learning and with that day's heat maps. She takes the
action whose value plus courtesy is highest, which is listed first.`,
		Example: `  ridesim table run-1.ridelog --driver 17 --zone Indiranagar --time 18:40`,
		RunE: withLog(func(cmd *cobra.Command, log *replay.Log, _ string) error {
			if !cmd.Flag("day").Changed {
				row.Day = log.Days()
			}
			id, badDriver := log.Driver(row.Driver)
			zone, badZone := log.Map.Find(row.Zone)
			at, badTime := event.ParseClock(row.Time)
			if err := cmp.Or(badDriver, badZone, badTime, log.CheckDay(row.Day)); err != nil {
				return usageError{err}
			}
			fold, err := a.fold(cmd.Context(), log, replay.One(id), row.Day)
			if err != nil {
				return err
			}
			row.Zone, row.Time = log.Map.Places[zone].Name, at.Clock()
			for _, entry := range fold.Fleet.Appraise(id, zone, at) {
				action := "wait"
				if entry.Verb == event.Go {
					action = "go to " + log.Map.Places[entry.To].Name
				}
				row.Actions = append(row.Actions, tableEntry{action, entry.Minutes, entry.Value, entry.Courtesy, entry.Visits})
			}
			if len(row.Actions) == 0 {
				return usagef("driver %d follows a policy that has no Q-table", row.Driver)
			}
			slices.SortStableFunc(row.Actions, func(x, y tableEntry) int { return cmp.Compare(y.Value+y.Courtesy, x.Value+x.Courtesy) })
			return a.print(row, func() error { return a.printTableRow(log, row) })
		}),
	}
	cmd.Flags().IntVar(&row.Driver, "driver", 1, "the driver's `number`")
	cmd.Flags().IntVar(&row.Day, "day", 0, "read the table after the day of this `number` (default the last)")
	cmd.Flags().StringVar(&row.Zone, "zone", "", "the zone's `name`")
	cmd.Flags().StringVar(&row.Time, "time", "18:40", "the `time` of day")
	_ = cmd.MarkFlagRequired("zone")
	return cmd
}

func (a *app) printTableRow(log *replay.Log, row tableRow) error {
	a.say("Driver %d after day %d: Q(%s, %s, action)", row.Driver, row.Day, row.Zone, row.Time)
	a.say("")
	t := term.NewTable(term.Left("action"), term.Right("drive"), term.Right("value"), term.Right("visits"), term.Right("courtesy"))
	for _, e := range row.Actions {
		t.Row(e.Action, fmt.Sprintf("%.0f min", e.Minutes), term.Money(log.Map.Currency, e.Value, 2), term.Count(e.Visits), blankIfZero(e.Courtesy))
	}
	return t.Write(a.out)
}
