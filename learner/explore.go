package learner

import (
	"math"

	"ridesim/internal/exact"
)

// A Menu is one decision's options. Reuse it from decision to decision, for any agent.
type Menu struct {
	// Options is the caller's to fill. [Agent.Choose] fills the rest.
	Options []Estimate
	// Scores rank the options: each is a value plus its bias.
	Scores []float64
	// Best is an option of the highest score, drawn from the Ties that have it.
	Best, Ties int

	key     exact.Key
	epsilon float64
	softmax []float64 // each option's probability; empty under ε-greedy
	mix     []share
}

// A Choice is the option that an agent would take.
type Choice struct {
	Option int
	// Explored is set when a draw overruled the scores.
	Explored bool
}

// The draws of one decision.
const (
	drawTie = iota
	drawExplore
	drawOption
	drawSide
)

// Choose scores the options and draws one. All its draws follow from key, which
// must differ between decisions. It changes nothing: see [Agent.Act].
func (a *Agent) Choose(m *Menu, key Key) Choice {
	a.Score(m)
	m.key, m.epsilon, m.softmax = key, 0, m.softmax[:0]
	m.Best, m.Ties = Argmax(m.Scores, key)
	switch {
	case a.exploring == 0:
		return Choice{Option: m.Best}
	case a.softmax:
		return m.drawSoftmax(a.exploring)
	}
	if m.epsilon = a.exploring; key.With(drawExplore).Float() < m.epsilon {
		return Choice{Option: key.With(drawOption).Below(len(m.Options)), Explored: true}
	}
	return Choice{Option: m.Best}
}

// Probability returns the chance that Choose had of drawing an option.
func (m *Menu) Probability(option int) float64 {
	if len(m.softmax) > 0 {
		return m.softmax[option]
	}
	p := m.epsilon / float64(len(m.Options))
	if m.Scores[option] == m.Scores[m.Best] {
		p += (1 - m.epsilon) / float64(m.Ties)
	}
	return p
}

func (m *Menu) drawSoftmax(temperature float64) Choice {
	total := 0.0
	for _, score := range m.Scores {
		weight := exact.Exp((score - m.Scores[m.Best]) / temperature)
		m.softmax, total = append(m.softmax, weight), total+weight
	}
	drawn, left := m.Best, m.key.With(drawOption).Float()
	for i := range m.softmax {
		m.softmax[i] /= total
		if left >= 0 && left < m.softmax[i] {
			drawn = i
		}
		left -= m.softmax[i]
	}
	return Choice{Option: drawn, Explored: m.Scores[drawn] < m.Scores[m.Best]}
}

// Argmax returns the index of the highest value, and how many share it. A tie
// is settled by the key's draw, never by position.
func Argmax(values []float64, key Key) (best, ties int) {
	// Held as bits, the highest so far needs no branch, which would be hard to guess.
	top, tied := math.Float64bits(math.Inf(-1)), false
	for i, value := range values {
		highest, bits := math.Float64frombits(top), math.Float64bits(value)
		if value == highest {
			tied = true
		}
		if value > highest {
			top, best = bits, i
		}
	}
	for i := 0; tied && i < len(values); i++ {
		if values[i] == math.Float64frombits(top) {
			if ties++; key.With(drawTie).With(i).Below(ties) == 0 {
				best = i
			}
		}
	}
	return best, max(ties, 1)
}
