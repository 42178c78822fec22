package lesson

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ridesim/city"
	"ridesim/internal/testkit"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }

// checkArithmetic works each printed update by hand, on a table of its own.
func checkArithmetic(t interface{ Fatalf(string, ...any) }, episodes []Episode, alpha float64) {
	q := Values{}
	for _, e := range episodes {
		for _, s := range e.Steps {
			want := q[s.Cell] + alpha*(s.Reward+s.Discount*s.Next-q[s.Cell])
			if !near(s.Before, q[s.Cell]) || !near(s.After, want) {
				t.Fatalf("episode %d has %+v, want %v to become %v", e.Number, s, q[s.Cell], want)
			}
			q[s.Cell] = want
		}
		for cell, value := range e.Q {
			if !near(value, q[cell]) {
				t.Fatalf("after episode %d Q(%s) is %v, want %v", e.Number, cell, value, q[cell])
			}
		}
	}
}

func TestAnyTrackAddsUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tenths := func(name string, low, high int) float64 { return float64(rapid.IntRange(low, high).Draw(t, name)) / 10 }
		step, goal, gamma := tenths("step", -30, 30), tenths("goal", -100, 100), tenths("gamma", 0, 9)
		s := Settings{rapid.IntRange(1, 8).Draw(t, "episodes"), tenths("alpha", 0, 10), []float64{gamma}, tenths("epsilon", 0, 10), rapid.Int64().Draw(t, "seed"), []float64{step, goal}}
		track := testkit.Must(RunTrack(s, true))
		checkArithmetic(t, track.Episodes, s.Alpha)

		sum := 0.0
		for _, p := range track.Blame.Parts {
			sum += p.Weight * p.Reward
		}
		if want := track.ByGamma[0].Q["0,R"]; !near(sum, want) {
			t.Fatalf("blame sums to %v, want %v", sum, want)
		}
		q := track.ByGamma[0].Optimal
		v0, v1 := max(q["0,L"], q["0,R"]), max(q["1,L"], q["1,R"])
		if !near(q["0,L"], step+gamma*v0) || !near(q["0,R"], step+gamma*v1) || !near(q["1,L"], step+gamma*v0) || q["1,R"] != goal {
			t.Fatalf("%v does not satisfy the Bellman equations", q)
		}
	})
}

func TestAnExploringDriverLearnsTheWholeTrack(t *testing.T) {
	s := TrackDefaults()
	s.Episodes, s.Epsilon, s.Gammas = 500, 0.5, []float64{0.9, 0.5, 1}
	for _, r := range testkit.Must(RunTrack(s, true)).ByGamma {
		for cell, want := range r.Optimal {
			if !near(r.Q[cell], want) {
				t.Errorf("at γ %v she learned Q(%s) = %v, want %v", r.Gamma, cell, r.Q[cell], want)
			}
		}
	}
}

func TestPacingForEverIsCutShort(t *testing.T) {
	s := TrackDefaults()
	s.Episodes, s.Epsilon, s.Rewards = 30, 0.1, []float64{5, 1}
	cut := slices.DeleteFunc(testkit.Must(RunTrack(s, true)).Episodes, func(e Episode) bool { return !e.Truncated })
	if len(cut) == 0 {
		t.Fatal("no episode was cut short")
	}
	if steps := cut[len(cut)-1].Steps; len(steps) != maxSteps || steps[maxSteps-1].Next < 45 {
		t.Errorf("got %d steps ending in %+v, want a bootstrap from about 5/(1 − 0.9)", len(steps), steps[len(steps)-1])
	}
}

func TestTheLongestCorridorIsLearnedWhole(t *testing.T) {
	s := CorridorDefaults()
	s.Episodes, s.Rewards = maxRewards, slices.Repeat([]float64{1, -2}, maxRewards/2)
	c := testkit.Must(RunCorridor(s))
	checkArithmetic(t, c.Episodes, s.Alpha)
	for step, cell := range c.Cells {
		if got := c.Episodes[s.Episodes-1].Q[cell]; !near(got, c.Returns[step]) {
			t.Errorf("Q(%s) is %v, and the return %v", cell, got, c.Returns[step])
		}
	}
}

func TestNeverExploringGetsStuck(t *testing.T) {
	s := ExploreDefaults()
	s.Gammas = []float64{0.9, 0.2}
	e, last := testkit.Must(RunExplore(s)), s.Episodes-1
	checkArithmetic(t, e.Greedy, s.Alpha)
	if q := e.Greedy[3].Q; q["far,stay"] != 5 || q["near,drive"] != -0.5 {
		t.Errorf("got %v, want a driver who has seen the far fare and still shuns the drive", q)
	}
	stuck, curious, myopic := e.Groups[0], e.Groups[1], e.Groups[3]
	if stuck.RightShare[last] != 0 || curious.RightShare[last] < 0.95 || curious.MeanReward < 3*stuck.MeanReward {
		t.Errorf("shares %v and %v are right, earning %v and %v", stuck.RightShare[last], curious.RightShare[last], stuck.MeanReward, curious.MeanReward)
	}
	if myopic.Optimal["near,drive"] != 1 || myopic.RightShare[last] != 1 {
		t.Errorf("at γ 0.2 all should stay, but Q* is %v and %v are right", myopic.Optimal, myopic.RightShare[last])
	}
}

func TestIndiranagarFollowsTheCity(t *testing.T) {
	s := IndiranagarDefaults()
	s.Epsilon, s.Episodes = 1, maxEpisodes
	l, m := testkit.Must(RunIndiranagar(s)), testkit.Must(city.Bengaluru().Map())
	checkArithmetic(t, l.Episodes, s.Alpha)
	if want := m.Leg(testkit.Must(m.Find("Indiranagar")), testkit.Must(m.Find("Domlur"))).Km(); l.Choices[1].Km != want || l.Choices[0].Cost != 0 {
		t.Errorf("got %+v, want a free stay and %v km to Domlur", l.Choices, want)
	}
	for _, c := range l.Choices {
		if ratio := c.MeanWait * c.RequestsPerHour / 60; ratio < 0.75 || ratio > 1.33 {
			t.Errorf("%s: she waits %v minutes for %v requests an hour", c.Ward, c.MeanWait, c.RequestsPerHour)
		}
	}
	// One value is noisy, but its mean over the later evenings is the true one.
	for i, c := range l.Choices {
		mean := 0.0
		for _, e := range l.Episodes[s.Episodes/2:] {
			mean += e.Q[c.Cell] / float64(s.Episodes/2)
		}
		if want := l.ByGamma[0].True[i]; math.Abs(mean/want-1) > 0.15 {
			t.Errorf("%s: she believes %v, and the truth is %v", c.Action, mean, want)
		}
	}
	for n, e := range l.Episodes {
		if want := math.Pow(0.9, math.Round(l.Evenings[n].Minutes)/GammaMinutes); !near(e.Steps[0].Discount, want) {
			t.Fatalf("after %v minutes the discount is %v, want %v", l.Evenings[n].Minutes, e.Steps[0].Discount, want)
		}
	}
	// The manual says that patience decides the answer.
	if hasty, patient := l.ByGamma[1].True, l.ByGamma[2].True; hasty[0] != slices.Max(hasty) || patient[2] != slices.Max(patient) {
		t.Errorf("the true values are %v at γ 0.5 and %v at γ 0.99", hasty, patient)
	}
}
