package drivers

import "ridesim/event"

func init() {
	Register(Kind{
		Name: "stay",
		Does: "takes the offer that pays best per minute, and never moves",
		Sees: "offers",
		New:  func() Policy { return &stay{} },
	})
}

type stay struct{}

func (*stay) Decide(v *View) event.Decision {
	if len(v.Offers) > 0 {
		return v.BestOffer()
	}
	return event.Certain(event.Action{Verb: event.Wait})
}

// BestOffer takes the offer with the most net money per minute. There must be an offer.
func (v *View) BestOffer() event.Decision {
	return v.Best(func(o *Option) float64 {
		if o.Verb != event.Take {
			return Never
		}
		return o.Net / max(o.Minutes, 1)
	})
}
