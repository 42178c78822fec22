package replay

import "ridesim/learner"

// A stake is what one decision's numbers count for in a value.
//
// A learner that centres rewards charges for every minute at a rate that is
// itself a mean of rewards. Those charges can be booked in two exact ways:
// passed on to the rewards that set the rate, or left where the time was spent.
type stake struct {
	// Credit weighs its reward.
	learner.Credit
	// expected is the known part of the option she took, which its update set against the reward.
	expected float64
	// promised is what the known parts of its options add, since the act before bootstrapped from them.
	promised float64
	// rate is the price of its minutes, and foreseen what the charges for those options' minutes add.
	rate, foreseen float64
}

// local returns what the decision adds to the value, with time charged where it was spent.
func (s *stake) local(reward, minutes float64) float64 {
	return s.Target()*(reward-s.rate*minutes) + s.expectations()
}

func (s *stake) expectations() float64 { return s.promised + s.foreseen - s.Target()*s.expected }

// sweep takes a blame back over the record's updates, and returns each decision's stake in the memory given.
func (r *record) sweep(b *learner.Blame, stakes []stake) []stake {
	stakes = append(stakes[:0], make([]stake, len(r.steps))...)
	for act := len(r.updates) - 1; act >= 0; act-- {
		u := r.updates[act]
		credit := b.Undo(u)
		if credit == (learner.Credit{}) {
			continue
		}
		first, end := r.span(act)
		for k := first; k < end; k++ {
			stakes[k].Credit, stakes[k].rate = credit, u.Rate
		}
		next := credit.Target() * u.Discount
		stakes[first].expected = u.BeforeSum.Constant
		stakes[first].foreseen = -credit.Target() * u.BeforeSum.Weight(learner.RateCell) * u.Rate
		stakes[end].promised = next * u.NextSum.Constant
		stakes[end].foreseen += next * u.NextSum.Weight(learner.RateCell) * u.Rate
	}
	return stakes[:r.decisions()]
}
