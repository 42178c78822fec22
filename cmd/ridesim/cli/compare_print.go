package cli

import (
	"fmt"
	"slices"
	"strings"

	"ridesim/internal/experiment"
	"ridesim/internal/term"
)

func (a *app) printComparison(r *experiment.Report) error {
	a.printSetting(r.Setting)
	if r.Adopters < r.Drivers {
		a.say("Figures are the whole fleet's, in which %s follow the policy and the rest %s.", term.Count(r.Adopters), r.Others)
	}
	guards := a.printGuards
	if len(r.Results) == 1 {
		guards = a.printPairedGuards
	}
	for _, section := range []func(*experiment.Report) error{a.printVerdicts, guards, a.printFunnels, a.printCurves, a.printSees, a.printCommands} {
		if err := section(r); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) printVerdicts(r *experiment.Report) error {
	t := term.NewTable(term.Left(""), term.Right("net/hour"), term.Right("difference"), term.Right(""), term.Right("95% interval"), term.Right("wins"), term.Left("verdict"))
	for _, c := range r.Ranked() {
		t.Row(c.Name, term.Money(r.Currency, c.NetPerHour, 2), term.SignedMoney(r.Currency, c.Diff, 2), spellPercent(c.DiffPct),
			spellPercents(c.Difference), fmt.Sprintf("%d/%d", c.Wins, r.Replicates), string(c.Verdict))
	}
	t.Row(r.Baseline.Name, term.Money(r.Currency, r.Baseline.NetPerHour, 2), "baseline")
	if err := a.printTable("", t); err != nil {
		return err
	}
	switch a.say(""); {
	case r.Replicates < experiment.MinReplicates:
		a.say("Intervals are paired t over replicates. A verdict needs --replicates %d or more.", experiment.MinReplicates)
	case len(r.Results) > 1:
		a.say("Intervals are paired t over replicates. Verdicts allow for the %d comparisons (Holm, 5%%).", len(r.Results))
	default:
		a.say("The interval is paired t over replicates.")
	}
	return nil
}

// standings lists the arms in the order of the verdicts.
func standings(r *experiment.Report) (all []experiment.Standing) {
	for _, c := range r.Ranked() {
		all = append(all, c.Standing)
	}
	return append(all, r.Baseline)
}

func (a *app) printGuards(r *experiment.Report) error {
	guards, columns := experiment.Metrics[1:], []term.Column{term.Left("")}
	for _, m := range guards {
		columns = append(columns, term.Right(m.Label))
	}
	t := term.NewTable(columns...)
	for _, s := range standings(r) {
		row := []string{s.Name}
		for _, m := range guards {
			row = append(row, spell(r.Currency, m.Unit, m.Of(s.Figures)))
		}
		t.Row(row...)
	}
	return a.printTable("", t)
}

// printPairedGuards has the room, with one contender, to give each figure its interval.
func (a *app) printPairedGuards(r *experiment.Report) error {
	c := r.Results[0]
	t := term.NewTable(term.Left(""), term.Right("baseline"), term.Right("contender"), term.Right("difference"), term.Right("95% interval"))
	for _, m := range experiment.Metrics[1:] {
		d := c.Differences[m.Key]
		t.Row(m.Label, spell(r.Currency, m.Unit, m.Of(r.Baseline.Figures)), spell(r.Currency, m.Unit, m.Of(c.Figures)),
			spellChange(r.Currency, m.Unit, d.Mean), spellInterval(r.Currency, m.Unit, d))
	}
	return a.printTable("", t)
}

func (a *app) printCurves(r *experiment.Report) error {
	learners := slices.DeleteFunc(standings(r), func(s experiment.Standing) bool { return s.Learning == nil })
	if len(learners) == 0 {
		return nil
	}
	columns := []term.Column{term.Left("days trained")}
	for _, point := range learners[0].Learning.Curve {
		columns = append(columns, term.Right(term.Count(point.Day)))
	}
	curves := term.NewTable(columns...)
	costs := term.NewTable(term.Left(""), term.Right("training gained"), term.Right("95% interval"), term.Right("exploring cost/hour"), term.Right("95% interval"))
	for _, s := range learners {
		row, l := []string{s.Name}, s.Learning
		for _, point := range l.Curve {
			row = append(row, spellPercent(point.DiffPct))
		}
		curves.Row(row...)
		costs.Row(s.Name, spellPercent(l.Gain.DiffPct), spellPercents(l.Gain),
			term.SignedMoney(r.Currency, l.ExploringCost.Mean, 2), spellInterval(r.Currency, experiment.Money, l.ExploringCost))
	}
	if err := a.printTable("Held-out learning curve: net/hour on the test days, against "+r.Baseline.Name, curves); err != nil {
		return err
	}
	return a.printTable("", costs)
}

func (a *app) printSees(r *experiment.Report) error {
	var sights []string
	policies := map[string][]string{}
	for _, s := range standings(r) {
		if policies[s.Sees] == nil {
			sights = append(sights, s.Sees)
		}
		if !slices.Contains(policies[s.Sees], s.Policy) {
			policies[s.Sees] = append(policies[s.Sees], s.Policy)
		}
	}
	t := term.NewTable(term.Left("policy"), term.Left("sees"))
	for _, sees := range sights {
		t.Row(strings.Join(policies[sees], ", "), sees)
	}
	return a.printTable("", t)
}

func (a *app) printCommands(r *experiment.Report) error {
	a.say("")
	a.say("Each row's first replicate, again with a log (--json has every command and digest):")
	for _, s := range standings(r) {
		a.say("  %s", s.Runs[0].Command)
	}
	return nil
}
