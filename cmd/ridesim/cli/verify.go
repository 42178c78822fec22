package cli

import (
	"github.com/spf13/cobra"

	"ridesim/event"
	"ridesim/internal/runner"
	"ridesim/internal/term"
	"ridesim/replay"
)

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "verify LOG", GroupID: debugGroup, Args: takes("LOG"),
		Short:   "Simulate a log's run again, and check that every event is the same",
		Example: `  ridesim verify run-1.ridelog`,
		RunE: withLog(func(cmd *cobra.Command, log *replay.Log, _ string) error {
			bar := term.Progress(a.err, "verifying days", log.Days())
			digest, err := runner.Verify(cmd.Context(), log, func() { bar.Add(1) })
			bar.Close()
			if err != nil {
				return err
			}
			result := struct {
				Digest   event.Digest `json:"digest"`
				Days     int          `json:"days"`
				Complete bool         `json:"complete"`
			}{digest, log.Days(), log.Complete()}
			return a.print(result, func() error {
				a.say("Simulated %s again, and every event is as logged.", plural(log.Days(), "day"))
				a.say("Digest %s", digest)
				if !log.Complete() {
					a.say("The log is incomplete: the run had more days to go.")
				}
				return nil
			})
		}),
	}
}
