package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ridesim/internal/term"
	"ridesim/replay"
)

func (a *app) blameCommand() *cobra.Command {
	var q replay.Question
	var decision string
	var limit int
	cmd := &cobra.Command{
		Use: "blame LOG", GroupID: debugGroup, Args: takes("LOG"),
		Short: "Trace the value behind a decision to the past rewards that made it",
		Long: `Write the value of what she chose, or her preference for one option over another, as an
exact sum over her past. Name an option by its number in 'ridesim shift --decision', as
"wait" or "offer 2", or by the zone that it leads to.`,
		Example: `  ridesim blame run-1.ridelog --decision 17.40.12
  ridesim blame run-1.ridelog --decision 17.40.12 --against best
  ridesim blame run-1.ridelog --decision 17.40.12 --option Agara --against wait`,
		RunE: withLog(func(cmd *cobra.Command, log *replay.Log, path string) (err error) {
			if limit < 1 {
				return usagef("--limit is %d, and must be at least 1", limit)
			}
			if q.Decision, err = replay.ParseDecisionID(decision); err != nil {
				return err
			}
			b, err := log.Blame(cmd.Context(), q)
			if err != nil {
				return err
			}
			return a.print(b, func() error { return a.debugger(log, path).printBlame(b, q.Decision, limit) })
		}),
	}
	cmd.Flags().StringVar(&decision, "decision", "", "the decision's `id`, DRIVER.DAY.N, as 'ridesim shift' lists them")
	cmd.Flags().StringVar(&q.Option, "option", "", "the `option` to explain (default the one she took)")
	cmd.Flags().StringVar(&q.Against, "against", "", "explain her preference over this `option`, or over the \"best\" other")
	cmd.Flags().IntVar(&limit, "limit", 5, "print this `number` of days, zones and past decisions")
	_ = cmd.MarkFlagRequired("decision")
	return cmd
}

func (d debugger) printBlame(b *replay.Blame, asked replay.DecisionID, limit int) error {
	if b.Decision.ID != asked {
		d.say("A fixed rule made decision %s, with no values. This is the nearest that her learner made.", asked)
		d.say("")
	}
	d.say("%s", where(&b.Decision))
	if b.Against == nil {
		d.say("She valued “%s” at %s.", b.Option.Action, d.money(b.Value))
	} else {
		d.say("She valued “%s” at %s and “%s” at %s: a preference of %s.",
			b.Option.Action, d.money(*b.Option.Value), b.Against.Action, d.money(*b.Against.Value), d.signedMoney(b.Value))
		if courtesy := b.Option.Courtesy - b.Against.Courtesy; courtesy != 0 {
			d.say("Courtesy to the fleet added %s to that when she chose. It is a fixed rule, and not learned.", d.signedMoney(courtesy))
		}
	}
	terms := indented(term.Left(""), term.Right(""), term.Right(""))
	for i, t := range b.Terms {
		if i > 0 {
			terms.Row(term.Clip(t.Label, 80), fmt.Sprintf("%.3f × %s", t.Weight, d.money(t.Holds)), d.signedMoney(t.Contribution))
		} else if t.Contribution != 0 {
			terms.Row(t.Label, "", d.signedMoney(t.Contribution))
		}
	}
	if err := cmp.Or(d.printTable("How she read it off her table:", terms), d.printShares(b, limit), d.printSources(b, limit)); err != nil {
		return err
	}
	d.printHistory(b)
	d.say("")
	d.say("Blame is accounting, not causation: it holds her past choices fixed. A fork tests a cause.")
	var next []string
	if len(b.Largest) > 0 {
		next = append(next, d.command("shift", b.Largest[0].ID), "the decision that weighs most")
	}
	if b.Against == nil {
		next = append(next, d.command("blame", b.Decision.ID)+" --against best", "why not her best other option")
	} else if d.log.Plan.CheckCode() == nil {
		next = append(next, d.forkCommandOf(b.Decision.ID, b.Against), "was she right")
	}
	return d.suggest(append(next, d.command("shift", b.Decision.ID), "all her options at this decision")...)
}

