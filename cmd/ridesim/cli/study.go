package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"ridesim/internal/experiment"
	"ridesim/internal/scenario"
	"ridesim/internal/term"
)

// studyFlags are the flags of every command that runs replicates.
type studyFlags struct {
	*scenarioFlags
	design experiment.Design
	html   string
	agents *agentFlags
	queue  *queueFlags
}

func addStudyFlags(cmd *cobra.Command) *studyFlags {
	f := &studyFlags{scenarioFlags: addScenarioFlags(cmd), queue: addQueueFlags(cmd)}
	cmd.Flags().IntVar(&f.design.Replicates, "replicates", experiment.MinReplicates, "the `number` of fleets for each result, on successive seeds")
	cmd.Flags().IntVar(&f.design.TrainDays, "train-days", 0, "the `number` of days that learners train (default the scenario's days, 100)")
	cmd.Flags().IntVar(&f.design.TestDays, "test-days", 7, "the `number` of new days on which the frozen fleet is measured")
	cmd.Flags().StringVar(&f.html, "html", "", "also write a report that opens offline to this HTML `file`, never overwritten")
	f.agents = addAgentFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("agent", "nats")
	cmd.MarkFlagsMutuallyExclusive("agent", "workers")
	cmd.PreRunE = f.checkHTML
	return f
}

// study returns the base scenario, and how its arms are measured.
func (f *studyFlags) study() (*scenario.Scenario, experiment.Design, error) {
	s, err := f.resolve()
	d := f.design
	if d.From = f.origin; err == nil && d.From == nil && !f.cmd.Flag("train-days").Changed {
		d.TrainDays = s.Days
	}
	if err == nil {
		d.Agents, err = f.agents.roster(0)
	}
	return s, d, err
}

func (f *studyFlags) warnOfMissedShocks(d experiment.Design, scenarios ...*scenario.Scenario) {
	first, last := d.TestSpan()
	warnOfMissedShocks(f.cmd.Context(), first, last, scenarios...)
}

// runner returns what carries out a study's jobs.
func (a *app) runner(f *studyFlags) experiment.Runner {
	if f.queue.wanted() {
		return withProgress{f.queue, a}
	}
	return withProgress{experiment.Local{}, a}
}

type withProgress struct {
	experiment.Runner
	app *app
}

func (p withProgress) Run(ctx context.Context, b experiment.Batch) error {
	bar, done := term.Progress(p.app.err, "running replicates", b.Len), b.Done
	defer bar.Close()
	b.Done = func(i int, r experiment.Result) error {
		bar.Add(1)
		return done(i, r)
	}
	return p.Runner.Run(ctx, b)
}

// printSetting says what was measured, and how.
func (a *app) printSetting(s experiment.Setting) {
	a.say("%s: %s, %s on a weekday", s.City, plural(s.Drivers, "driver"), plural(s.RequestsPerDay, "request"))
	sample := fmt.Sprintf("seeds %d–%d", s.Seed, s.Seed+int64(s.Replicates-1))
	if s.Replicates == 1 {
		sample = fmt.Sprint("seed ", s.Seed)
	}
	if s.FromLog != "" {
		a.say("Learners start from %s, so intervals cover that one fleet's days, not its training.", s.FromLog)
		sample = "successive dates"
	}
	training := "learners train for " + plural(s.TrainDays, "day") + ", then "
	if s.TrainDays == 0 {
		training = "with no training, "
	}
	a.say("%s (%s): %sfleets are tested frozen on %s.", plural(s.Replicates, "replicate"), sample, training, dayRange(s.TestSpan()))
}
