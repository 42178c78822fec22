package cli

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"ridesim/internal/experiment"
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
  ridesim fork run-1.ridelog --decision 17.40.13 --accept 2 --futures 500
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
			req, err := f.request(cmd, log)
			if err != nil {
				return err
			}
			bar := term.Progress(a.err, "simulating futures", req.Futures)
			req.OnFuture = func() { bar.Add(1) }
			r, err := fork.Run(cmd.Context(), log, req)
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

func (f *forkFlags) request(cmd *cobra.Command, log *replay.Log) (req fork.Request, err error) {
	req.Futures = f.futures
	switch given := cmd.Flags().Changed; {
	case given("go"):
		req.Verb = "go"
		if req.Zone, err = log.Map.Find(f.goTo); err != nil {
			return req, usageError{err}
		}
	case given("accept"):
		req.Verb = "take"
		if req.Offer, err = strconv.Atoi(f.accept); f.accept != bestOffer && (err != nil || req.Offer < 1) {
			return req, usagef("--accept is %.40q; give an offer's number, from 1, or nothing for the best", f.accept)
		}
	case f.decline:
		req.Verb = "wait"
	}
	req.Decision, err = replay.ParseDecisionID(f.decision)
	return req, err
}

func (d debugger) printFork(r *fork.Result) error {
	d.say("%s", where(&r.Decision))
	if !r.Diverged {
		d.say("She chose “%s”, and does so again: the day comes out exactly as logged.", r.Instead)
		d.say("Change it with --go ZONE, --accept or --decline.")
		return nil
	}
	d.say("She chose “%s”. Suppose instead “%s”.", r.Decision.Action, r.Instead)
	day := &r.ThatDay
	columns := []term.Column{term.Left(""), term.Right("that day")}
	rows := [][]string{{"her", d.signedMoney(day.Driver)}, {"the others", d.signedMoney(day.Others)}, {"the fleet", d.signedMoney(day.Fleet)}}
	if f := r.Futures; f != nil {
		columns = append(columns, term.Right("mean of "+plural(f.Count, "future")), term.Right("95% interval"), term.Right("gains in"), term.Right("loses in"))
		for i, s := range []fork.Spread{f.Driver, f.Others, f.Fleet} {
			rows[i] = append(rows[i], d.signedMoney(s.Mean), spellInterval(d.log.Map.Currency, experiment.Money, s.Interval), term.Percent(s.WinRate), term.Percent(s.LossRate))
		}
	}
	t := indented(columns...)
	for _, row := range rows {
		t.Row(row...)
	}
	if err := cmp.Or(d.printCourses(day), d.printTable("What the change does to net earnings, to the end of the day:", t)); err != nil {
		return err
	}
	d.say("")
	if r.Predicted != nil {
		d.say("Her table predicted %s for her, discounted as her learner does.", d.signedMoney(*r.Predicted))
	}
	d.say("%s", forkVerdict(r.Futures))
	return nil
}

// printCourses sets her next few moves and rides on each side of the fork side by side.
func (d debugger) printCourses(day *fork.ThatDay) error {
	const most = 6
	rows := make([][6]string, most+1)
	for side, course := range []*fork.Course{&day.Logged, &day.Forked} {
		shown := 0
		for i, o := range course.Decisions {
			if shown < most && (i == 0 || o.Reward != 0) {
				action := term.Clip(o.Action, 30)
				if o.Outcome == "lost" || o.Outcome == "cancelled" {
					action = fmt.Sprintf("%s (%s)", term.Clip(o.Action, 22), o.Outcome)
				}
				copy(rows[shown][3*side:], []string{o.Time, action, blankIfZero(o.Reward)})
				shown++
			}
		}
		copy(rows[most][3*side:], []string{"shift", fmt.Sprintf("%s in %.1f hours", plural(int(course.Rides), "ride"), course.Hours), d.money(course.Net)})
	}
	t := indented(term.Left(""), term.Left("as logged"), term.Right(""), term.Left(""), term.Left(""), term.Left("forked"), term.Right(""))
	for _, row := range rows {
		if row != [6]string{} {
			t.Row(row[0], row[1], row[2], "│", row[3], row[4], row[5])
		}
	}
	return d.printTable(fmt.Sprintf("That day, with the same riders, it changes %s. Her next moves and rides:", plural(day.Touched, "shift")), t)
}

func forkVerdict(f *fork.Futures) string {
	switch {
	case f == nil || f.Count < experiment.MinReplicates:
		return "One day is an anecdote: more --futures tell what the change is worth on average."
	case f.Driver.Low > 0:
		return "On average she would have done better with the change. That one day is an anecdote."
	case f.Driver.High < 0:
		return "On average her own choice was the better one. That one day is an anecdote."
	case f.Driver.WinRate+f.Driver.LossRate == 0:
		return "In none of these futures does the change alter what she earns."
	}
	return "These futures cannot tell which is better for her; four times as many --futures halve the interval."
}