func (d debugger) printShares(b *replay.Blame, limit int) error {
	t, caption := d.sharesTable(b.Parts), "What it rests on:"
	d.addShares(t, "by kind", b.Parts, len(b.Parts), "")
	d.addShares(t, "by path", b.ByPath, len(b.ByPath), "")
	// Where time has a price, the lists below book it otherwise, and so start from other sums.
	if b.Sources > 0 && b.Parts[len(b.Parts)-1] != b.ByDay[len(b.ByDay)-1] {
		if err := d.printTable(caption, t); err != nil {
			return err
		}
		t, caption = d.sharesTable(b.ByDay), "When and where she learned it, with time charged where she spent it:"
	}
	d.addShares(t, "by day", b.ByDay, limit, "other day")
	d.addShares(t, "by zone", b.ByZone, limit, "other zone")
	return d.printTable(caption, t)
}

// sharesTable starts a table with the shares that owe nothing to her past, and the sum of the others.
func (d debugger) sharesTable(shares []replay.Share) *term.Table {
	t, past := indented(term.Left(""), term.Left(""), term.Right("adds"), term.Right("decisions"), term.Left("largest")), 0.0
	for _, s := range shares {
		if s.Sources > 0 {
			past += s.Contribution
		} else {
			t.Row("", s.Label, d.signedMoney(s.Contribution))
		}
	}
	t.Row("", "her past", d.signedMoney(past))
	return t
}

// addShares breaks her past down into its weightiest shares, and the rest as one.
func (d debugger) addShares(t *term.Table, heading string, shares []replay.Share, limit int, rest string) {
	shares = slices.DeleteFunc(slices.Clone(shares), func(s replay.Share) bool { return s.Sources == 0 })
	if rest != "" {
		shares = weightiest(shares, len(shares), func(s *replay.Share) float64 { return s.Contribution })
	}
	var others replay.Share
	for i, s := range shares {
		if i == 0 {
			t.Row()
		}
		if i < limit {
			t.Row(heading, s.Label, d.signedMoney(s.Contribution), term.Count(s.Sources), s.Largest.String())
		} else {
			others.Contribution, others.Sources = others.Contribution+s.Contribution, others.Sources+s.Sources
		}
		heading = ""
	}
	if others.Sources > 0 {
		t.Row("", plural(len(shares)-limit, rest), d.signedMoney(others.Contribution), term.Count(others.Sources))
	}
}

func (d debugger) printSources(b *replay.Blame, limit int) error {
	sources := b.Largest[:min(len(b.Largest), limit)]
	if len(sources) == 0 {
		return nil
	}
	// A textbook learner charges nothing for time, and expects nothing.
	plain := !slices.ContainsFunc(sources, func(s replay.Source) bool { return s.Expectations != 0 || s.TimeCharge != 0 })
	columns := []term.Column{term.Left("decision"), term.Left("time"), term.Names("in"), term.Names("chose"), term.Right("weight")}
	if plain {
		columns = append(columns, term.Right("× reward"))
	} else {
		columns = append(columns, term.Right("× (reward"), term.Right("− time)"), term.Right("+ expectations"))
	}
	t := indented(append(columns, term.Right("= adds"))...)
	for _, s := range sources {
		row := []string{s.ID.String(), s.Time, term.Clip(s.Zone, 15), term.Clip(s.Action, 22), number(s.Weight, 4), number(s.Reward, 2)}
		if !plain {
			row = append(row, number(s.TimeCharge, 2), signed(s.Expectations, 2))
		}
		t.Row(append(row, d.signedMoney(s.Contribution))...)
	}
	return d.printTable(fmt.Sprintf("Of %s with a share, these weigh most:", plural(b.Sources, "past decision")), t)
}

func (d debugger) printHistory(b *replay.Blame) {
	values := each(b.History, func(h replay.Belief) float64 { return h.Value })
	d.say("")
	d.say("Asked the same at each dawn, her table would have said:")
	d.say("  day 1  %s  %s  %s  now", d.money(values[0]), term.Sparkline(values, 60), d.money(b.Value))
	switch {
	case len(b.Flips) > 0:
		f := b.Flips[0]
		often := "once,"
		if b.FlipCount > 1 {
			often = plural(b.FlipCount, "time") + ", last"
		}
		d.say("  It flipped %s from %s to %s with the update of decision %s:", often, d.signedMoney(f.Before), d.signedMoney(f.After), f.ID)
		d.say("  day %d, at %s in %s, “%s”.", f.ID.Day, f.Time, f.Zone, f.Action)
	case b.Against != nil:
		d.say("  It never flipped.")
	}
}
