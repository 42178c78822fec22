package learner

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ridesim/internal/exact"
)

// watchedAgent returns an agent on a new table, and the list that its updates go to.
func watchedAgent(t *testing.T, s Settings, shape Shape) (*Agent, *[]*Update) {
	m, err := NewMethod(s, shape)
	if err != nil {
		t.Fatal(err)
	}
	updates := new([]*Update)
	return &Agent{Method: m, Table: m.NewTable(), Watch: func(u *Update) { *updates = append(*updates, u) }}, updates
}

func TestBlameOnTheTrack(t *testing.T) {
	a, updates := watchedAgent(t, Textbook(0.5, 0.9, 0), Shape{Cells: 4, Parts: 1})
	const right = 1
	for range 3 {
		a.Begin(Training)
		for state, reward := range []float64{-1, 10} {
			menu := Menu{Options: []Estimate{Cell(2 * state), Cell(2*state + right)}}
			a.Choose(&menu, exact.NewKey(1, "track"))
			a.Act(&menu, right)
			a.Observe(reward, 1)
		}
		a.End()
	}
	var value Sum
	asked := Cell(right)
	a.Spell(&value, &asked, 1)
	b := a.Blame(value)
	var direct, bootstrapped []float64
	for _, u := range slices.Backward(*updates) {
		c := b.Undo(u)
		direct, bootstrapped = append(direct, c.Direct*u.Reward), append(bootstrapped, c.Bootstrapped*u.Reward)
	}
	if value.On(a.Table) != 3.625 || !slices.Equal(direct, []float64{0, -0.5, 0, -0.25, 0, -0.125}) ||
		!slices.Equal(bootstrapped, []float64{0, 0, 2.25, 0, 2.25, 0}) {
		t.Errorf("Q(0,R) = %v, from %v directly and %v by bootstrap", value.On(a.Table), direct, bootstrapped)
	}
}

// weightByRerun is the slow oracle. It runs the updates forward from a zero
// table, with a reward of 1 in one of them and no other input.
func weightByRerun(value Sum, updates []*Update, rewarded int) float64 {
	cells := map[int32]float64{}
	read := func(s Sum) (v float64) {
		for _, t := range s.Terms {
			v += t.Weight * cells[t.Cell]
		}
		return v
	}
	for i, u := range updates {
		centred := -cells[RateCell] * u.Minutes
		if i == rewarded {
			centred++
		}
		tdError := centred + u.Discount*read(u.NextSum) - read(u.BeforeSum)
		for _, w := range u.Writes {
			cells[w.Cell] += w.Weight * tdError
		}
		cells[RateCell] += u.RateStep * centred
	}
	return read(value)
}

func TestBlameIsExactForEveryRule(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	estimate := func() Estimate {
		return Estimate{
			Belief: Belief{
				Known: random.NormFloat64(), Minutes: 9 * random.Float64(), Scale: float64(random.IntN(4)) / 3,
				Amount: 2 * random.NormFloat64(), Cells: [MaxParts]int32{random.Int32N(3), 3 + random.Int32N(4)},
			},
			Bias: random.NormFloat64(),
		}
	}
	for rule := range rules {
		for _, lambda := range []float64{0, 0.8} {
			s := Textbook(0.1, 0.95, 0.3)
			s.Rule, s.Lambda, s.PriorVisits, s.HalfLife, s.RateWindow = rule, lambda, 2, 60, 500
			a, updates := watchedAgent(t, s, Shape{Cells: 7, Parts: 2, Priced: true, StartingRate: 2})
			var start *Table
			for episode := range 8 {
				if episode == 2 {
					start, *updates = a.Table.Clone(), nil
				}
				a.Begin(Training)
				for step := range 12 {
					menu := Menu{Options: []Estimate{estimate(), estimate(), estimate()}}
					a.Act(&menu, a.Choose(&menu, exact.NewKey(int64(episode), "blame").With(step)).Option)
					if random.IntN(5) == 0 {
						a.Retract()
					}
					a.Observe(30*random.Float64(), 20*random.Float64())
				}
				a.End()
			}

			var preference Sum
			one, other := estimate(), estimate()
			one.Scale = 1
			a.Spell(&preference, &one, 1)
			a.Spell(&preference, &other, -1)
			b, blamed, changed := a.Blame(preference), preference.Constant, preference.On(start)
			for i, u := range slices.Backward(*updates) {
				c := b.Undo(u)
				blamed, changed = blamed+c.Of(u), changed+preference.Change(u)
				if want := weightByRerun(preference, *updates, i); math.Abs(c.Reward()-want) > 1e-12 {
					t.Fatalf("%s, λ %v: reward %d has weight %v, want %v", rule, lambda, i, c.Reward(), want)
				}
			}
			cells, rate := b.Starting(start)
			want := a.Value(a.Table, &one) - a.Value(a.Table, &other)
			if blamed += cells + rate; math.Abs(blamed-want) > 1e-10 || math.Abs(changed-want) > 1e-10 {
				t.Errorf("%s, λ %v: the parts sum to %v and the changes to %v, want %v", rule, lambda, blamed, changed, want)
			}
		}
	}
}
