// Package lesson runs the real learner in worlds small enough to check by hand,
// and keeps every number of its arithmetic.
package lesson

import (
	"cmp"
	"fmt"
	"math"
)

// Settings are what a teacher can change. Each lesson reads those that it needs.
type Settings struct {
	Episodes int     `json:"episodes"`
	Alpha    float64 `json:"alpha"`
	// Gammas holds the γ that is worked in full, then any to set beside it.
	Gammas  []float64 `json:"gammas"`
	Epsilon float64   `json:"epsilon"`
	Seed    int64     `json:"seed"`
	Rewards []float64 `json:"rewards,omitempty"`
}

// Limits that keep a lesson quick, and its tables on a screen.
const (
	maxEpisodes = 2000
	maxGammas   = 6
	maxRewards  = 100
	maxReward   = 1e6
)

// check names the first flag that is out of range, for a lesson that takes so many rewards.
func (s Settings) check(fewest, most int, rewards string) error {
	switch {
	case s.Episodes < 1 || s.Episodes > maxEpisodes:
		return fmt.Errorf("--episodes is %d, and must be from 1 to %d", s.Episodes, maxEpisodes)
	case len(s.Gammas) < 1 || len(s.Gammas) > maxGammas:
		return fmt.Errorf("--gamma takes 1 to %d values, not %d", maxGammas, len(s.Gammas))
	case len(s.Rewards) < fewest || len(s.Rewards) > most:
		return fmt.Errorf("--rewards takes %s, not %d", rewards, len(s.Rewards))
	}
	return cmp.Or(within("--alpha", 0, 1, s.Alpha), within("--epsilon", 0, 1, s.Epsilon),
		within("--gamma", 0, 1, s.Gammas...), within("--rewards", -maxReward, maxReward, s.Rewards...))
}

func within(flag string, low, high float64, values ...float64) error {
	for _, v := range values {
		if math.IsNaN(v) || v < low || v > high {
			return fmt.Errorf("%s has %v, and must be from %.7g to %.7g", flag, v, low, high)
		}
	}
	return nil
}
