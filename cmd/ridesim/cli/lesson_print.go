package cli

import (
	"fmt"
	"slices"

	"ridesim/internal/exact"
	"ridesim/internal/lesson"
	"ridesim/internal/term"
)

func (b *board) track(t *lesson.Track) {
	s := t.Settings
	b.say("The track:  0 ⇄ 1 → 2")
	b.heading("She starts at 0. R moves right; L moves left, or stays at 0. A step pays %s,", setting(s.Rewards[0]))
	if b.say("but entering 2 pays %s and ends the episode.", setting(s.Rewards[1])); t.Chooses {
		b.say("She picks at random with chance ε = %s, and otherwise by her table.", setting(s.Epsilon))
	} else {
		b.say("For now she always goes right.")
	}
	b.rule(s)
	b.updates(t.Episodes, shownEpisodes, s.Alpha, episodeTitle)

	b.heading("Her table, beside the exact Q*(s,a) = r + γ × max Q*(s′,·)")
	rows := [][]string{{""}}
	for _, cell := range t.Cells {
		rows[0] = append(rows[0], "Q("+cell+")")
	}
	row := func(name string, q lesson.Values) {
		rows = append(rows, append([]string{name}, b.numbers(each(t.Cells, func(cell string) float64 { return q[cell] }))...))
	}
	for _, r := range t.ByGamma {
		row(fmt.Sprintf("γ = %s, learned", setting(r.Gamma)), r.Q)
		row(fmt.Sprintf("γ = %s, exact", setting(r.Gamma)), r.Optimal)
	}
	b.table(1, rows)
	b.blame(t.Blame)
}

func (b *board) blame(blame lesson.Blame) {
	const shown = 8
	if b.heading("Blame: why is Q(%s) = %s?", blame.Cell, b.number(blame.Value)); len(blame.Parts) == 0 {
		b.say("  No reward has reached it.")
		return
	}
	rows, terms := [][]string{{"episode", "step", "reward", "× weight", "= share"}}, each(blame.Parts, func(p lesson.Part) float64 { return p.Contribution })
	for _, p := range blame.Parts[:min(len(terms), shown)] {
		rows = append(rows, []string{fmt.Sprint(p.Episode), p.Cell, b.number(p.Reward), trimmed(p.Weight, 6), b.number(p.Contribution)})
	}
	if rest := len(terms) - shown; rest > 0 {
		terms = append(terms[:shown], exact.Sum(terms[shown:]))
		rows = append(rows, []string{term.Count(rest) + " more", "", "", "", b.number(terms[shown])})
	}
	b.table(2, rows)
	b.heading("  %s = %s", b.number(exact.Sum(terms)), b.sum(terms))
	b.heading("Each path from a reward weighs α for each update that passed it on, γ for each")
	b.say("step back, and 1 − α for each later update that diluted it. Paths add up.")
}

func (b *board) corridor(c *lesson.Corridor) {
	s, gamma := c.Settings, setting(c.Settings.Gammas[0])
	b.say("The corridor: %s, each with a reward, and no choices.", plural(len(s.Rewards), "step"))

	b.heading("The return from step 0 is G = r₀ + γ × r₁ + γ² × r₂ + …, here with γ = %s", gamma)
	rows := [][]string{{"step", "reward", "× weight", "= term"}}
	for step, t := range c.Terms {
		rows = append(rows, []string{fmt.Sprint(step), b.number(t.Reward), trimmed(t.Weight, 6), b.number(t.Value)})
	}
	b.table(1, append(rows, []string{"G", "", "", b.number(exact.Sum(each(c.Terms, func(t lesson.Term) float64 { return t.Value })))}))

	b.heading("The backward Bellman pass, V = r + γ × V′, gives every step's return at once")
	rows, following := [][]string{{"", "", ""}}, 0.0
	for step, value := range slices.Backward(c.Returns) {
		rows = append(rows, []string{fmt.Sprintf("V(%d)", step), fmt.Sprintf("= %s + %s × %s", b.number(s.Rewards[step]), gamma, b.factor(following)), "= " + b.number(value)})
		following = value
	}
	b.table(3, rows)

	b.heading("The return from each step, by γ")
	rows = [][]string{{"step"}}
	for step := range s.Rewards {
		rows = append(rows, append([]string{fmt.Sprint(step)}, b.numbers(each(c.ByGamma, func(r lesson.Returns) float64 { return r.Returns[step] }))...))
	}
	for _, gamma := range s.Gammas {
		rows[0] = append(rows[0], "γ = "+setting(gamma))
	}
	b.table(1, rows)

	b.heading("A learner walks forward, so news goes back one step an episode (α = %s, γ = %s)", setting(s.Alpha), gamma)
	rows = [][]string{{"Q after episode"}}
	for _, cell := range c.Cells {
		rows = append(rows, []string{"Q(" + cell + ")"})
	}
	abridge(c.Episodes, shownEpisodes, func(e lesson.Episode) {
		rows[0] = append(rows[0], fmt.Sprint(e.Number))
		for i, cell := range c.Cells {
			rows[1+i] = append(rows[1+i], b.number(e.Q[cell]))
		}
	}, func(int) {})
	b.table(1, rows)
}

