package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"ridesim/internal/fork"
	"ridesim/internal/term"
	"ridesim/replay"
)

type forkFlags struct {
	decision, goTo, accept string
	decline                bool
	futures                int
}

// bestOffer is what a bare --accept stands for.
const bestOffer = "best"

func (a *app) forkCommand() *cobra.Command {
	var f forkFlags
	cmd := &cobra.Command{
		Use: "fork LOG", GroupID: debugGroup,
		Short: "Change one decision, and let the city react",
		Long: `Simulate a logged day again with one decision changed. Report that day, and then fresh
futures from the same moment, each run with and without the change. With no action named,
she repeats the logged one.`,
		Example: `  ridesim fork run-1.ridelog --decision 17.40.12 --go Domlur
  ridesim fork run-1.ridelog --decision 17.40.14 --accept 1 --futures 200
  ridesim fork run-1.ridelog --decision 17.40.14 --decline`,
		Args: func(cmd *cobra.Command, args []string) error {
			// A flag whose value is optional leaves the 2 of "--accept 2" among the arguments.
			for i := 0; i < len(args) && len(args) == 2 && f.accept == bestOffer; i++ {
				if _, err := strconv.Atoi(args[1-i]); err == nil {
					f.accept, args[0], args = args[1-i], args[i], args[:1]
				}
			}
			return takes("LOG")(cmd, args)
		},
		RunE: withLog(func(cmd *cobra.Command, log *replay.Log, path string) error {
			q, err := f.query(cmd, log)
			if err != nil {
				return err
			}
			bar := term.Progress(a.err, "simulating futures", q.Futures)
			q.OnFuture = func() { bar.Add(1) }
			r, err := fork.Run(cmd.Context(), log, q)
			if bar.Close(); err != nil {
				return err
			}
			return a.print(r, func() error { return a.debugger(log, path).printFork(r) })
		}),
	}
	cmd.Flags().StringVar(&f.decision, "decision", "", "the decision's `id`, DRIVER.DAY.N, as 'ridesim shift' lists them")
	cmd.Flags().StringVar(&f.goTo, "go", "", "drive empty to the zone of this `name`, near or far")
	cmd.Flags().StringVar(&f.accept, "accept", "", "take the offer of this `number`, or else the best in her eyes")
	cmd.Flag("accept").NoOptDefVal = bestOffer
	cmd.Flags().BoolVar(&f.decline, "decline", false, "decline any offers, and wait where she is")
	cmd.Flags().BoolVar(&f.decline, "wait", false, "the same as --decline")
	cmd.Flags().IntVar(&f.futures, "futures", 100, "the `number` of fresh futures; 0 runs that day alone")
	cmd.MarkFlagsMutuallyExclusive("go", "accept", "decline", "wait")
	_ = cmd.MarkFlagRequired("decision")
	return cmd
}

func (f *forkFlags) query(cmd *cobra.Command, log *replay.Log) (q fork.Query, err error) {
	q.Futures = f.futures
	switch given := cmd.Flags().Changed; {
	case given("go"):
		q.Verb = "go"
		if q.Zone, err = log.Map.Find(f.goTo); err != nil {
			return q, usageError{err}
		}
	case given("accept"):
		q.Verb = "take"
		if q.Offer, err = strconv.Atoi(f.accept); f.accept != bestOffer && (err != nil || q.Offer < 1) {
			return q, usagef("--accept is %.40q; give an offer's number, from 1, or nothing for the best", f.accept)
		}
	case f.decline:
		q.Verb = "wait"
	}
	q.Decision, err = replay.ParseDecisionID(f.decision)
	return q, err
}
