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

func (d debugger) decision(ctx context.Context, text string) error {
	id, err := replay.ParseDecisionID(text)
	if err != nil {
		return err
	}
	s, err := d.log.Shift(ctx, id.Driver, id.Day)
	if err != nil {
		return err
	}
	c, err := s.Decision(id.N)
	if err != nil {
		return err
	}
	return d.print(c, func() error {
		return cmp.Or(d.printDecision(c), d.suggest(append(d.questions(c), d.shiftCommandOf(id.Driver, id.Day), "the whole shift")...))
	})
}

func (d debugger) suggestFor(c *replay.Decision) error {
	return d.suggest(append([]string{d.command("shift", c.ID), "its options, and the update"}, d.questions(c)...)...)
}

// questions returns the blame and the fork to try on a decision, as suggest takes them.
func (d debugger) questions(c *replay.Decision) (commands []string) {
	other := c.RunnerUp
	if other > 0 {
		commands = append(commands, d.command("blame", c.ID)+" --against best", "what taught her this preference")
	} else if other = 1; c.Chosen == 1 {
		other = len(c.Options)
	}
	if other != c.Chosen && d.log.Plan.CheckCode() == nil {
		commands = append(commands, d.forkCommandOf(c.ID, &c.Options[other-1]), "what if she had chosen otherwise")
	}
	return commands
}

// printDecision shows one decision in full.
func (d debugger) printDecision(c *replay.Decision) error {
	d.say("%s", where(&c.Occasion))
	if err := d.printOptions(c); err != nil {
		return err
	}
	t := term.NewTable(term.Left(""), term.Left(""))
	why := map[string]string{"best": "nothing else looked as good", "tie": "a draw settled a tie", "exploring": "she was exploring"}[c.Why]
	t.Row("chose", fmt.Sprintf("%s: %s (probability %.3g)", c.Action, why, c.Probability))
	if c.Advice != "" {
		t.Row("advice", "the platform suggested "+c.Advice)
	}
	t.Row("outcome", fmt.Sprintf("%s; %.0f min", outcomes[c.Outcome], c.Minutes))
	t.Row("reward", d.spellReward(c))
	t.Row("return", d.money(c.Return)+" from here on")
	if u := c.Update; u != nil {
		d.spellUpdate(t, u, c)
	} else if c.CreditedTo.N > 0 {
		t.Row("update", fmt.Sprintf("none of its own: its reward and time go to decision %s", c.CreditedTo))
	}
	if len(c.Reached) > 0 {
		t.Row("credit", "share of the fare in her values by the shift's end: "+spellReach(c.Reached))
	}
	for _, flag := range c.Flags {
		t.Row(flag.Code, term.Clip(flag.Text, 108))
	}
	return d.printTable("", t)
}

var outcomes = map[string]string{
	"waited": "she waited", "lost": "she did not get the ride, and waited", "moved": "she drove there empty",
	"rode": "she carried the rider", "cancelled": "the ride was called off before the pickup",
}

func (d debugger) printOptions(c *replay.Decision) error {
	columns := []term.Column{term.Left(""), term.Right("#"), term.Left("option"), term.Right("min"), term.Right("net")}
	options, valued := slices.Clone(c.Options), c.Options[0].Value != nil
	if valued {
		columns = append(columns, term.Right("value"), term.Right("visits"))
		slices.SortStableFunc(options, func(x, y replay.Option) int { return cmp.Compare(y.Score(), x.Score()) })
	}
	if courteous(*c) {
		columns = append(columns, term.Right("courtesy"))
	}
	if options[0].Surge != 0 {
		columns = append(columns, term.Right("surge"))
	}
	t := term.NewTable(append(columns, term.Left(""))...)
	for _, o := range options {
		row := []string{" ", fmt.Sprint(o.Number), term.Clip(o.Action, 25), number(o.Minutes, 0), signed(o.Net, 2)}
		if o.Number == c.Chosen {
			row[0] = "→"
		}
		if valued {
			row = append(row, number(*o.Value, 2), term.Count(o.Visits))
		}
		if courteous(*c) {
			row = append(row, blankIfZero(o.Courtesy))
		}
		if o.Surge != 0 {
			row = append(row, fmt.Sprintf("×%.2f", o.Surge))
		}
		if offer := o.Offer; offer != nil {
			pay := term.Money(d.log.Map.Currency, offer.Pay, 0)
			row = append(row, fmt.Sprintf("offer %d: %s from %s, %s", offer.Number, pay, term.Clip(offer.From, 10), offer.Fate))
		}
		t.Row(row...)
	}
	return d.printTable("", t)
}

// courteous reports whether more than values ranked a decision's options.
func courteous(c replay.Decision) bool {
	return slices.ContainsFunc(c.Options, func(o replay.Option) bool { return o.Courtesy != 0 })
}

func (d debugger) spellReward(c *replay.Decision) string {
	p, parts := c.RewardParts, []string{}
	names := [...]string{"fare", "fee", "running cost", "trip home"}
	for i, amount := range [...]float64{p.Fare, p.Fee, p.RunningCost, p.TripHome} {
		if amount != 0 {
			parts = append(parts, names[i]+" "+d.signedMoney(amount))
		}
	}
	if len(parts) == 0 {
		return d.money(0)
	}
	return d.signedMoney(c.Reward) + ": " + strings.Join(parts, ", ")
}

// spellUpdate fills in the TD error's formula, and lists the cells that it moved.
func (d debugger) spellUpdate(t *term.Table, u *replay.Update, c *replay.Decision) {
	operand := func(v float64) string {
		if text := number(v, 2); text[0] != '-' {
			return text
		}
		return "(" + number(v, 2) + ")"
	}
	words, numbers := "reward", number(u.Reward, 2)
	if u.Rate != 0 {
		words, numbers = words+" − rate × minutes", fmt.Sprintf("%s − %s × %.1f", numbers, operand(u.Rate), u.Minutes)
	}
	t.Row("TD error", "= "+words+" + discount × next value − value")
	t.Row("", fmt.Sprintf("= %s + %.3f × %s − %s = %s", numbers, u.Discount, operand(u.Next), operand(u.Before), signed(u.TDError, 2)))
	if number(c.Reward, 2) != number(u.Reward, 2) {
		t.Row("", "  (this reward takes in the decisions that follow and have no update of their own)")
	}
	if chosenAt := *c.Options[c.Chosen-1].Value; number(chosenAt, 2) != number(u.Before, 2) {
		t.Row("", fmt.Sprintf("  (she chose on a value of %s; the update read it afresh, from the table that it wrote to)", number(chosenAt, 2)))
	}
	const most = 8
	heading := "update"
	for _, w := range u.Writes[max(len(u.Writes)-most, 0):] {
		t.Row(heading, fmt.Sprintf("%.4f × %s = %s to “%s”", w.Step, operand(u.TDError), signed(w.Change, 2), term.Clip(w.Cell, 72)))
		heading = ""
	}
	if more := len(u.Writes) - most; more > 0 {
		t.Row("", fmt.Sprintf("and, by traces, %s of earlier decisions", plural(more, "more cell")))
	}
}

func spellReach(reached []replay.Reach) string {
	const most = 3
	var parts []string
	for _, r := range reached[:min(len(reached), most)] {
		parts = append(parts, fmt.Sprintf("%s at N %d", term.Percent(r.Share), r.Decision.N))
	}
	if len(reached) > most {
		parts = append(parts, fmt.Sprintf("%d more", len(reached)-most))
	}
	return strings.Join(parts, ", ")
}
