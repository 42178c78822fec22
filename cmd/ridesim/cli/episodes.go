package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"ridesim/drivers"
	"ridesim/internal/agent"
	"ridesim/internal/engine"
	"ridesim/internal/runner"
	"ridesim/internal/scenario"
)

// guest is the name of the agent that episodes serves.
const guest = "guest"

func (a *app) episodesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "episodes", GroupID: simulateGroup, Args: takes(),
		Short: "Let the calling program be one driver, shift after shift",
		Long: `Let the calling program be driver 1, in a fleet that follows the scenario's "others".
Her turns go to standard output and her decisions come from standard input, as lines
of JSON, with or without --json. The Gymnasium environment runs on this.`,
		Example: `  ridesim episodes --drivers 200 --set others=q`,
	}
	flags := addScenarioFlags(cmd)
	flags.key("days", "the `number` of shifts (default 100)")
	log := cmd.Flags().String("log", "", "keep a log in this `file`, never overwritten (default none)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := flags.resolve()
		if err != nil {
			return err
		}
		if s, err = s.With("policy="+drivers.AgentPrefix+guest, fmt.Sprint("adoption=", 1/float64(s.Drivers))); err != nil {
			return usageError{err}
		}
		caller := agent.Roster{Commands: map[string]string{guest: agent.Caller}, In: cmd.InOrStdin(), Out: a.out}
		if err := caller.Check(s.Plan); err != nil {
			return usageError{err}
		}
		return playEpisodes(cmd.Context(), s, caller, *log)
	}
	return cmd
}

func playEpisodes(ctx context.Context, s *scenario.Scenario, caller agent.Roster, log string) error {
	if log == "" {
		return runner.Direct(ctx, s, nil, caller, func(e *engine.Engine) (err error) {
			for day := 1; day <= s.Days && err == nil; day++ {
				_, err = e.Day(ctx, day)
			}
			return err
		})
	}
	run, err := runner.Create(log, s, nil)
	if err != nil {
		return err
	}
	defer run.Close()
	_, err = run.Finish(ctx, runner.Options{Agents: caller})
	return err
}
