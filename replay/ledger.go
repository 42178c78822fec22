package replay

import (
	"ridesim/internal/exact"
	"ridesim/learner"
)

// A Ledger sets a shift's return against her table at dawn:
//
//	Return = Forecast + ChoiceCost + Surprise
//
// Each is summed from its own terms. Without a table nothing is forecast or
// discounted, and all of the return is surprise.
type Ledger struct {
	// Return is the sum of her rewards, discounted as her learner does.
	Return float64 `json:"return"`
	// Forecast is FirstValue, the best value at her first decision, plus UsualPay.
	Forecast   float64 `json:"forecast"`
	FirstValue float64 `json:"first_value"`
	// UsualPay is her discounted minutes at the Rate a minute that her learner centres rewards on, if it does.
	UsualPay float64 `json:"usual_pay"`
	Rate     float64 `json:"rate"`
	// ChoiceCost is what she gave up by options that the dawn table did not value most. It is never positive.
	ChoiceCost float64 `json:"choice_cost"`
	// Surprise is the discounted sum of the dawn table's TD errors.
	Surprise float64 `json:"surprise"`
}

// An Entry is one decision's line in the ledger.
type Entry struct {
	// Return is the discounted return from this decision on.
	Return float64 `json:"return"`
	// ChoiceCost and Surprise are its terms of the ledger's sums, discounted to the shift's start.
	ChoiceCost float64 `json:"choice_cost"`
	Surprise   float64 `json:"surprise"`
}

// ledger needs a record with menus.
func (r *record) ledger(method *learner.Method) (l Ledger, entries []Entry) {
	n := r.decisions()
	entries = make([]Entry, n)
	rewards, minutes, discounts := make([]float64, n), make([]float64, n), make([]float64, n)
	for k := range n {
		rewards[k], minutes[k] = r.reward(k)
		discounts[k] = 1
	}
	if r.dawn != nil {
		l.Rate = r.dawn.Value(learner.RateCell)
	}
	best, taken := r.dawnValues(method)
	l.FirstValue = best[0]

	// What she earned before her learner's first decision was never forecast.
	for k := 0; k < n && r.actOf(k) < 0; k++ {
		l.UsualPay += l.Rate * minutes[k]
		entries[k].Surprise = rewards[k] - l.Rate*minutes[k]
	}
	weight := 1.0
	for act := range r.acts {
		first, end := r.span(act)
		earned, took := exact.Sum(rewards[first:end]), exact.Sum(minutes[first:end])
		discount := method.Discount(took)
		l.UsualPay += weight * l.Rate * took
		entries[first].ChoiceCost = weight * (taken[act] - best[act])
		entries[first].Surprise = weight * (earned - l.Rate*took + discount*best[act+1] - taken[act])
		discounts[end-1], weight = discount, weight*discount
	}
	for k, following := range learner.Returns(rewards, func(k int) float64 { return discounts[k] }) {
		entries[k].Return = following
		l.ChoiceCost += entries[k].ChoiceCost
		l.Surprise += entries[k].Surprise
	}
	l.Return, l.Forecast = entries[0].Return, l.FirstValue+l.UsualPay
	return l, entries
}

// dawnValues returns, by act, the dawn table's value of the best option and of
// the one taken. best has a last value of 0, for the shift's end.
func (r *record) dawnValues(method *learner.Method) (best, taken []float64) {
	best, taken = make([]float64, len(r.acts)+1), make([]float64, len(r.acts))
	for act, k := range r.acts {
		m := &r.menus[k]
		taken[act] = method.Value(r.dawn, &m.estimates[m.chosen])
		best[act] = taken[act]
		for i := range m.estimates {
			best[act] = max(best[act], method.Value(r.dawn, &m.estimates[i]))
		}
	}
	return best, taken
}
