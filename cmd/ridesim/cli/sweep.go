package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ridesim/internal/experiment"
	"ridesim/internal/term"
)

// maxSweepLines is how many combinations are printed. The file has them all.
const maxSweepLines = 60

type sweepFlags struct {
	*studyFlags
	vary []string
	out  string
}

func (a *app) sweepCommand() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use: "sweep", GroupID: compareGroup, Args: takes(),
		Short: "Measure a grid of settings and seeds into one CSV table",
		Long: `Measure a grid of settings and seeds into one CSV table, a row to each run. Started again,
it skips the cells that the table has, so a sweep can be stopped, or given more values.`,
		Example: `  ridesim sweep --vary drivers=500,1000,2000 --vary policy=greedy,q --out fleet.csv
  ridesim sweep --vary q.alpha=0.01,0.03,0.1 --vary seed=101..110 --out alpha.csv`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sweep, err := f.sweep()
			if err != nil {
				return usageError{err}
			}
			report, err := sweep.Run(cmd.Context(), a.runner(f.studyFlags), f.out)
			if err != nil {
				return err
			}
			return a.printStudy(f.studyFlags, report, func() error { return a.printSweep(report) })
		},
	}
	f.studyFlags = addStudyFlags(cmd)
	f.addPolicy()
	cmd.Flags().StringArrayVar(&f.vary, "vary", nil, "a scenario key and its values, as `KEY=A,B,C` or KEY=1..20; repeat it for a grid")
	complete(cmd, "vary", completeKey)
	cmd.Flags().StringVar(&f.out, "out", "sweep.csv", "the CSV `file` to start or to finish")
	_ = cmd.MarkFlagRequired("vary")
	return cmd
}

func (f *sweepFlags) sweep() (*experiment.Sweep, error) {
	if kind := filepath.Ext(f.out); slices.Contains([]string{".parquet", ".html", ".json", ".xlsx", ".gz"}, strings.ToLower(kind)) {
		return nil, fmt.Errorf("a sweep's table is CSV, so --out should end in .csv, not %s; --html and --json give other forms", kind)
	}
	var axes []experiment.Axis
	for _, text := range f.vary {
		axis, err := experiment.ParseAxis(text)
		switch {
		case err != nil:
			return nil, err
		case axis.Key == "seed" && f.cmd.Flag("replicates").Changed:
			return nil, errors.New("--vary seed and --replicates both choose the seeds; give one of them")
		case axis.Key == "days" && f.cmd.Flag("train-days").Changed:
			return nil, errors.New("--vary days and --train-days both set the days of training; give one of them")
		}
		axes = append(axes, axis)
	}
	base, design, err := f.study()
	if err != nil {
		return nil, err
	}
	sweep, err := experiment.NewSweep(base, axes, design)
	if err == nil {
		f.warnOfMissedShocks(design, base)
	}
	return sweep, err
}

func (a *app) printSweep(r *experiment.SweepReport) error {
	a.say("%s has %s: %s run now, %s kept from before.", r.Out, plural(r.Ran+r.Skipped, "cell"), term.Count(r.Ran), term.Count(r.Skipped))
	score, guards, currency := experiment.Metrics[0], experiment.Metrics[1:4], r.Currency
	if slices.ContainsFunc(r.Axes, func(axis experiment.Axis) bool { return axis.Key == "city" }) {
		currency = "" // each city has its own
	}
	t := term.NewTable(slices.Concat(
		each(r.Axes, func(axis experiment.Axis) term.Column { return term.Left(axis.Key) }),
		[]term.Column{term.Right(score.Label), term.Right("95% interval")},
		each(guards, func(m experiment.Metric) term.Column { return term.Right(m.Label) }))...)
	money := func(n experiment.Number) string { return term.Money(currency, float64(n), 2) }
	for _, c := range r.Combinations[:min(len(r.Combinations), maxSweepLines)] {
		net := c.Figures[score.Key]
		t.Row(slices.Concat(c.Values, []string{money(experiment.Number(net.Mean)), spellRange(net.Low, net.High, money)},
			each(guards, func(m experiment.Metric) string { return spell(currency, m.Unit, c.Figures[m.Key].Mean) }))...)
	}
	if err := a.printTable("", t); err != nil {
		return err
	}
	if more := len(r.Combinations) - maxSweepLines; more > 0 {
		a.say("... and %s more in the file.", term.Count(more))
	}
	a.say("")
	a.say("Means over %s of %s each, frozen after any training.", plural(len(r.Seeds), "seed"), plural(r.TestDays, "test day"))
	a.say("Intervals that overlap can hide a real difference; 'ridesim compare' pairs the seeds to find it.")
	return nil
}
