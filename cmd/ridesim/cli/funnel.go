package cli

import (
	"slices"
	"strings"

	"ridesim/event"
	"ridesim/internal/experiment"
	"ridesim/internal/survey"
	"ridesim/internal/term"
)

// sayFunnel prints how far requests got, unless every quote was completed, and what became of the rest.
func (a *app) sayFunnel(s event.Stages) {
	spell := func(share event.Share) string { return term.Percent(*share.Value) + " " + share.Label }
	if s.Quoted != s.Completed {
		a.say("Funnel: %s.", strings.Join(each(s.Reached(), spell), " → "))
	}
	if lost := slices.DeleteFunc(s.Lost(), func(share event.Share) bool { return *share.Value == 0 }); len(lost) > 0 {
		a.say("Lost: %s.", strings.Join(each(lost, spell), ", "))
	}
}

// printFunnels has a column for each share that is not zero in every row.
// If every quote was completed, it leaves out the stages before.
func (a *app) printFunnels(r *experiment.Report) error {
	arms, columns := standings(r), []term.Column{term.Left("funnel")}
	rows := each(arms, func(s experiment.Standing) []string { return []string{s.Name} })
	first := len(r.Baseline.Funnel.Reached()) - 1
	if slices.ContainsFunc(arms, func(s experiment.Standing) bool { return s.Funnel.Quoted != s.Funnel.Completed }) {
		first = 0
	}
	for i, share := range r.Baseline.Funnel.Shares() {
		if values := each(arms, func(s experiment.Standing) float64 { return *s.Funnel.Shares()[i].Value }); i >= first && slices.Max(values) > 0 {
			columns = append(columns, term.Right(share.Label))
			for arm, value := range values {
				rows[arm] = append(rows[arm], term.Percent(value))
			}
		}
	}
	t := term.NewTable(columns...)
	for _, row := range rows {
		t.Row(row...)
	}
	return a.printTable("", t)
}

func (a *app) printFunnelCheck(c *survey.FunnelCheck) error {
	t := term.NewTable(term.Left("share of requests"), term.Right("simulated"), term.Right("real"))
	row := func(stage string, simulated, observed float64) {
		if observed > 0 {
			t.Row(stage, term.Percent(simulated), term.Percent(observed))
		}
	}
	row("quoted by a driver", c.Simulated.Quoted, c.Observed.Quoted)
	row("booked", c.Simulated.Booked, c.Observed.Booked)
	row("completed", c.Simulated.Completed, c.Observed.Completed)
	a.say("")
	if err := t.Write(a.out); err != nil {
		return err
	}
	a.say("")
	a.say("The funnel is that of this scenario's first %s. It has no aim, since it follows", plural(c.Days, "day"))
	a.say("the requests per driver, which are assumed, and cancellations, which --scenario autos turns on.")
	return nil
}
