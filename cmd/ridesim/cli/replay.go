package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"ridesim/internal/term"
	"ridesim/replay"
)

func (a *app) replayCommand() *cobra.Command {
	var driver int
	var sets []string
	cmd := &cobra.Command{
		Use: "replay LOG", GroupID: debugGroup, Args: takes("LOG"),
		Short: "Rebuild every Q-table and learning curve from a log alone",
		Example: `  ridesim replay run-1.ridelog
  ridesim replay run-1.ridelog --driver 17
  ridesim replay run-1.ridelog --set alpha=0.2 --set rule=sarsa`,
		RunE: withLog(func(cmd *cobra.Command, log *replay.Log, path string) error {
			part, one := log.Whole(), cmd.Flag("driver").Changed
			if one {
				id, err := log.Driver(driver)
				if err != nil {
					return usageError{err}
				}
				part = replay.One(id)
			}
			switch {
			case len(sets) > 0:
				return a.relearn(cmd.Context(), log, part, sets)
			case one:
				return a.replayDriver(cmd.Context(), log, part)
			}
			return a.replayFleet(cmd.Context(), log, path)
		}),
	}
	cmd.Flags().IntVar(&driver, "driver", 0, "read only the history of the driver with this `number`")
	cmd.Flags().StringArrayVar(&sets, "set", nil, "relearn the same steps with a learner's setting changed, as `KEY=VALUE`")
	return cmd
}

// fold folds part of a log through a day, with a progress bar.
func (a *app) fold(ctx context.Context, log *replay.Log, part replay.Part, through int) (*replay.Fold, error) {
	defer onOneCore()()
	readyHeap(part.Drivers.Len())
	defer collectingSooner(part.Drivers.Len())()
	bar := term.Progress(a.err, "replaying days", through)
	defer bar.Close()
	fold, err := log.Fold(part)
	for day := 1; day <= through && err == nil; day++ {
		err = fold.Through(ctx, day)
		bar.Add(1)
	}
	return fold, err
}

func (a *app) replayFleet(ctx context.Context, log *replay.Log, path string) error {
	fold, err := a.fold(ctx, log, log.Whole(), log.Days())
	if err != nil {
		return err
	}
	result := struct {
		runResult
		Learning []replay.Progress `json:"learning"`
	}{runResult{&fold.Summary, path}, fold.Curve}
	return a.print(result, func() error {
		if err := a.printSummary(log, &fold.Summary); err != nil {
			return err
		}
		if n := len(fold.Curve); n > 0 && fold.Curve[n-1].Coverage > 0 {
			a.say("Each table, rebuilt from the events alone, has the digest that the run logged.")
		}
		if !log.Complete() {
			a.say("The log is incomplete: 'ridesim run --resume --log %s' finishes it.", term.Quote(path))
		}
		return a.printLearning(log, fold.Curve)
	})
}

func (a *app) replayDriver(ctx context.Context, log *replay.Log, part replay.Part) error {
	number := part.Drivers.First.Number()
	fold, err := a.fold(ctx, log, part, log.Days())
	if err != nil {
		return err
	}
	result := struct {
		Driver   int               `json:"driver"`
		Complete bool              `json:"complete"`
		Curve    []replay.Progress `json:"curve"`
	}{number, log.Complete(), fold.Curve}
	return a.print(result, func() error {
		a.say("%s: driver %d of %s, %s", log.Map.Name, number, describeFleet(log), plural(fold.Days(), "day"))
		if !log.Complete() {
			a.say("The log is incomplete.")
		}
		a.say("")
		if err := a.chartEarnings(log, each(fold.Curve, func(p replay.Progress) float64 { return p.NetPerHour })); err != nil {
			return err
		}
		return a.printLearning(log, fold.Curve)
	})
}

func (a *app) printLearning(log *replay.Log, curve []replay.Progress) error {
	if len(curve) == 0 {
		return nil
	}
	money := func(v float64) string { return term.Money(log.Map.Currency, v, 2) }
	t := term.NewTable(term.Left(""), term.Right("day 1"), term.Left(""), term.Right(fmt.Sprint("day ", len(curve))))
	row := func(name string, spell func(float64) string, figure func(replay.Progress) float64) {
		values := each(curve, figure)
		t.Row(name, spell(values[0]), term.Sparkline(values, 32), spell(values[len(values)-1]))
	}
	row("return of a shift", money, func(p replay.Progress) float64 { return p.Return })
	if curve[len(curve)-1].Coverage > 0 {
		row("mean |TD error|", money, func(p replay.Progress) float64 { return p.TDError })
		row("exploring", term.Percent, func(p replay.Progress) float64 { return p.ExploredShare })
		row("table coverage", term.Percent, func(p replay.Progress) float64 { return p.Coverage })
	}
	a.say("")
	return t.Write(a.out)
}
