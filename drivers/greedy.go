package drivers

import "ridesim/event"

func init() {
	Register(Kind{
		Name: "greedy",
		Does: "maximises expected net earnings per minute over the next ride",
		Sees: seesEverything,
		New:  func() Policy { return &greedy{Smoothing: DefaultSmoothing(), Choosiness: 0.7, MoveMargin: 0.1} },
	})
}

// seesEverything is all that a view holds.
const seesEverything = "offers, heat map, place, clock, home, shift end"

type greedy struct {
	Smoothing
	Choosiness float64 `toml:"choosiness" json:"choosiness" min:"0" max:"5" doc:"she declines an offer that pays less per minute than this share of what waiting promises"`
	MoveMargin float64 `toml:"move_margin" json:"move_margin" min:"0" max:"1" doc:"the share by which a move's promise is marked down"`
}

func (g *greedy) Decide(v *View) event.Decision {
	outlook, left := v.Outlook(&g.Smoothing), v.MinutesLeft()
	return v.Best(func(o *Option) float64 {
		net, minutes, trust := o.Net, o.Minutes, 1.0
		if o.Verb != event.Take {
			rideNet, rideMinutes := v.TypicalRide(o.To)
			net, minutes, trust = net+rideNet, minutes+outlook[o.To].WaitMinutes()+rideMinutes, g.Choosiness
		}
		if o.Verb == event.Go {
			trust *= 1 - g.MoveMargin
		}
		if minutes >= left {
			homeMinutes, homeCost := v.Drive(o.To, v.Home)
			net, minutes = net-homeCost, minutes+homeMinutes
		}
		return trust * net / max(minutes, 1)
	})
}
