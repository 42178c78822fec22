package learner

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"ridesim/internal/exact"
)

// A chance is one way in which an action can turn out.
type chance struct {
	probability, reward, minutes float64
	next                         int
}

const home = -1 // the terminal state

// smallWorld lists the chances of each action in each of three states. State 1
// is a ledge, where exploring is dear, and state 2's larger fare takes too long.
var smallWorld = [3][2][]chance{
	{
		{{0.7, 2, 10, 1}, {0.3, 0, 5, 0}},
		{{0.5, 1, 40, 2}, {0.5, -1, 20, home}},
	},
	{
		{{0.8, 4, 15, 2}, {0.2, 6, 30, home}},
		{{1, -8, 5, home}},
	},
	{
		{{0.9, 4, 180, 0}, {0.1, 2, 60, home}},
		{{0.6, 3, 5, 1}, {0.4, 3, 10, home}},
	},
}

const (
	smallGamma    = 0.95
	smallHalfLife = 60
)

// valueIteration returns the Q at which each value is the mean reward plus the
// discounted mean of the next state's values, under the policy that Q implies.
func valueIteration(policy func(q []float64) (first float64)) []float64 {
	q := make([]float64, 2*len(smallWorld))
	for range 500 {
		old := slices.Clone(q)
		for cell := range q {
			q[cell] = 0
			for _, c := range smallWorld[cell/2][cell%2] {
				following := 0.0
				if c.next != home {
					next := old[2*c.next:][:2]
					following = policy(next)*next[0] + (1-policy(next))*next[1]
				}
				q[cell] += c.probability * (c.reward + smallGamma*math.Pow(0.5, c.minutes/smallHalfLife)*following)
			}
		}
	}
	return q
}

func epsilonGreedy(epsilon float64) func([]float64) float64 {
	return func(q []float64) float64 {
		if q[0] > q[1] {
			return 1 - epsilon/2
		}
		return epsilon / 2
	}
}

func boltzmann(temperature float64) func([]float64) float64 {
	return func(q []float64) float64 { return 1 / (1 + math.Exp((q[1]-q[0])/temperature)) }
}

func liveInSmallWorld(a *Agent, key exact.Key) {
	var m Menu
	a.Begin(Training)
	for state, step := key.With(-1).Below(len(smallWorld)), 0; state != home; step++ {
		m.Options = append(m.Options[:0], Cell(2*state), Cell(2*state+1))
		action := a.Choose(&m, key.With(2*step)).Option
		a.Act(&m, action)
		chances, draw := smallWorld[state][action], key.With(2*step+1).Float()
		for len(chances) > 1 && draw >= chances[0].probability {
			chances, draw = chances[1:], draw-chances[0].probability
		}
		a.Observe(chances[0].reward, chances[0].minutes)
		state = chances[0].next
	}
	a.End()
}

func TestEachRuleConverges(t *testing.T) {
	const epsilon, temperature, episodes, tolerance = 0.4, 6, 60_000, 0.08
	optimal := valueIteration(epsilonGreedy(0))
	soft := map[string][]float64{"epsilon": valueIteration(epsilonGreedy(epsilon)), "softmax": valueIteration(boltzmann(temperature))}
	if allNear(optimal, soft["epsilon"], 10*tolerance) || allNear(optimal, soft["softmax"], 10*tolerance) || allNear(soft["epsilon"], soft["softmax"], 2*tolerance) {
		t.Fatalf("this world cannot tell the answers apart: %v and %v", optimal, soft)
	}
	for _, rule := range []string{"q-learning", "double-q", "sarsa", "expected-sarsa"} {
		for _, explore := range []string{"epsilon", "softmax"} {
			for _, lambda := range []float64{0, 0.8} {
				t.Run(fmt.Sprintf("%s, %s, λ %v", rule, explore, lambda), func(t *testing.T) {
					a := newAgent(t, Settings{
						Rule: rule, Lambda: lambda, Alpha: 0.005, PriorVisits: 1, Gamma: smallGamma, HalfLife: smallHalfLife,
						Explore: explore, Epsilon: epsilon, Temperature: temperature, Decay: 1,
					}, Shape{Cells: len(optimal), Parts: 1})
					// A constant step leaves noise, which a mean over late episodes removes.
					got := make([]float64, len(optimal))
					for episode := -episodes / 3; episode < episodes; episode++ {
						liveInSmallWorld(a, exact.NewKey(1, "small world").With(episode))
						for cell := 0; episode >= 0 && cell < len(got); cell++ {
							e := Cell(cell)
							got[cell] += a.Value(a.Table, &e) / episodes
						}
					}
					want := optimal
					if rule == "sarsa" || rule == "expected-sarsa" {
						want = soft[explore]
					}
					if !allNear(got, want, tolerance) {
						t.Errorf("learned %.3f, want %.3f", got, want)
					}
				})
			}
		}
	}
}

// Ten options that all pay 0 on average: the highest of ten noisy estimates is
// above 0, and only double Q is not fooled by it.
func TestDoubleQHasNoMaximisationBias(t *testing.T) {
	const episodes = 20_000
	meanValue := func(rule string) (mean float64) {
		s := Textbook(0.2, 1, 1)
		s.Rule = rule
		a, first := newAgent(t, s, Shape{Cells: 11, Parts: 1}), Cell(10)
		for episode := range episodes {
			key := exact.NewKey(1, "bias").With(episode)
			a.Begin(Training)
			force(a, menuOf(10), 0)
			a.Observe(0, 1)
			m := menuOf(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
			a.Act(m, a.Choose(m, key).Option)
			a.Observe(key.For("noise").Normal(), 1)
			a.End()
			mean += a.Value(a.Table, &first) / episodes
		}
		return mean
	}
	if single, double := meanValue("q-learning"), meanValue("double-q"); single < 0.4 || !near(double, 0, 0.05) {
		t.Errorf("Q-learning values the state at %.3f and double Q at %.3f, want about 0.5 and 0", single, double)
	}
}

func TestRateSettlesOnTheRewardPerMinute(t *testing.T) {
	s := Textbook(0.1, 1, 0)
	s.RateWindow = 20_000
	a := newAgent(t, s, Shape{Cells: 1, Parts: 1, StartingRate: 9})
	for range 5000 {
		a.Begin(Training)
		for _, step := range [][2]float64{{100, 30}, {-10, 15}} {
			force(a, menuOf(0), 0)
			a.Observe(step[0], step[1])
		}
		a.End()
	}
	if got := a.Table.Value(RateCell); !near(got, 2, 0.01) {
		t.Errorf("the rate is %v, want 90 in 45 minutes", got)
	}
}
