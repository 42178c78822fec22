package cli

import (
	"cmp"
	"context"
	"fmt"

	"ridesim/event"
	"ridesim/internal/term"
	"ridesim/replay"
)

func (d debugger) highlights(ctx context.Context, f *shiftFlags) error {
	h, err := d.log.Highlights(ctx, f.Scope, f.limit)
	if err != nil {
		return err
	}
	return d.print(h, func() error {
		d.say("Worth a look, among %s on %s:", plural(h.Shifts, "shift"), dayRange(h.FirstDay, h.LastDay))
		t := term.NewTable(term.Left(""), term.Right("driver"), term.Right("day"), term.Left("policy"), term.Names("home"), term.Left("hours"),
			term.Right("rides"), term.Right("net"), term.Right("net/hour"), term.Right("surprise"))
		for i, shifts := range [][]replay.Overview{h.Worst, h.Best, h.Surprising} {
			heading := [...]string{"worst", "best", "most surprising"}[i]
			if i > 0 && len(shifts) > 0 {
				t.Row()
			}
			for _, s := range shifts {
				surprise := ""
				if s.HasTable {
					surprise = term.SignedMoney(d.log.Map.Currency, s.Surprise, 0)
				}
				t.Row(heading, fmt.Sprint(s.Driver), fmt.Sprint(s.Day), s.Policy, term.Clip(s.Home, 22), s.Start+"–"+s.End,
					term.Count(s.Rides), term.Money(d.log.Map.Currency, s.Net, 0), d.money(s.NetPerHour), surprise)
				heading = ""
			}
		}
		return cmp.Or(d.printTable("", t), d.suggest(d.shiftCommandOf(h.Worst[0].Driver, h.Worst[0].Day), "go through the worst"))
	})
}

func (d debugger) find(ctx context.Context, f *shiftFlags) error {
	zone, badZone := optional(f.zone, d.log.Map.Find)
	goTo, badGo := optional(f.goTo, d.log.Map.Find)
	at, badTime := optional(f.at, event.ParseClock)
	if err := cmp.Or(badZone, badGo, badTime); err != nil {
		return usageError{err}
	}
	found, err := d.log.Find(ctx, replay.Search{Scope: f.Scope, Zone: zone, Go: goTo, Time: at}, f.limit)
	if err != nil {
		return err
	}
	return d.print(map[string]any{"decisions": found}, func() error {
		if len(found) == 0 {
			d.say("No decision matches. Leave out a flag to widen the search.")
			return nil
		}
		t := term.NewTable(term.Left("decision"), term.Left("time"), term.Names("in"), term.Names("chose"), term.Left("why"), term.Left("outcome"), term.Right("reward"))
		for _, o := range found {
			t.Row(o.ID.String(), o.Time, o.Zone, o.Action, o.Why, o.Outcome, blankIfZero(o.Reward))
		}
		if err := t.Write(d.out); err != nil {
			return err
		}
		if len(found) == f.limit {
			d.say("The latest day's come first. A higher --limit may list more.")
		}
		return d.suggest(d.command("shift", found[0].ID), "the first of them in full")
	})
}

// optional parses a flag's text, and returns nil if there is none.
func optional[T any](text string, parse func(string) (T, error)) (*T, error) {
	if text == "" {
		return nil, nil
	}
	v, err := parse(text)
	return &v, err
}
