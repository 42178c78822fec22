package drivers

import "ridesim/event"

// Rebalance names the policy whose drivers the platform advises.
const Rebalance = "rebalance"

func init() {
	Register(Kind{
		Name: Rebalance,
		Does: "takes the best offer; with none, goes where the platform's min-cost flow sends her",
		Sees: "more than a driver can: through the platform, true mean demand and every driver's place",
		New:  func() Policy { return &rebalance{} },
	})
}

type rebalance struct{ stay }

func (p *rebalance) Decide(v *View) event.Decision {
	if !v.Advised {
		return p.stay.Decide(v)
	}
	return event.Certain(event.Action{Verb: event.Go, Zone: v.Advice})
}
