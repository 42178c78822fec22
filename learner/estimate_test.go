package learner

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"ridesim/internal/exact"
)

// bandit plays one-step episodes, in which an option pays what reward says of it.
func bandit(a *Agent, episodes int, options func(episode int) []Estimate, reward func(e *Estimate) float64) {
	for episode := range episodes {
		a.Begin(Training)
		m := &Menu{Options: options(episode)}
		option := a.Choose(m, exact.NewKey(1, "bandit").With(episode)).Option
		a.Act(m, option)
		a.Observe(reward(&m.Options[option]), 1)
		a.End()
	}
}

func TestAPriceLearnsTheSlopeHoweverLargeItsAmounts(t *testing.T) {
	for _, largest := range []float64{2, 1000} {
		a, _ := watchedAgent(t, Textbook(0.5, 1, 0), Shape{Cells: 2, Parts: 2, Priced: true})
		bandit(a, 400, func(episode int) []Estimate {
			return []Estimate{{Belief: Belief{Scale: 1, Amount: largest * float64(episode%5-2) / 2, Cells: [MaxParts]int32{0, 1}}}}
		}, func(e *Estimate) float64 { return 4 - 3*e.Amount })
		if price, level := a.Table.Value(0), a.Table.Value(1); !near(price, -3, 1e-6) || !near(level, 4, 1e-6) {
			t.Errorf("with amounts up to %v, she learned a price of %v and a level of %v, want -3 and 4", largest, price, level)
		}
	}
}

func TestBiasSteersChoicesAndLeavesValuesTrue(t *testing.T) {
	for rule := range rules {
		s := Textbook(0.5, 1, 0.5)
		s.Rule = rule
		a, _ := watchedAgent(t, s, Shape{Cells: 3, Parts: 1})
		rich, polite, before := Cell(0), Cell(1), Cell(2)
		polite.Bias = 100
		for episode := range 400 {
			key, first, second := exact.NewKey(1, rule).With(episode), &Menu{Options: []Estimate{before}}, &Menu{Options: []Estimate{rich, polite}}
			a.Begin(Training)
			a.Act(first, a.Choose(first, key).Option)
			a.Observe(0, 1)
			option := a.Choose(second, key).Option
			a.Act(second, option)
			a.Observe([]float64{9, 5}[option], 1)
			a.End()
		}
		a.Begin(Frozen)
		m := &Menu{Options: []Estimate{rich, polite}}
		if choice := a.Choose(m, 0); choice.Option != 1 || !near(a.Value(a.Table, &rich), 9, 1e-6) || !near(a.Value(a.Table, &polite), 5, 1e-6) {
			t.Errorf("%s chose option %d, of values %v and %v; want the biased one, 9 and 5", rule, choice.Option, a.Value(a.Table, &rich), a.Value(a.Table, &polite))
		}
		// What follows is what she will choose, and for Expected SARSA what she may.
		if want, known := map[string]float64{"q-learning": 5, "double-q": 5, "expected-sarsa": 6}[rule]; known && !near(a.Value(a.Table, &before), want, 1e-6) {
			t.Errorf("%s values the step before at %v, want %v", rule, a.Value(a.Table, &before), want)
		}
	}
}

func TestScoresAreValuesPlusBiases(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := anyAgent(t)
		train(a, rapid.Int64().Draw(t, "seed"), 2)
		m := &Menu{Options: []Estimate{{Belief{Known: 2, Minutes: 3, Scale: 0.5, Amount: -1.5, Cells: [MaxParts]int32{1, 4, 7, 10}}, 7, 2}}}
		a.Score(m)
		if want := a.Value(a.Table, &m.Options[0]) + a.Bias(a.Table, &m.Options[0]); math.Float64bits(m.Scores[0]) != math.Float64bits(want) {
			t.Fatalf("the score is %v, want %v", m.Scores[0], want)
		}
	})
}
