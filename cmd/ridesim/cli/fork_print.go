package cli

import (
	"cmp"
	"fmt"

	"ridesim/internal/experiment"
	"ridesim/internal/fork"
	"ridesim/internal/term"
)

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
	t := indented(term.Left(""), term.Names("as logged"), term.Right(""), term.Left(""), term.Left(""), term.Names("forked"), term.Right(""))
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
