package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ridesim/drivers"
	"ridesim/internal/runner"
	"ridesim/internal/term"
	"ridesim/replay"
)

const maxShards = 1024

type runFlags struct {
	scenario *scenarioFlags
	log      string
	resume   bool
	live     liveFlags
	start    startFlags
	options  runner.Options
	cluster  *clusterFlags
	agents   *agentFlags
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use: "run", GroupID: simulateGroup, Args: takes(),
		Short: "Simulate a fleet, and log every event",
		Example: `  ridesim run
  ridesim run --drivers 200 --days 30 --policy greedy --log greedy.ridelog
  ridesim run --policy q:rule=sarsa --set adoption=0.3 --set prices.commission=0.2
  ridesim run --from run-1.ridelog --frozen --days 7 --city changed.toml
  ridesim run --policy agent:mine --agent 'mine=python agent.py'
  ridesim run --drivers 50000 --nats-listen 127.0.0.1:4222 --workers 2
  ridesim run --resume --log run-1.ridelog`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if shards := f.options.Shards; cmd.Flag("shards").Changed && (shards < 1 || shards > maxShards) {
				return usagef("--shards is %d, and must be from 1 to %d", shards, maxShards)
			}
			if err := f.live.listen(cmd); err != nil {
				return err
			}
			defer f.live.close()
			return a.run(cmd.Context(), &f)
		},
	}
	f.scenario = addScenarioFlags(cmd)
	f.scenario.key("days", "the `number` of days (default 100)")
	f.scenario.addPolicy()
	cmd.Flags().StringVar(&f.log, "log", "", "the log `file`, never overwritten (default the first free run-N.ridelog)")
	cmd.Flags().BoolVar(&f.resume, "resume", false, "finish the interrupted run in --log")
	f.start.add(cmd)
	cmd.Flags().IntVar(&f.options.Shards, "shards", 0, "the `number` of driver shards; it changes no result (default by the fleet's size)")
	f.live.add(cmd)
	f.cluster = addClusterFlags(cmd)
	f.agents = addAgentFlags(cmd)
	return cmd
}

func (a *app) run(ctx context.Context, f *runFlags) (err error) {
	started := time.Now()
	if f.options.Agents, err = f.agents.roster(1); err != nil {
		return err
	}
	if err := f.start.load(ctx, f.scenario, f.resume); err != nil {
		return err
	}
	open := f.create
	if f.resume {
		open = f.reopen
	}
	defer f.leave()
	run, err := open(ctx)
	if err != nil {
		return err
	}
	defer run.Close()
	warnOfMissedShocks(ctx, 1, run.Scenario.Days, run.Scenario)
	f.live.show(ctx, run, f.log)

	bar, shown := term.Progress(a.err, "simulating days", run.Scenario.Days), 0
	f.options.OnDay = func(s *replay.Summary) {
		bar.Add(len(s.Curve) - shown)
		shown = len(s.Curve)
	}
	readyHeap(run.Scenario.Drivers)
	defer collectingSooner(run.Scenario.Drivers)()
	if !f.live.on && f.options.ShardsHere(run.Scenario.Drivers) <= 1 {
		defer onOneCore()()
	}
	summary, err := run.Finish(ctx, f.options)
	bar.Close()
	if err != nil {
		_ = run.Close() // so that Days counts what is durable
		if errors.As(err, new(runner.FoldError)) {
			return err
		} else if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		// Resuming would only diverge again. An error crosses NATS as text.
		if strings.Contains(err.Error(), drivers.ErrDiverged.Error()) {
			return fmt.Errorf("%w; %s holds the %s before", err, f.log, plural(run.Log.Days(), "day"))
		}
		return fmt.Errorf("%w; the log holds %d of %d days, and 'ridesim run --resume --log %s'%s goes on from there",
			err, run.Log.Days(), run.Scenario.Days, term.Quote(f.log), f.agents.reminder())
	}
	err = a.print(runResult{summary, f.log}, func() error {
		if err := a.printSummary(run.Log, summary); err != nil {
			return err
		}
		a.say("The log is %s (%s), after %.1f s.", f.log, term.Bytes(run.Size()), time.Since(started).Seconds())
		return a.suggest(
			"replay "+term.Quote(f.log), "rebuild every table and curve from the log",
			"shift "+term.Quote(f.log), "find a shift, and ask why it went so",
			"serve "+term.Quote(f.log), "see it in a browser",
		)
	})
	if err != nil {
		return err
	}
	return f.live.linger(ctx, run, f.log)
}

type runResult struct {
	*replay.Summary
	Log string `json:"log"`
}
