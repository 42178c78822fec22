// Package learner is tabular reinforcement learning: Q-tables, update rules,
// exploration and returns. It knows nothing of rides.
//
// An [Agent] sees only options, rewards and elapsed time. Each option's value
// is an [Estimate] that is linear in the cells of a [Table], and each update is
// linear in its reward, so any value can be traced exactly to past rewards.
package learner

import (
	"fmt"
	"math"

	"ridesim/internal/exact"
)

// Settings say how an agent learns and explores.
type Settings struct {
	Rule   string  `toml:"rule" json:"rule" oneof:"q-learning sarsa expected-sarsa double-q" doc:"what an update bootstraps from"`
	Lambda float64 `toml:"lambda" json:"lambda" min:"0" max:"1" doc:"λ: how much of each error reaches earlier decisions; 0 is one-step learning"`

	Alpha       float64 `toml:"alpha" json:"alpha" min:"0" max:"1" doc:"α: the step size, or its floor when prior_visits is set"`
	PriorVisits float64 `toml:"prior_visits" json:"prior_visits" min:"0" max:"60000" doc:"a cell's nth step is 1/(n + prior_visits) until that falls to alpha; 0 keeps the step at alpha"`

	Gamma      float64 `toml:"gamma" json:"gamma" min:"0" max:"1" doc:"γ: the discount for each decision"`
	HalfLife   float64 `toml:"half_life" json:"half_life" min:"0" max:"100000" doc:"minutes in which a reward loses half its weight, on top of gamma; 0 is no discount by time"`
	RateWindow float64 `toml:"rate_window" json:"rate_window" min:"0" max:"1000000" doc:"rewards are centred on the mean reward per minute over about this many minutes; 0 is no centring"`

	Explore        string  `toml:"explore" json:"explore" oneof:"epsilon softmax" doc:"how options are drawn while learning"`
	Epsilon        float64 `toml:"epsilon" json:"epsilon" min:"0" max:"1" doc:"ε: the chance of a random option in the first shift"`
	EpsilonMin     float64 `toml:"epsilon_min" json:"epsilon_min" min:"0" max:"1" doc:"where ε stops decaying"`
	Temperature    float64 `toml:"temperature" json:"temperature" min:"0" max:"1000000" doc:"the softmax temperature in the first shift, in units of reward"`
	TemperatureMin float64 `toml:"temperature_min" json:"temperature_min" min:"0" max:"1000000" doc:"where the temperature stops decaying"`
	Decay          float64 `toml:"decay" json:"decay" min:"0" max:"1" doc:"what ε and the temperature are multiplied by after each shift"`

	Pooled bool `toml:"pooled" json:"pooled" doc:"share one table, which takes each day's updates overnight"`
}

// Textbook returns the settings of plain Q-learning with a constant α and ε.
func Textbook(alpha, gamma, epsilon float64) Settings {
	return Settings{Rule: "q-learning", Alpha: alpha, Gamma: gamma, Explore: "epsilon", Epsilon: epsilon, Decay: 1}
}

// A Shape is the layout of a table.
type Shape struct {
	// Cells is the table's size, and Parts is how many cells each estimate sums.
	Cells, Parts int
	// Priced makes each estimate's first cell a price, for each unit of its Amount.
	// One price learns from every decision what a row of levels learns from a few each.
	Priced bool
	// StartingRate is the reward per minute that centring starts from.
	StartingRate float64
	// Sharers is how many agents share the table, if more than one.
	Sharers int
}

// A Method is settings made ready for one shape of table. Agents can share it.
type Method struct {
	Settings
	Shape
	// Discounts follows from the settings. Agents share it, so it must not be changed.
	Discounts Discounts

	rule  rule
	sides int       // 2 for double Q, which keeps two tables in one
	full  bool      // the shape is priced, with the most parts
	steps []float64 // by visit
}

// NewMethod checks that the rule and shape exist. Numeric ranges are the caller's to check.
func NewMethod(s Settings, shape Shape) (*Method, error) {
	m := &Method{Settings: s, Shape: shape, rule: rules[s.Rule], sides: 1, Discounts: Discounts{s.Gamma}, steps: stepSizes(s, shape.Parts)}
	if m.rule == nil {
		return nil, fmt.Errorf("there is no learning rule named %q", s.Rule)
	}
	if shape.Parts < 1 || shape.Parts > MaxParts {
		return nil, fmt.Errorf("an estimate sums 1 to %d cells, not %d", MaxParts, shape.Parts)
	}
	if m.full = shape.Priced && shape.Parts == MaxParts; s.Rule == "double-q" {
		m.sides = 2
	}
	for minutes := 1.0; s.HalfLife > 0 && minutes <= 24*60; minutes++ {
		m.Discounts = append(m.Discounts, s.Gamma*exact.Exp(-math.Ln2*minutes/s.HalfLife))
	}
	return m, nil
}

// Discount is [Discounts.After], on the method's own.
func (m *Method) Discount(minutes float64) float64 { return m.Discounts.After(minutes) }

// Discounts holds a discount for each whole number of minutes.
type Discounts []float64

// After returns the weight of what follows a decision that took so many minutes, which
// must not be negative: γ × 2^(−minutes/half-life), to the nearest minute and up to a day.
func (d Discounts) After(minutes float64) float64 {
	return d[min(uint(int(minutes+0.5)), uint(len(d)-1))]
}

// Weighs reports whether an update depends on options other than those taken.
func (m *Method) Weighs() bool { return m.Rule != "sarsa" }

// TableCells returns the length of this method's tables.
func (m *Method) TableCells() int { return m.sides * m.Cells }

// step returns the share of an error that goes to a cell on its nth visit.
func (m *Method) step(n uint16) float64 { return m.steps[min(int(n), len(m.steps)-1)] }

// stepSizes lists the step of each visit, until it falls to α.
func stepSizes(s Settings, parts int) (steps []float64) {
	for n := 0.0; s.PriorVisits > 0 && n <= math.MaxUint16 && 1/(n+s.PriorVisits) > s.Alpha; n++ {
		steps = append(steps, min(1, 1/(n+s.PriorVisits))/float64(parts))
	}
	return append(steps, s.Alpha/float64(parts))
}

// exploration returns ε, or the softmax temperature, after so many episodes on a table.
func (m *Method) exploration(episodes int) float64 {
	start, floor := m.Epsilon, m.EpsilonMin
	if m.Explore == "softmax" {
		start, floor = m.Temperature, m.TemperatureMin
	}
	level := start
	for n, factor := episodes/max(m.Sharers, 1), m.Decay; n > 0; n, factor = n/2, factor*factor {
		if n%2 == 1 {
			level *= factor
		}
	}
	return max(level, min(floor, start))
}
