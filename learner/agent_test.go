package learner

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ridesim/internal/exact"
)

// teach runs a one-step episode, which at α 1 sets a cell to the reward.
func teach(a *Agent, cell int, reward float64) {
	a.Begin(Training)
	force(a, menuOf(cell), 0)
	a.Observe(reward, 0)
	a.End()
}

func cellsOf(a *Agent) (values []float64) {
	for cell := range int32(a.TableCells()) {
		values = append(values, a.Table.Value(cell))
	}
	return values
}

func TestOnlyTruncationBootstraps(t *testing.T) {
	for _, truncated := range []bool{false, true} {
		a := newAgent(t, Textbook(1, 0.5, 0), Shape{Cells: 3, Parts: 1})
		teach(a, 1, 4)
		teach(a, 2, 20)
		a.Begin(Training)
		force(a, menuOf(0), 0)
		a.Observe(3, 1)
		next, want := menuOf(1, 2), []float64{3, 4, 20}
		if a.Choose(next, 0); truncated {
			a.Truncate(next, 0)
			want[0] = 3 + 0.5*20
		} else {
			a.End()
		}
		if got := cellsOf(a); !slices.Equal(got, want) || a.Updates != 1 {
			t.Errorf("truncated %v: the table is %v after %d updates, want %v after 1", truncated, got, a.Updates, want)
		}
	}
}

func TestEachRuleBootstrapsFromItsOwnMix(t *testing.T) {
	for rule, want := range map[string]float64{"q-learning": 20, "sarsa": 4, "expected-sarsa": 0.25*4 + 0.75*20} {
		s := Textbook(1, 1, 0.5)
		s.Rule = rule
		a := newAgent(t, s, Shape{Cells: 3, Parts: 1})
		teach(a, 1, 4)
		teach(a, 2, 20)
		a.Begin(Training)
		force(a, menuOf(0), 0)
		a.Observe(0, 1)
		force(a, menuOf(1, 2), 0)
		a.Observe(4, 1)
		a.End()
		if got := a.Table.Value(0); got != want {
			t.Errorf("%s bootstraps from %v, want %v", rule, got, want)
		}
	}
}

func TestARetractedActionLeavesNoMark(t *testing.T) {
	run := func(interrupted bool) *Agent {
		s := Textbook(0.5, 0.9, 0)
		s.HalfLife, s.Lambda, s.RateWindow = 30, 0.5, 100
		a := newAgent(t, s, Shape{Cells: 3, Parts: 1})
		teach(a, 1, 8)
		teach(a, 2, 100)
		a.Begin(Training)
		force(a, menuOf(0), 0)
		if interrupted {
			a.Observe(1, 10)
			force(a, menuOf(2), 0)
			a.Retract()
			a.Observe(2, 20)
		} else {
			a.Observe(3, 30)
		}
		force(a, menuOf(1), 0)
		a.Observe(5, 1)
		a.End()
		return a
	}
	if got, want := run(true), run(false); got.Table.Digest() != want.Table.Digest() || got.Updates != 2 {
		t.Errorf("got %v after %d updates, want %v after 2", cellsOf(got), got.Updates, cellsOf(want))
	}
}

func TestTracesReachBackUntilSheExplores(t *testing.T) {
	for _, c := range []struct {
		rule     string
		explores bool
		want     []float64
	}{
		{"sarsa", false, []float64{1, 4, 16}},
		{"q-learning", false, []float64{1, 4, 16}},
		{"sarsa", true, []float64{1, 4, 16}},
		{"q-learning", true, []float64{0.25, 1, 16}}, // all that the better option, worth 2, passes back
	} {
		s := Textbook(1, 0.5, 0)
		s.Rule, s.Lambda = c.rule, 0.5
		a, last := newAgent(t, s, Shape{Cells: 4, Parts: 1}), menuOf(2)
		if teach(a, 3, 2); c.explores {
			last = menuOf(2, 3)
		}
		a.Begin(Training)
		for step, m := range []*Menu{menuOf(0), menuOf(1), last} {
			force(a, m, 0)
			a.Observe([]float64{0, 0, 16}[step], 1)
		}
		a.End()
		if got := cellsOf(a)[:3]; !slices.Equal(got, c.want) {
			t.Errorf("%s, exploring %v: got %v, want %v", c.rule, c.explores, got, c.want)
		}
	}
}

