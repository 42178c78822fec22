package learner

import (
	"math"
	"slices"
	"testing"

	"ridesim/internal/exact"
)

func newAgent(t testing.TB, s Settings, shape Shape) *Agent {
	t.Helper()
	m, err := NewMethod(s, shape)
	if err != nil {
		t.Fatal(err)
	}
	return &Agent{Method: m, Table: m.NewTable()}
}

// menuOf returns a menu of single cells.
func menuOf(cells ...int) *Menu {
	m := &Menu{}
	for _, cell := range cells {
		m.Options = append(m.Options, Cell(cell))
	}
	return m
}

// force takes an option, whatever the agent would have drawn.
func force(a *Agent, m *Menu, option int) {
	a.Choose(m, 0)
	a.Act(m, option)
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

func allNear(a, b []float64, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return near(x, y, tolerance) })
}

// The track has states 0, 1 and 2. A step costs 1, but entering 2 pays 10 and ends the episode.
const (
	left = iota
	right
)

func trackCell(state, action int) int32 { return int32(2*state + action) }

func runTrack(a *Agent, key exact.Key, pick func(Choice) int) {
	a.Begin(Training)
	for state, step := 0, 0; state < 2; step++ {
		m := menuOf(2*state+left, 2*state+right)
		action := pick(a.Choose(m, key.With(step)))
		a.Act(m, action)
		if state = max(0, state+2*action-1); state == 2 {
			a.Observe(10, 1)
		} else {
			a.Observe(-1, 1)
		}
	}
	a.End()
}

func TestTrackEpisodeByEpisode(t *testing.T) {
	a := newAgent(t, Textbook(0.5, 0.9, 0), Shape{Cells: 4, Parts: 1})
	for episode, want := range [][]float64{{-0.5, 5}, {1.5, 7.5}, {3.625, 8.75}, {5.25, 9.375}} {
		runTrack(a, 0, func(Choice) int { return right })
		got := []float64{a.Table.Value(trackCell(0, right)), a.Table.Value(trackCell(1, right))}
		if !allNear(got, want, 1e-12) {
			t.Errorf("after episode %d, Q(0,R) and Q(1,R) are %v, want %v", episode+1, got, want)
		}
	}
	if a.Table.Coverage() != 0.5 || a.Table.Visits(trackCell(0, right)) != 4 || a.Table.Value(trackCell(0, left)) != 0 {
		t.Errorf("coverage %v with %d visits, want only the two R cells, 4 times each", a.Table.Coverage(), a.Table.Visits(1))
	}
}

func TestTrackReachesOptimalValues(t *testing.T) {
	a := newAgent(t, Textbook(0.5, 0.9, 0.5), Shape{Cells: 4, Parts: 1})
	for episode := range 500 {
		runTrack(a, exact.NewKey(1, "track").With(episode), func(c Choice) int { return c.Option })
	}
	for cell, want := range []float64{6.2, 8, 6.2, 10} {
		if got := a.Table.Value(int32(cell)); !near(got, want, 1e-9) {
			t.Errorf("Q(%d,%c) = %v, want %v", cell/2, "LR"[cell%2], got, want)
		}
	}
}

func TestTrackNeedsNoExploration(t *testing.T) {
	for seed := range int64(20) {
		a := newAgent(t, Textbook(0.5, 0.9, 0), Shape{Cells: 4, Parts: 1})
		for episode := range 60 {
			runTrack(a, exact.NewKey(seed, "track").With(episode), func(c Choice) int { return c.Option })
		}
		if got := a.Table.Value(trackCell(0, right)); !near(got, 8, 1e-9) || a.Updates != 2 {
			t.Errorf("seed %d: Q(0,R) = %v after a last episode of %d steps, want 8 and 2", seed, got, a.Updates)
		}
	}
}

func TestReturns(t *testing.T) {
	corridor := []float64{-0.1, -0.1, -0.1, -0.1, 10}
	for _, c := range []struct {
		rewards []float64
		gamma   float64
		want    []float64 // from the first steps, to four places
	}{
		{[]float64{10, 10, 10, 10}, 1, []float64{40}},
		{[]float64{10, 10, 10, 10}, 0.9, []float64{34.39}},
		{[]float64{-1, 10}, 1, []float64{9}},
		{[]float64{-1, 10}, 0.9, []float64{8}},
		{corridor, 0.9, []float64{6.2171, 7.019, 7.91, 8.9, 10}},
		{corridor, 0.5, []float64{0.4375}},
		{corridor, 0.99, []float64{9.2119}},
		{[]float64{-0.1, -0.1, -10, -0.1, 10}, 0.9, []float64{-1.8019}},
	} {
		backward := Returns(c.rewards, func(int) float64 { return c.gamma })
		if !allNear(backward[:len(c.want)], c.want, 5e-5) {
			t.Errorf("returns of %v at γ %v are %v, want %v", c.rewards, c.gamma, backward, c.want)
		}
		// At α 1, each episode carries the last reward back one more step.
		a := newAgent(t, Textbook(1, c.gamma, 0), Shape{Cells: len(c.rewards), Parts: 1})
		for range c.rewards {
			a.Begin(Training)
			for step, reward := range c.rewards {
				force(a, menuOf(step), 0)
				a.Observe(reward, 1)
			}
			a.End()
		}
		for from := range c.rewards {
			forward := 0.0
			for k, reward := range c.rewards[from:] {
				forward += math.Pow(c.gamma, float64(k)) * reward
			}
			if learned := a.Table.Value(int32(from)); !near(backward[from], forward, 1e-12) || !near(learned, forward, 1e-12) {
				t.Errorf("%v at γ %v from step %d: the sum is %v, the backward pass %v, the table %v", c.rewards, c.gamma, from, forward, backward[from], learned)
			}
		}
	}
}
