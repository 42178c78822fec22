package lesson

import (
	"ridesim/internal/exact"
	"ridesim/learner"
)

// ExploreDefaults has the rewards of the near fare, the drive and the far fare.
func ExploreDefaults() Settings {
	return Settings{Episodes: 200, Alpha: 0.5, Gammas: []float64{0.9}, Epsilon: 0.1, Seed: 1, Rewards: []float64{2, -1, 10}}
}

// Drivers is how many learn side by side, each alone and with her own draws.
const Drivers = 200

// Explore is a world in which a decent fare nearby hides a better one a drive away.
type Explore struct {
	Settings Settings `json:"settings"`
	// Greedy is the first episodes of one driver who never explores, and tries the drive first.
	Greedy []Episode `json:"greedy"`
	// Groups holds, for each γ, drivers with ε = 0 and then drivers with the ε given.
	Groups []Group `json:"groups"`
}

// A Group is how some drivers did with one γ and ε.
type Group struct {
	Gamma   float64 `json:"gamma"`
	Epsilon float64 `json:"epsilon"`
	// Optimal is Q*, and Q the mean of their last tables.
	Optimal Values `json:"optimal"`
	Q       Values `json:"q"`
	// RightShare is, after each episode, the share whose table prefers a best first action.
	RightShare []float64 `json:"right_share"`
	// MeanReward is the undiscounted reward of an episode, over all of them.
	MeanReward float64 `json:"mean_reward"`
}

// The actions at the start, which are also the table's first cells.
const stay, drive = 0, 1

// RunExplore runs the lesson. An error is a fault in the settings.
func RunExplore(s Settings) (*Explore, error) {
	if err := s.check(3, 3, "3 numbers, for the near fare, the drive and the far fare"); err != nil {
		return nil, err
	}
	w := world{[]state{{"near", []string{"stay", "drive"}}, {"far", []string{"stay"}}}, func(state, action int) outcome {
		if action == drive {
			return outcome{reward: s.Rewards[1], next: 1}
		}
		return outcome{reward: s.Rewards[2*state], next: end}
	}}

	e := &Explore{Settings: s}
	// Her first choice is a tie, so some key soon starts with the drive.
	for n := 0; len(e.Greedy) == 0 || len(e.Greedy[0].Steps) == 1; n++ {
		e.Greedy = newPupil(w, learner.Textbook(s.Alpha, s.Gammas[0], 0), exact.NewKey(s.Seed, "explore").With(n)).record(min(s.Episodes, 4))
	}
	for _, gamma := range s.Gammas {
		e.Groups = append(e.Groups, runGroup(w, s, gamma, 0), runGroup(w, s, gamma, s.Epsilon))
	}
	return e, nil
}

func runGroup(w world, s Settings, gamma, epsilon float64) Group {
	g := Group{Gamma: gamma, Epsilon: epsilon, Q: Values{}, RightShare: make([]float64, s.Episodes)}
	optimal := []float64{s.Rewards[0], s.Rewards[1] + gamma*s.Rewards[2], s.Rewards[2]}
	gain := optimal[drive] - optimal[stay]
	for n := range Drivers {
		p := newPupil(w, learner.Textbook(s.Alpha, gamma, epsilon), exact.NewKey(s.Seed, "explore").With(n))
		for episode := range s.Episodes {
			p.live(func(_ bool, reward float64) { g.MeanReward += reward })
			if believed := p.agent.Table.Value(drive) - p.agent.Table.Value(stay); gain == 0 || believed*gain > 0 {
				g.RightShare[episode]++
			}
		}
		for cell, name := range p.cells {
			g.Q[name] += p.agent.Table.Value(int32(cell)) / Drivers
		}
		g.Optimal = p.values(func(cell int32) float64 { return optimal[cell] })
	}
	for episode := range g.RightShare {
		g.RightShare[episode] /= Drivers
	}
	g.MeanReward /= float64(Drivers * s.Episodes)
	return g
}
