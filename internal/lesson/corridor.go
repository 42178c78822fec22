package lesson

import (
	"fmt"
	"strconv"

	"ridesim/learner"
)

// CorridorDefaults has a reward for each step.
func CorridorDefaults() Settings {
	return Settings{Episodes: 5, Alpha: 1, Gammas: []float64{0.9, 0.5, 0.99}, Rewards: []float64{-0.1, -0.1, -0.1, -0.1, 10}}
}

// A Corridor is a fixed run of rewards, with no choices.
type Corridor struct {
	Settings Settings `json:"settings"`
	// Returns holds the return from each step at the first γ, and Terms those of the sum from step 0.
	Returns []float64 `json:"returns"`
	Terms   []Term    `json:"terms"`
	ByGamma []Returns `json:"by_gamma"`
	// Episodes are the learner's walks down the corridor.
	Cells    []string  `json:"cells"`
	Episodes []Episode `json:"episodes"`
}

// A Term is one reward in a return: Value = Weight × Reward.
type Term struct {
	Reward float64 `json:"reward"`
	Weight float64 `json:"weight"`
	Value  float64 `json:"value"`
}

// Returns holds the return from each step at one γ.
type Returns struct {
	Gamma   float64   `json:"gamma"`
	Returns []float64 `json:"returns"`
}

// RunCorridor runs the lesson. An error is a fault in the settings.
func RunCorridor(s Settings) (*Corridor, error) {
	if err := s.check(1, maxRewards, fmt.Sprintf("1 to %d numbers, one for each step", maxRewards)); err != nil {
		return nil, err
	}
	c := &Corridor{Settings: s}
	for _, gamma := range s.Gammas {
		c.ByGamma = append(c.ByGamma, Returns{gamma, learner.Returns(s.Rewards, func(int) float64 { return gamma })})
	}
	c.Returns = c.ByGamma[0].Returns

	corridor, weight := world{step: func(state, _ int) outcome {
		if state == len(s.Rewards)-1 {
			return outcome{reward: s.Rewards[state], next: end}
		}
		return outcome{reward: s.Rewards[state], next: state + 1}
	}}, 1.0
	for step, reward := range s.Rewards {
		corridor.states = append(corridor.states, state{strconv.Itoa(step), []string{"R"}})
		c.Terms = append(c.Terms, Term{reward, weight, weight * reward})
		weight *= s.Gammas[0]
	}
	p := newPupil(corridor, learner.Textbook(s.Alpha, s.Gammas[0], 0), 0)
	c.Cells, c.Episodes = p.cells, p.record(s.Episodes)
	return c, nil
}
