package drivers

import "ridesim/event"

func init() {
	Register(Kind{
		Name: "hotspot",
		Does: "takes the best offer; with none, heads for the busiest zone nearby",
		Sees: "offers, heat map",
		New:  func() Policy { return &hotspot{Smoothing: DefaultSmoothing(), WithinMinutes: 8} },
	})
}

type hotspot struct {
	Smoothing
	WithinMinutes float64 `toml:"within_minutes" json:"within_minutes" min:"0" max:"240" doc:"the longest drive to a busier zone"`
}

func (h *hotspot) Decide(v *View) event.Decision {
	if len(v.Offers) > 0 {
		return v.BestOffer()
	}
	outlook := v.Outlook(&h.Smoothing)
	return v.Best(func(o *Option) float64 {
		if o.Minutes > h.WithinMinutes {
			return Never
		}
		return float64(outlook.Around(o.To).Demand)
	})
}
