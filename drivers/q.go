package drivers

import (
	"math"

	"ridesim/event"
	"ridesim/learner"
)

func init() {
	Register(Kind{
		Name: "q",
		Does: "learns what each place is worth, and chooses offers and moves by where they lead",
		Sees: seesEverything,
		New: func() Policy {
			return &q{
				Settings: learner.Settings{
					Rule: "q-learning", Alpha: 0.01, PriorVisits: 7, Gamma: 1, HalfLife: 60, RateWindow: 10000,
					Explore: "epsilon", Epsilon: 0.05, EpsilonMin: 0.005, Temperature: 5, TemperatureMin: 1, Decay: 0.95,
				},
				Smoothing: DefaultSmoothing(), WaitWeight: 8.7, HomeWeight: 0.5, Courtesy: 6, HomeHorizon: 56, SurgeWeight: 0.1,
			}
		},
	})
}

// q values an option as what it pays, less the price of its minutes, plus the
// worth of where and when it leaves her. That worth starts as a guess from the
// heat map and the way home, which her table learns to correct: see qcells.go.
type q struct {
	learner.Settings
	Smoothing
	WaitWeight  float64 `toml:"wait_weight" json:"wait_weight" min:"0" max:"100" doc:"her starting guess of the minutes lost in a place, for each doubling of its wait on the heat map"`
	SurgeWeight float64 `toml:"surge_weight" json:"surge_weight" min:"0" max:"10" doc:"her starting guess of the share of a place's surge pay that she will collect"`
	HomeWeight  float64 `toml:"home_weight" json:"home_weight" min:"0" max:"100" doc:"how many minutes a minute of the drive home counts for, with no other driver near"`
	Courtesy    float64 `toml:"courtesy" json:"courtesy" min:"0" max:"100" doc:"what that rises by in a crowd, where another driver will take any ride that she leaves"`
	HomeHorizon float64 `toml:"home_horizon" json:"home_horizon" min:"1" max:"1440" doc:"the minutes before her shift ends at which the drive home counts by half"`
	ZonesOnly   bool    `toml:"zones_only" json:"zones_only" doc:"always take the best-paying offer, and learn only where to be"`
}

func (p *q) Learning() learner.Settings { return p.Settings }

func (p *q) Decide(v *View) event.Decision { return v.BestOffer() }

func (p *q) Estimate(v *View, estimates []learner.Estimate) bool {
	if p.ZonesOnly && len(v.Offers) > 0 {
		return false
	}
	outlook, shiftLeft, now := v.Outlook(&p.Smoothing), v.MinutesLeft(), v.Time.Minutes()
	homeWeight := p.HomeWeight + float64(p.Courtesy*outlook.Around(v.Zone).Crowding())
	horizon := float64(p.HomeHorizon * p.HomeHorizon)
	for i := range v.Options {
		o, e := &v.Options[i], &estimates[i]
		left := shiftLeft - o.Minutes
		if left < 0 {
			left = 0
		}
		// As her shift runs out, the drive home counts for more, and the next ride for less.
		ending := horizon / (horizon + float64(left*left))
		homeMinutes, homeCost := v.DriveHome(o.To)
		e.Known = o.Net - float64(ending*homeCost)
		e.Minutes = o.Minutes + float64(ending*homeWeight*homeMinutes)
		if left == 0 {
			continue
		}
		wait := doublings(outlook.Around(o.To).Wait)
		e.Known += float64((1 - ending) * p.SurgeWeight * v.SurgePay(o.To))
		e.Minutes += float64((1 - ending) * p.WaitWeight * wait)
		e.Scale = v.Discount(o.Minutes)
		e.Cells[0] = waitCell(deedOf(v, o), wait)
		e.Cells[1] = homeCell(left, homeMinutes)
		e.Cells[2] = regionCell(v.Map, o.To, now+o.Minutes)
		e.Cells[3] = zoneCell(v.Map, o.To)
	}
	return true
}

// shortWait is the wait, in minutes, below which one place is about as good as another.
const shortWait = 2.5

// doublings returns log₂(1 + wait/shortWait), in straight lines between powers
// of two. It reads the float's bits, which is quick and the same on every machine.
func doublings(wait float32) float64 {
	const one = 127 << 23
	return float64(float64(math.Float32bits(1+float32(wait*(1/shortWait)))-one) * (1.0 / (1 << 23)))
}
