package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ridesim/internal/term"
	"ridesim/replay"
)

func (d debugger) shift(ctx context.Context, f *shiftFlags) error {
	s, err := d.log.Shift(ctx, f.Driver, f.Day)
	if err != nil {
		return err
	}
	return d.print(s, func() error {
		d.say("Driver %d on day %d, %s, following %s", s.Driver, s.Day, s.Date.At(0).Format("Monday 2 January 2006"), describeLearner(s))
		d.say("Out from %s at %s, home at %s: %s and %s net in %.1f hours, or %s an hour.",
			term.Clip(s.Home, 24), s.Start, s.End, plural(int(s.Rides), "ride"), d.money(s.Net), s.Hours, d.money(s.NetPerHour))
		if !f.detail {
			return cmp.Or(d.printDecisions(s), d.printLedger(s), d.suggestFor(turningPoint(s)))
		}
		for i := range s.Decisions {
			d.say("")
			d.say("%s", strings.Repeat("─", 100))
			if err := d.printDecision(&s.Decisions[i]); err != nil {
				return err
			}
		}
		return d.printLedger(s)
	})
}

func describeLearner(s *replay.Shift) string {
	if s.Learning == nil {
		return s.Policy
	}
	traits := s.Learning.Rule
	if s.Learning.Pooled {
		traits += ", pooled"
	}
	if s.Frozen {
		traits += ", frozen"
	}
	return fmt.Sprintf("%s (%s)", s.Policy, traits)
}

func (d debugger) printDecisions(s *replay.Shift) error {
	columns := []term.Column{
		term.Right("N"), term.Left("time"), term.Names("in"), term.Names("chose"), term.Left("outcome"), term.Right("reward"), term.Right("return"),
	}
	if s.Learning != nil {
		columns = append(columns, term.Right("value"), term.Right("lead"), term.Right("TD error"))
	}
	t, marked := term.NewTable(append(columns, term.Left(""))...), map[string]bool{}
	for i := range s.Decisions {
		c := &s.Decisions[i]
		row := []string{
			fmt.Sprint(c.ID.N), c.Time, term.Clip(c.Zone, 18), term.Clip(c.Action, 24),
			fmt.Sprintf("%-6.6s %3.0fm", strings.Replace(c.Outcome, "cancelled", "cancel", 1), c.Minutes), blankIfZero(c.Reward), number(c.Return, 0),
		}
		if s.Learning != nil {
			row = append(row, valueCells(c)...)
		}
		letters := ""
		for _, m := range marks {
			if c.Why == m.code || slices.ContainsFunc(c.Flags, func(f replay.Flag) bool { return f.Code == m.code }) {
				letters, marked[m.code] = letters+m.letter, true
			}
		}
		t.Row(append(row, letters)...)
	}
	err := d.printTable("", t)
	d.say("")
	d.say("The last row bears the trip home. A return runs from its own row on.")
	if s.Learning != nil {
		d.say("It is discounted as her learner does, while the reward is plain money.")
		d.say("The value is that of her choice, and the lead is over her best other option.")
	}
	if slices.ContainsFunc(s.Decisions, courteous) {
		d.say("The lead counts her courtesy to the fleet, which is no part of a value.")
	}
	var legend []string
	for _, m := range marks {
		if marked[m.code] {
			legend = append(legend, m.letter+" "+m.meaning)
		}
	}
	if len(legend) > 0 {
		d.say("%s.", strings.Join(legend, ", "))
	}
	return err
}

// marks are the letters for a reason other than the usual one, and for each flag.
var marks = []struct{ code, letter, meaning string }{
	{"exploring", "E", "exploring"}, {"tie", "T", "a tie"}, {"untried", "U", "untried"},
	{"lucky", "L", "rests on one lucky ride"}, {"stale", "S", "stale evidence"}, {"crowded", "C", "a crowded zone"},
}

// valueCells spells a decision's value, its lead and its TD error, where it has them.
func valueCells(c *replay.Decision) []string {
	cells := make([]string, 3)
	if value := c.Options[c.Chosen-1].Value; value != nil {
		cells[0] = number(*value, 1)
		if c.RunnerUp > 0 {
			cells[1] = signed(c.Options[c.Chosen-1].Score()-c.Options[c.RunnerUp-1].Score(), 1)
		}
	}
	if c.Update != nil {
		cells[2] = signed(c.Update.TDError, 1)
	}
	return cells
}

func (d debugger) printLedger(s *replay.Shift) error {
	if s.Learning == nil {
		d.say("Policy %s has no Q-table, so there are no values, and nothing is forecast or discounted.", s.Policy)
		return nil
	}
	largest := func(figure func(*replay.Decision) float64) string {
		var parts []string
		for _, c := range weightiest(s.Decisions, 2, figure) {
			parts = append(parts, fmt.Sprintf("%s at %s (N %d)", d.signedMoney(figure(&c)), c.Time, c.ID.N))
		}
		if len(parts) == 0 {
			return "none"
		}
		return "largest: " + strings.Join(parts, ", ")
	}
	forecast := "the best value at her first decision"
	if s.Rate != 0 {
		forecast = fmt.Sprintf("%s for her time at %s a minute; first value %s", d.money(s.UsualPay), d.money(s.Rate), d.money(s.FirstValue))
	}
	t := indented(term.Left(""), term.Right(""), term.Left(""))
	t.Row("forecast", d.money(s.Forecast), forecast)
	t.Row("cost of her choices", d.signedMoney(s.ChoiceCost), largest(func(c *replay.Decision) float64 { return c.ChoiceCost }))
	t.Row("surprise", d.signedMoney(s.Surprise), largest(func(c *replay.Decision) float64 { return c.Surprise }))
	t.Row("return", d.money(s.Return), "her rewards, discounted as her learner does")
	return d.printTable("The ledger, by her table at dawn:", t)
}

// turningPoint returns the decision that moved the ledger most.
func turningPoint(s *replay.Shift) *replay.Decision {
	top := weightiest(s.Decisions, 1, func(c *replay.Decision) float64 { return c.ChoiceCost + c.Surprise })
	return &append(top, s.Decisions[0])[0]
}
