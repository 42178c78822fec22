package lesson

import (
	"errors"
	"math"

	"ridesim/internal/exact"
	"ridesim/learner"
)

// TrackDefaults has the rewards of a step and of the goal.
func TrackDefaults() Settings {
	return Settings{Episodes: 4, Alpha: 0.5, Gammas: []float64{0.9}, Seed: 1, Rewards: []float64{-1, 10}}
}

// A Track is Q-learning on states 0, 1 and 2, where entering 2 ends the episode.
type Track struct {
	Settings Settings `json:"settings"`
	// Chooses is set if she picks ε-greedily, and does not always go right.
	Chooses  bool      `json:"chooses"`
	Cells    []string  `json:"cells"`
	Episodes []Episode `json:"episodes"`
	Blame    Blame     `json:"blame"`
	ByGamma  []Result  `json:"by_gamma"`
}

// A Result sets what was learned at one γ beside the exact values.
type Result struct {
	Gamma   float64 `json:"gamma"`
	Q       Values  `json:"q"`
	Optimal Values  `json:"optimal"`
}

// RunTrack runs the lesson. An error is a fault in the settings.
func RunTrack(s Settings, chooses bool) (*Track, error) {
	if err := s.check(2, 2, "2 numbers, for a step and for the goal"); err != nil {
		return nil, err
	}
	stepReward, goalReward, right := s.Rewards[0], s.Rewards[1], 1
	track := world{[]state{{"0", []string{"L", "R"}}, {"1", []string{"L", "R"}}}, func(state, action int) outcome {
		if state == 1 && action == right {
			return outcome{reward: goalReward, next: end}
		}
		return outcome{reward: stepReward, next: action} // L always leads to 0, and R from 0 to 1
	}}

	t := &Track{Settings: s, Chooses: chooses}
	for i, gamma := range s.Gammas {
		if gamma == 1 && stepReward >= 0 {
			return nil, errors.New("at --gamma 1 a step must cost something, or she may pace the track for ever; lower γ or the first of --rewards")
		}
		p := newPupil(track, learner.Textbook(s.Alpha, gamma, s.Epsilon), exact.NewKey(s.Seed, "track"))
		if !chooses {
			p.script = &right
		}
		episodes, optimal := p.record(s.Episodes), optimalTrack(stepReward, goalReward, gamma)
		if i == 0 {
			t.Cells, t.Episodes, t.Blame = p.cells, episodes, p.blame(right, episodes)
		}
		t.ByGamma = append(t.ByGamma, Result{gamma, episodes[s.Episodes-1].Q, p.values(func(cell int32) float64 { return optimal[cell] })})
	}
	return t, nil
}

// optimalTrack solves the Bellman equations: it is best either to go straight to the goal, or never to.
func optimalTrack(step, goal, gamma float64) [4]float64 {
	forever := math.Inf(-1)
	if gamma < 1 {
		forever = step / (1 - gamma)
	}
	best1 := max(goal, forever)
	best0 := max(step+gamma*best1, forever)
	return [4]float64{step + gamma*best0, step + gamma*best1, step + gamma*best0, goal}
}
