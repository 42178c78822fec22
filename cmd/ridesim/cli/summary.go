package cli

import (
	"fmt"
	"strings"

	"ridesim/event"
	"ridesim/internal/term"
	"ridesim/replay"
)

// printSummary prints what run and replay have in common.
func (a *app) printSummary(log *replay.Log, s *replay.Summary) error {
	a.say("%s: %s, %s, seed %d", log.Map.Name, describeFleet(log), plural(len(s.Curve), "day"), log.Plan.Seed)
	if len(s.Curve) == 0 {
		return nil
	}
	a.say("")
	if err := a.chartEarnings(log, each(s.Curve, func(p replay.Point) float64 { return p.NetPerHour })); err != nil {
		return err
	}
	t := term.NewTable(term.Left(""), term.Right("net/hour"), term.Right("served"), term.Right("rider wait"), term.Right("empty km"), term.Right("exploring"))
	for _, days := range replay.FirstAndLastWeek(s.Curve) {
		sum := replay.Sum(days)
		t.Row(dayRange(days[0].Day, days[len(days)-1].Day), term.Money(log.Map.Currency, sum.NetPerHour(), 2), term.Percent(sum.ServedShare()),
			fmt.Sprintf("%.1f min", sum.WaitMinutes()), term.Percent(sum.EmptyShare()), term.Percent(sum.ExploredShare()))
	}
	a.say("")
	if err := t.Write(a.out); err != nil {
		return err
	}
	if len(s.Curve) > 7 {
		a.say("Weather and demand vary by day: 'ridesim compare' tells what a policy gains.")
	}
	if err := a.printGroups(log, s.Curve); err != nil {
		return err
	}
	a.say("")
	a.say("%s requests, %s served, %s transitions.", term.Count(s.Requests), term.Count(s.Served), term.Count(s.Transitions))
	a.sayFunnel(s.Funnel)
	a.say("Digest %.16s, tables %.16s.", s.Digest, s.TablesDigest)
	return nil
}

// printGroups prints what each policy of a mixed fleet earned.
func (a *app) printGroups(log *replay.Log, curve []replay.Point) error {
	if curve[0].Groups == nil {
		return nil
	}
	columns := []term.Column{term.Left("net/hour")}
	for _, g := range curve[0].Groups {
		columns = append(columns, term.Right(term.Count(g.Drivers)+" on "+g.Policy))
	}
	t := term.NewTable(columns...)
	for _, days := range replay.FirstAndLastWeek(curve) {
		row := []string{dayRange(days[0].Day, days[len(days)-1].Day)}
		for i := range curve[0].Groups {
			work := event.SumWork(each(days, func(p replay.Point) event.Work { return p.Groups[i].Work }))
			row = append(row, term.Money(log.Map.Currency, work.NetPerHour(), 2))
		}
		t.Row(row...)
	}
	err := a.printTable("", t)
	a.say("The groups take rides from each other, so their gap is no rollout effect: see 'ridesim adoption'.")
	return err
}

func (a *app) chartEarnings(log *replay.Log, perHour []float64) error {
	title := "Net earnings per hour"
	if len(perHour) >= 28 {
		title, perHour = title+", mean of the last 7 days", replay.WeeklyMean(perHour)
	}
	return term.Chart{
		Title: title, XLabel: "day", Values: perHour,
		Format: func(v float64, decimals int) string { return term.Money(log.Map.Currency, v, decimals) },
	}.Write(a.out)
}

func describeFleet(log *replay.Log) string {
	var parts []string
	for _, g := range log.Plan.Groups {
		parts = append(parts, plural(g.Drivers, "driver")+" on "+g.Policy)
	}
	return strings.Join(parts, " and ")
}
