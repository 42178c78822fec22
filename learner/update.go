package learner

// An Update is one step of learning with its numbers filled in. With every
// cell read before any is written:
//
//	Error = Reward − Rate × Minutes + Discount × Next − Before
//	cell += Weight × Error                       for each of Writes
//	rate += RateStep × (Reward − Rate × Minutes)
type Update struct {
	Reward, Minutes, Rate, Discount float64
	// Before is the action's value, and Next what the rule bootstrapped from.
	Before, Next       float64
	BeforeSum, NextSum Sum
	Error              float64
	Writes             []Term
	RateStep           float64
}

func (a *Agent) describe(discount, before, tdError, rateStep float64) *Update {
	u := &Update{
		Reward: a.reward, Minutes: a.minutes, Rate: a.Table.rate, Discount: discount,
		Before: before, Next: a.backup.value, Error: tdError, RateStep: rateStep,
		Writes: make([]Term, 0, a.Parts*(1+len(a.trail))),
	}
	a.spellOn(&u.BeforeSum, &a.last, a.backup.side, 1)
	if a.backup.spelled != nil {
		u.NextSum = *a.backup.spelled
	}
	return u
}

// Returns gives the discounted return from each step of an episode, by the
// backward Bellman pass G = reward + discount × G′.
func Returns(rewards []float64, discount func(step int) float64) []float64 {
	returns, following := make([]float64, len(rewards)), 0.0
	for step := len(rewards) - 1; step >= 0; step-- {
		following = rewards[step] + float64(discount(step)*following)
		returns[step] = following
	}
	return returns
}
