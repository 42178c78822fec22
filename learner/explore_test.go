package learner

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"ridesim/internal/exact"
)

func knownMenu(values ...float64) *Menu {
	m := &Menu{}
	for _, value := range values {
		m.Options = append(m.Options, Estimate{Belief: Belief{Known: value}})
	}
	return m
}

func TestOptionsAreDrawnAsOftenAsTheirProbabilitySays(t *testing.T) {
	const draws = 40_000
	for name, c := range map[string]struct {
		settings     Settings
		mode         Mode
		values, want []float64
		explored     float64
	}{
		"ties":         {Settings{}, Training, []float64{1, 1, 0, 1, 1}, []float64{0.25, 0.25, 0, 0.25, 0.25}, 0},
		"frozen":       {Settings{Epsilon: 1}, Frozen, []float64{0, 2, 1}, []float64{0, 1, 0}, 0},
		"ε":            {Settings{Epsilon: 0.3}, Training, []float64{0, 2, 1}, []float64{0.1, 0.8, 0.1}, 0.3},
		"ε with a tie": {Settings{Epsilon: 0.4}, Training, []float64{2, 0, 1, 2}, []float64{0.4, 0.1, 0.1, 0.4}, 0.4},
		"softmax": {
			Settings{Explore: "softmax", Temperature: 2}, Training,
			[]float64{1000, 1000 + 2*math.Log(2), 1000 + 2*math.Log(5)}, []float64{1.0 / 8, 2.0 / 8, 5.0 / 8}, 3.0 / 8,
		},
		"cold softmax": {Settings{Explore: "softmax", Temperature: 1e-310}, Training, []float64{-50, 7, 7}, []float64{0, 0.5, 0.5}, 0},
	} {
		c.settings.Rule = "sarsa"
		a, m := newAgent(t, c.settings, Shape{Cells: 1, Parts: 1}), knownMenu(c.values...)
		a.Begin(c.mode)
		shares, explored := make([]float64, len(c.values)), 0.0
		for i := range draws {
			choice := a.Choose(m, exact.NewKey(1, name).With(i))
			if p := m.Probability(choice.Option); !near(p, c.want[choice.Option], 1e-12) {
				t.Fatalf("%s: option %d has probability %v, want %v", name, choice.Option, p, c.want[choice.Option])
			}
			if shares[choice.Option] += 1.0 / draws; choice.Explored {
				explored += 1.0 / draws
			}
		}
		// Four standard errors of a share of one half.
		if tolerance := 2 / math.Sqrt(draws); !allNear(shares, c.want, tolerance) || !near(explored, c.explored, tolerance) {
			t.Errorf("%s: drew %.3f and explored %.3f, want %.3f and %.3f", name, shares, explored, c.want, c.explored)
		}
	}
}

func TestExplorationDecaysToItsFloor(t *testing.T) {
	for _, sharers := range []int{1, 3} {
		s := Textbook(1, 1, 0.8)
		s.Decay, s.EpsilonMin = 0.5, 0.02
		a, m := newAgent(t, s, Shape{Cells: 1, Parts: 1, Sharers: sharers}), knownMenu(0, 1)
		for day, want := range []float64{0.8, 0.4, 0.2, 0.1, 0.05, 0.025, 0.02, 0.02} {
			for range sharers {
				a.Begin(Training)
				if a.Choose(m, 0); !near(2*m.Probability(0), want, 1e-12) {
					t.Errorf("with %d sharers, ε on day %d is %v, want %v", sharers, day+1, 2*m.Probability(0), want)
				}
				a.End()
			}
		}
	}
}

func TestArgmaxMatchesAPlainSearch(t *testing.T) {
	value := rapid.SampledFrom([]float64{math.Inf(-1), -1, math.Copysign(0, -1), 0, 2, math.NaN()})
	rapid.Check(t, func(t *rapid.T) {
		values := append(rapid.SliceOf(value).Draw(t, "values"), math.Inf(-1))
		highest, want := math.Inf(-1), 0
		for _, v := range values {
			if v > highest {
				highest, want = v, 0
			}
			if v == highest {
				want++
			}
		}
		if best, ties := Argmax(values, Key(rapid.Uint64().Draw(t, "key"))); values[best] != highest || ties != want {
			t.Fatalf("got %v of %d ties, want %v of %d", values[best], ties, highest, want)
		}
	})
}
