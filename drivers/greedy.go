package drivers

import "ridesim/event"

func init() {
	Register(Kind{
		Name: "greedy",
		Does: "maximises expected net earnings per minute over the next ride",
		Sees: seesEverything,
		New: func() Policy {
			return &greedy{
				Smoothing: DefaultSmoothing(), LongestWait: 46, SurgeWeight: 0.1,
				Choosiness: 0.6, MoveMargin: -0.03, HomeWorth: 0.4, Courtesy: 1.3,
			}
		},
	})
}

// seesEverything is all that a view holds.
const seesEverything = "offers, heat map, place, clock, home, shift end"

// homeTime is the minutes before her shift ends from which she considers driving straight home.
const homeTime = 120

// greedy scores an offer by its own net money per minute, and waiting or moving
// by that of the typical ride which would follow. She looks no further.
type greedy struct {
	Smoothing
	LongestWait float64 `toml:"longest_wait" json:"longest_wait" min:"1" max:"1440" doc:"the minutes that the heat map's waits are bent toward"`
	SurgeWeight float64 `toml:"surge_weight" json:"surge_weight" min:"0" max:"10" doc:"the share of a zone's surge that she expects to last until her next ride"`
	Choosiness  float64 `toml:"choosiness" json:"choosiness" min:"0" max:"5" doc:"she declines an offer that pays less per minute than this share of what waiting promises"`
	MoveMargin  float64 `toml:"move_margin" json:"move_margin" min:"-1" max:"1" doc:"the share by which the ride after a move is marked down, or up if negative"`
	HomeWorth   float64 `toml:"home_worth" json:"home_worth" min:"0" max:"5" doc:"the price of a minute of the drive home, as a share of what a minute of a typical ride pays, with no other driver near"`
	Courtesy    float64 `toml:"courtesy" json:"courtesy" min:"0" max:"5" doc:"what that share rises by in a crowd, where another driver will take any ride that she leaves"`
}

func (*greedy) Moves(v *View) (usual, home bool) { return true, v.MinutesLeft() < homeTime }

func (g *greedy) Decide(v *View) event.Decision {
	outlook, left := v.Outlook(&g.Smoothing), v.MinutesLeft()
	return v.Best(func(o *Option) float64 {
		net, minutes, trust, last := o.Net, o.Minutes, 1.0, o.Minutes >= left
		if o.Verb != event.Take {
			rideNet, rideMinutes := v.TypicalRide(o.To)
			if rideNet += float64(g.SurgeWeight * v.SurgePay(o.To)); o.Verb == event.Go {
				rideNet *= 1 - g.MoveMargin
			}
			wait, chance := soften(outlook.Around(o.To).Wait, g.LongestWait), 1.0
			if last = minutes+wait+rideMinutes >= left; last {
				room := max(left-minutes, 0)
				chance = room / (room + wait) // that a ride comes before her shift ends
			}
			net, minutes, trust = net+float64(chance*rideNet), minutes+float64(chance*(wait+rideMinutes)), g.Choosiness
		}
		if last {
			net += g.homeSaving(v, outlook, o.To)
		}
		return trust * net / max(minutes, 1)
	})
}

// homeSaving returns how much less the drive home costs, in money and time, from a zone than from where she is.
func (g *greedy) homeSaving(v *View, outlook *Outlook, from event.Zone) float64 {
	rideNet, rideMinutes := v.TypicalRide(v.Zone)
	minutesNow, costNow := v.DriveHome(v.Zone)
	minutes, cost := v.DriveHome(from)
	worth := g.HomeWorth + float64(g.Courtesy*outlook.Around(v.Zone).Crowding())
	return costNow - cost + worth*rideNet*(minutesNow-minutes)/max(rideMinutes, 1)
}

// soften bends a wait toward a limit. A long wait on the heat map is mostly noise, or ends when the hour changes.
func soften(wait float32, limit float64) float64 {
	return float64(wait) * limit / (float64(wait) + limit)
}