func (b *board) explore(e *lesson.Explore) {
	s, optimal := e.Settings, e.Groups[0].Optimal
	b.say("Why explore?")
	b.heading("Staying near pays %s. Driving on pays %s, and then the far fare pays %s.", setting(s.Rewards[0]), setting(s.Rewards[1]), setting(s.Rewards[2]))
	b.say("So Q*(near,stay) = %s, and Q*(near,drive) = %s + %s × %s = %s.", b.number(optimal["near,stay"]),
		b.number(s.Rewards[1]), setting(s.Gammas[0]), b.factor(s.Rewards[2]), b.number(optimal["near,drive"]))
	b.rule(s)
	b.heading("Take a driver with ε = 0, whose first toss of a coin sends her on the drive.")
	b.updates(e.Greedy, len(e.Greedy), s.Alpha, episodeTitle)
	b.heading("Only driving again can pass the far fare back to Q(near,drive), and with ε = 0")
	b.say("she drives only while that looks best.")

	b.heading("Now %d drivers for each ε, each alone for %s", lesson.Drivers, plural(s.Episodes, "episode"))
	rows := [][]string{{"γ", "ε", "Q*(drive)", "Q(drive)", "reward", "right at half-way", "at the end"}}
	for _, g := range e.Groups {
		rows = append(rows, []string{setting(g.Gamma), setting(g.Epsilon), trimmed(g.Optimal["near,drive"], 2), trimmed(g.Q["near,drive"], 2),
			trimmed(g.MeanReward, 2), term.Percent(g.RightShare[(s.Episodes-1)/2]), term.Percent(g.RightShare[s.Episodes-1])})
	}
	b.table(2, rows)
	b.heading("Q is their mean at the end, and the reward is the mean of an episode. A driver")
	b.say("is right if her table prefers what Q* does.")
}

func (b *board) indiranagar(l *lesson.Indiranagar) {
	s, money := l.Settings, func(v float64) string { return term.Money(l.Currency, v, 0) }
	b.places = 2
	b.say("Indiranagar, 18:40 on a dry weekday")
	b.heading("She has just dropped a fare. She picks a ward, and takes the first request that")
	b.say("starts there. She knows none of these figures, which are the built-in city's:")
	b.say("")
	rows := [][]string{{"choice", "ward", "drive", "cost", "requests/h", "wait", "net fare"}}
	for _, c := range l.Choices {
		rows = append(rows, []string{c.Action, c.Ward, fmt.Sprintf("%.1f km, %2.0f min", c.Km, c.Minutes), money(c.Cost),
			fmt.Sprintf("%.1f", c.RequestsPerHour), fmt.Sprintf("%.0f min", c.MeanWait), money(c.MeanNet)})
	}
	b.table(2, rows)
	b.rule(s)
	b.say("Here γ is for every %d minutes, so m minutes discount by %s^(m/%[1]d). Her choice", lesson.GammaMinutes, setting(s.Gammas[0]))
	b.say("only costs money: the fare comes a step later. She explores with ε = %s.", setting(s.Epsilon))

	b.updates(l.Episodes, 3, s.Alpha, func(e lesson.Episode) string {
		v := l.Evenings[e.Number-1]
		return fmt.Sprintf("Evening %d: %s; after %.0f min, %s to %s, %s net", e.Number, v.Action, v.Minutes, money(v.Fare), v.To, money(v.Net))
	})

	b.heading("Q(18:40, choice) after %s, beside the mean return of %s others", plural(s.Episodes, "evening"), term.Count(lesson.TestEvenings))
	rows = [][]string{{"γ", "choice", "tries", "learned", "true", ""}}
	for _, v := range l.ByGamma {
		for i, c := range l.Choices {
			rows = append(rows, []string{setting(v.Gamma), c.Action, term.Count(v.Tries[i]),
				money(v.Learned[i]) + highest(v.Learned, i), money(v.True[i]) + highest(v.True, i), "± " + money(v.Margin[i])})
		}
	}
	b.table(2, rows)
	b.heading("* marks the highest, and ± the 95%% interval. With a constant α, her values keep")
	b.say("moving with her latest fares.")
}

func highest(values []float64, i int) string {
	if values[i] == slices.Max(values) {
		return " *"
	}
	return " ·"
}