func TestFallingStepsGiveTheMean(t *testing.T) {
	s := Textbook(0, 1, 0)
	s.PriorVisits = 2
	a := newAgent(t, s, Shape{Cells: 1, Parts: 1})
	for _, reward := range []float64{10, 20, 60} {
		teach(a, 0, reward)
	}
	if got := a.Table.Value(0); !near(got, 90.0/(3+2), 1e-12) {
		t.Errorf("got %v, want the mean of the rewards and two zeros", got)
	}
}

func TestDiscountHalvesEachHalfLife(t *testing.T) {
	s := Textbook(1, 0.9, 0)
	s.HalfLife = 45
	a := newAgent(t, s, Shape{Cells: 1, Parts: 1})
	for minutes, halvings := range map[float64]float64{0: 0, 45: 1, 89.6: 2, 1440: 32, 1e6: 32} {
		if got, want := a.Discount(minutes), 0.9*math.Pow(0.5, halvings); !near(got/want, 1, 1e-12) {
			t.Errorf("after %v minutes the discount is %v, want %v", minutes, got, want)
		}
	}
}

func TestNewMethodRefusesWhatDoesNotExist(t *testing.T) {
	for rule, parts := range map[string]int{"magic": 1, "sarsa": 0, "double-q": MaxParts + 1} {
		if _, err := NewMethod(Settings{Rule: rule}, Shape{Cells: 9, Parts: parts}); err == nil {
			t.Errorf("rule %s with %d parts was accepted", rule, parts)
		}
	}
}

// cellsPerPart is small, so that wandering agents meet the same cells again.
const cellsPerPart = 3

// anyAgent draws an agent with any of the rules and features.
func anyAgent(t *rapid.T) *Agent {
	oneOf := func(name string, values ...float64) float64 { return rapid.SampledFrom(values).Draw(t, name) }
	parts := rapid.IntRange(1, MaxParts).Draw(t, "parts")
	m, err := NewMethod(Settings{
		Rule:    rapid.SampledFrom([]string{"q-learning", "sarsa", "expected-sarsa", "double-q"}).Draw(t, "rule"),
		Explore: rapid.SampledFrom([]string{"epsilon", "softmax"}).Draw(t, "explore"),
		Lambda:  oneOf("lambda", 0, 0.7), Alpha: 0.1, PriorVisits: oneOf("prior visits", 0, 2),
		Gamma: oneOf("gamma", 0.9, 1), HalfLife: oneOf("half-life", 0, 60), RateWindow: oneOf("rate window", 0, 500),
		Epsilon: 0.4, Temperature: 5, Decay: 0.9,
	}, Shape{Cells: parts * cellsPerPart, Parts: parts, Priced: rapid.Bool().Draw(t, "priced"), StartingRate: 1.5})
	if err != nil {
		t.Fatal(err)
	}
	return &Agent{Method: m, Table: m.NewTable()}
}

// wander takes the numbered steps of an episode of random menus and rewards, and retracts some.
func wander(a *Agent, key exact.Key, from, to int) {
	for step := from; step < to; step++ {
		key, m := key.With(step), &Menu{}
		for i := range 1 + key.For("options").Below(4) {
			key := key.For("option").With(i)
			e := Estimate{Belief: Belief{Known: key.With(0).Normal(), Minutes: float64(key.With(1).Below(9)), Scale: float64(key.With(2).Below(5)) / 4}}
			e.Amount, e.Bias = 3*key.For("amount").Normal(), key.For("bias").Normal()
			for part := range a.Parts {
				e.Cells[part] = int32(part*cellsPerPart + key.With(3+part).Below(cellsPerPart))
			}
			m.Options = append(m.Options, e)
		}
		if a.Act(m, a.Choose(m, key).Option); key.For("retract").Below(5) == 0 {
			a.Retract()
		}
		a.Observe(10*key.For("reward").Normal(), float64(key.For("minutes").Below(40)))
	}
}

