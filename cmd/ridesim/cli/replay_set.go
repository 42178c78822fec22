package cli

import (
	"context"
	"fmt"
	"strings"

	"ridesim/event"
	"ridesim/internal/scenario"
	"ridesim/internal/term"
	"ridesim/replay"
)

// A relearned is what another learner makes of a log's steps.
type relearned struct {
	Label string   `json:"label"`
	Set   []string `json:"set"`
	// Summary is set for the whole fleet. Its tables digest is the other learner's.
	*replay.Summary
	Learning           []replay.Progress `json:"learning"`
	LoggedLearning     []replay.Progress `json:"logged_learning"`
	LoggedTablesDigest event.Digest      `json:"logged_tables_digest,omitzero"`
}

func (a *app) relearn(ctx context.Context, log *replay.Log, part replay.Part, sets []string) error {
	plan, err := scenario.AdjustLearners(log.Plan, log.Map, sets)
	if err != nil {
		return usageError{err}
	}
	other, err := a.fold(ctx, log.Relearn(plan), part, log.Days())
	if err != nil {
		return err
	}
	logged, err := a.fold(ctx, log, part, log.Days())
	if err != nil {
		return err
	}
	r := relearned{Label: "same data, different learner", Set: sets, Learning: other.Curve, LoggedLearning: logged.Curve}
	who := describeFleet(log)
	if part == log.Whole() {
		r.Summary, r.LoggedTablesDigest = &other.Summary, logged.Summary.TablesDigest
	} else {
		who = fmt.Sprintf("driver %d of %s", part.Drivers.First.Number(), who)
	}
	return a.print(r, func() error {
		a.say("%s: %s, %s", log.Map.Name, who, plural(len(r.Learning), "day"))
		a.say("Same data, different learner: %s.", strings.Join(sets, ", "))
		if err := a.printRelearned(log, &r); err != nil {
			return err
		}
		a.say("")
		a.say("The decisions and earnings are the logged ones. To see how this learner would drive, give it to 'ridesim compare'.")
		return nil
	})
}

func (a *app) printRelearned(log *replay.Log, r *relearned) error {
	if len(r.Learning) == 0 {
		return nil
	}
	t := term.NewTable(term.Left("mean |TD error|"), term.Right("day 1"), term.Left(""), term.Right(fmt.Sprint("day ", len(r.Learning))))
	for i, curve := range [][]replay.Progress{r.LoggedLearning, r.Learning} {
		errors := each(curve, func(p replay.Progress) float64 { return p.TDError })
		t.Row([...]string{"as logged", "relearned"}[i], term.Money(log.Map.Currency, errors[0], 2),
			term.Sparkline(errors, 32), term.Money(log.Map.Currency, errors[len(errors)-1], 2))
	}
	err := a.printTable("", t)
	if r.Summary != nil {
		a.say("")
		a.say("Tables %.16s as logged, and %.16s relearned.", r.LoggedTablesDigest, r.TablesDigest)
	}
	return err
}
