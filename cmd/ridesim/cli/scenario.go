package cli

import (
	"context"
	"io"
	"slices"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ridesim/event"
	"ridesim/internal/scenario"
	"ridesim/internal/term"
)

func (a *app) scenarioCommand() *cobra.Command {
	var keys bool
	cmd := &cobra.Command{
		Use: "scenario [NAME|FILE]", GroupID: simulateGroup, Args: cobra.MaximumNArgs(1),
		Short: "List the built-in scenarios, or print one or every setting as commented TOML",
		Long: `List the built-in scenarios, or print one as commented TOML to start a file from. With --keys,
a file or any scenario flag, print every setting as it would be run, with its meaning and range.`,
		Example: `  ridesim scenario
  ridesim scenario monsoon > mine.toml
  ridesim scenario --keys
  ridesim scenario cabs --drivers 200 > small.toml`,
		ValidArgsFunction: completeScenario,
	}
	flags := addScenarioFlags(cmd)
	cmd.Flags().BoolVar(&keys, "keys", false, "print every setting")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { keys = keys || f.Changed })
		if len(args) == 0 && !keys {
			return a.listScenarios()
		}
		if len(args) > 0 {
			if flags.file != "" {
				return usagef("both %q and --scenario name a scenario; give one", args[0])
			}
			flags.file = args[0]
		}
		if b, ok := scenario.FindBuiltIn(flags.file); ok && !keys {
			return a.print(b, func() error {
				_, err := io.WriteString(a.out, b.TOML)
				return err
			})
		}
		return a.printKeys(flags)
	}
	return cmd
}

func (a *app) listScenarios() error {
	all := scenario.BuiltIns()
	return a.print(map[string]any{"scenarios": all}, func() error {
		t := term.NewTable(term.Left(""), term.Left(""))
		for _, b := range all {
			t.Row(b.Name, b.About)
		}
		if err := t.Write(a.out); err != nil {
			return err
		}
		return a.suggest(
			"run --scenario monsoon", "run one",
			"scenario monsoon > mine.toml", "print one, to start a file from",
			"scenario --keys", "print every setting, with its meaning and range",
		)
	})
}

func (a *app) printKeys(flags *scenarioFlags) error {
	s, err := flags.resolve()
	if err != nil {
		return err
	}
	sheet, values := s.Sheet(true), map[string]string{}
	for _, entry := range sheet.Entries() {
		values[entry.Key] = entry.Value
	}
	return a.print(values, func() error {
		_, err := a.out.Write(sheet.Marshal(true))
		return err
	})
}

// warnOfMissedShocks names the shocks outside the days that will be measured. It
// is no error, since a short run of a long scenario is useful.
func warnOfMissedShocks(ctx context.Context, first, last int, scenarios ...*scenario.Scenario) {
	var missed []string
	for _, s := range scenarios {
		missed = append(missed, s.Calendar.Missed(s.StartDate+event.Date(first-1), s.StartDate+event.Date(last-1))...)
	}
	if slices.Sort(missed); len(missed) > 0 {
		zerolog.Ctx(ctx).Warn().Strs("shocks", slices.Compact(missed)).Msgf("the figures are those of %s, and some shocks fall outside that", dayRange(first, last))
	}
}
