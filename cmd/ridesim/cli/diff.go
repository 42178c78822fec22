package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"ridesim/internal/term"
	"ridesim/replay"
)

func (a *app) diffCommand() *cobra.Command {
	return &cobra.Command{
		Use: "diff LOG LOG", GroupID: debugGroup, Args: takes("LOG", "the second LOG"),
		Short:   "Show the settings in which two logs differ, and the first event where they part",
		Example: `  ridesim diff run-1.ridelog run-2.ridelog`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			var logs [2]*replay.Log
			for i, path := range paths {
				log, err := replay.Open(path)
				if err != nil {
					return err
				}
				defer log.Close()
				logs[i] = log
			}
			diff, err := replay.Compare(cmd.Context(), logs[0], logs[1])
			if err != nil {
				return err
			}
			return a.print(diff, func() error { return a.printDiff(diff, paths) })
		},
	}
}

func (a *app) printDiff(diff *replay.Diff, paths []string) error {
	first := diff.First
	if diff.Same {
		a.say("The logs hold the same events, over %s.", plural(diff.Days[0], "day"))
	} else {
		a.say("The logs part on day %d at %s (%s):", first.Day, first.Time, first.What)
		t := indented(term.Left(""), term.Left(""))
		t.Row(paths[0], first.Events[0])
		t.Row(paths[1], first.Events[1])
		if err := t.Write(a.out); err != nil {
			return err
		}
	}
	t := indented(term.Left(""), term.Left(paths[0]), term.Left(paths[1]))
	for _, s := range diff.Settings {
		t.Row(s.Key, term.Clip(cmp.Or(s.Values[0], "(none)"), 40), term.Clip(cmp.Or(s.Values[1], "(none)"), 40))
	}
	if len(diff.Settings) == 0 {
		a.say("Their settings are the same.")
	} else if err := a.printTable("Settings that differ:", t); err != nil {
		return err
	}
	if diff.Same || first.Decision.N == 0 {
		return nil
	}
	decision := " --decision " + first.Decision.String()
	return a.suggest("shift "+term.Quote(paths[0])+decision, "that decision in one log", "shift "+term.Quote(paths[1])+decision, "and in the other")
}
