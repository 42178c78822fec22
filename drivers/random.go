package drivers

import "ridesim/event"

func init() {
	Register(Kind{
		Name: "random",
		Does: "takes the best offer; with none, waits or moves at random",
		Sees: "offers",
		New:  func() Policy { return &random{} },
	})
}

type random struct{}

func (*random) Decide(v *View) event.Decision {
	if len(v.Offers) > 0 {
		return v.BestOffer()
	}
	return v.Best(func(*Option) float64 { return 0 })
}