func train(a *Agent, seed int64, episodes int) {
	for episode := range episodes {
		a.Begin(Training)
		wander(a, exact.NewKey(seed, "train").With(episode), 0, 12)
		if m := menuOf(0); episode%3 == 2 && a.Parts == 1 {
			a.Truncate(m, a.Choose(m, 0).Option)
		} else {
			a.End()
		}
	}
}

// evaluate reads a sum off a copy of the table.
func evaluate(s Sum, cells map[int32]float64) float64 {
	value := s.Constant
	for _, term := range s.Terms {
		value += term.Weight * cells[term.Cell]
	}
	return value
}

func TestUpdatesEquationsReproduceTheTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, updates := anyAgent(t), 0
		cells := map[int32]float64{RateCell: a.Table.Value(RateCell)}
		a.Watch = func(u *Update) {
			updates++
			before, next := evaluate(u.BeforeSum, cells), evaluate(u.NextSum, cells)
			centred := u.Reward - cells[RateCell]*u.Minutes
			tdError := centred + u.Discount*next - before
			if got, want := []float64{u.Before, u.Next, u.Rate, u.Error}, []float64{before, next, cells[RateCell], tdError}; !allNear(got, want, 1e-9) {
				t.Fatalf("update %d reports before, next, rate and error %v, want %v", updates, got, want)
			}
			for _, w := range u.Writes {
				cells[w.Cell] += w.Weight * tdError
			}
			cells[RateCell] += u.RateStep * centred
			for cell := int32(RateCell); int(cell) < a.TableCells(); cell++ {
				if !near(a.Table.Value(cell), cells[cell], 1e-9) {
					t.Fatalf("after update %d cell %d holds %v, and the equations give %v", updates, cell, a.Table.Value(cell), cells[cell])
				}
			}
		}
		if train(a, rapid.Int64().Draw(t, "seed"), 6); updates < 30 {
			t.Fatalf("only %d updates were reported", updates)
		}

		e, spelled := Estimate{Belief: Belief{Known: 2, Minutes: 3, Scale: 0.5, Amount: -1.5, Cells: [MaxParts]int32{0, 3, 6, 9}}, Bias: 7}, Sum{}
		if a.Spell(&spelled, &e, -2); !near(evaluate(spelled, cells), -2*a.Value(a.Table, &e), 1e-9) {
			t.Fatalf("%+v is not -2 × %v", spelled, a.Value(a.Table, &e))
		}
	})
}

func TestWatchingFreezingAndCloningChangeNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plain, seed := anyAgent(t), rapid.Int64().Draw(t, "seed")
		watched := &Agent{Method: plain.Method, Table: plain.NewTable(), Watch: func(*Update) {}}
		train(plain, seed, 3)
		train(watched, seed, 3)
		key := exact.NewKey(seed, "later")
		watched.Begin(Frozen)
		wander(watched, key, 0, 10)
		watched.End()
		if watched.Table.Digest() != plain.Table.Digest() {
			t.Fatal("watching, or a frozen episode, changed the table")
		}

		plain.Begin(Training)
		wander(plain, key, 0, 5)
		clone := plain.Clone(plain.Table.Clone())
		for _, a := range []*Agent{plain, &clone} {
			wander(a, key, 5, 10)
			a.End()
		}
		if clone.Table.Digest() != plain.Table.Digest() || plain.Table.Digest() == watched.Table.Digest() {
			t.Fatal("a clone made in mid-episode learned something else, or nobody learned")
		}
	})
}
