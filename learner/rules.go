package learner

// A rule says what an update bootstraps from: a mix of the next decision's
// options, given that one of them was chosen and one side of the table learns.
type rule func(a *Agent, m *Menu, chosen, side int) []share

// A share is one option, as one side of the table values it, in a rule's mix.
type share struct {
	option, side int
	weight       float64
}

var rules = map[string]rule{
	"q-learning":     qLearning,
	"sarsa":          sarsa,
	"expected-sarsa": expectedSarsa,
	"double-q":       doubleQ,
}

// qLearning bootstraps from the best option, whichever was chosen.
func qLearning(_ *Agent, m *Menu, chosen, _ int) []share {
	if m.Scores[chosen] == m.Scores[m.Best] {
		return append(m.mix, share{option: chosen, weight: 1})
	}
	return append(m.mix, share{option: m.Best, weight: 1})
}

// sarsa bootstraps from the option chosen, and so learns the price of exploring.
func sarsa(_ *Agent, m *Menu, chosen, _ int) []share {
	return append(m.mix, share{option: chosen, weight: 1})
}

// expectedSarsa bootstraps from every option, by its chance of being chosen.
func expectedSarsa(_ *Agent, m *Menu, _, _ int) []share {
	mix := m.mix
	for option := range m.Options {
		mix = append(mix, share{option: option, weight: m.Probability(option)})
	}
	return mix
}

// doubleQ lets the side that learns name the best option and the other side
// value it, so that a lucky estimate cannot vouch for itself.
func doubleQ(a *Agent, m *Menu, _, side int) []share {
	scores := make([]float64, 0, 32)
	for i := range m.Options {
		scores = append(scores, a.valueOn(a.Table, &m.Options[i].Belief, side)+a.Bias(a.Table, &m.Options[i]))
	}
	best, _ := Argmax(scores, m.key)
	return append(m.mix, share{option: best, side: 1 - side, weight: 1})
}
