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
					Rule: "sarsa", Alpha: 0.015, PriorVisits: 5, Gamma: 1, HalfLife: 600, RateWindow: 10000,
					Explore: "epsilon", Epsilon: 0.05, EpsilonMin: 0.005, Temperature: 5, TemperatureMin: 1, Decay: 0.95,
				},
				Smoothing:   Smoothing{DemandHalfLife: 60, SupplyHalfLife: 6, ReachMinutes: 19, Trend: 0.8},
				HomeHorizon: 24, SurgeWeight: 0.1, Courtesy: 1, Manners: tunedManners,
			}
		},
	})
}

// q values an option as what it pays, less the price of its minutes, plus the
// worth of where and when it leaves her, which she learns: see qcells.go. She
// takes the option of the highest value plus courtesy: see manners.go.
type q struct {
	learner.Settings
	Smoothing
	Courtesy    float64 `toml:"courtesy" json:"courtesy" min:"0" max:"10" doc:"how much she counts the fleet's interest beside her own when she chooses; 0 is selfish"`
	SurgeWeight float64 `toml:"surge_weight" json:"surge_weight" min:"0" max:"10" doc:"the share of a place's surge pay that she counts on collecting"`
	HomeHorizon float64 `toml:"home_horizon" json:"home_horizon" min:"1" max:"120" doc:"the minutes before her shift ends at which the drive home counts by half"`
	ZonesOnly   bool    `toml:"zones_only" json:"zones_only" doc:"always take the best-paying offer, and learn only where to be"`
	// Manners are no scenario key, but a log keeps them with the settings, so that it outlives their retuning.
	Manners manners `toml:"-" json:"manners"`

	layout
}

func (p *q) Learning() learner.Settings { return p.Settings }

func (p *q) Decide(v *View) event.Decision { return v.BestOffer() }

// Moves leaves out the usual ones while she has offers, which say that she is well placed.
func (p *q) Moves(v *View) (usual, home bool) { return len(v.Offers) == 0, v.MinutesLeft() < homeTime }

// An afterstate is where and when an option leaves her.
type afterstate struct {
	// left is the minutes of her shift after it.
	left float64
	// ending rises from 0 to 1 as her shift runs out. The drive home, of
	// homeMinutes, counts by so much, and the place by the rest.
	ending, homeMinutes float64
	// wait and demand are the heat map's there, in doublings; wait counts from usualWait.
	wait, demand float64
}

// homeSight is the minutes before her shift ends at which the drive home starts to count.
const homeSight = 180

func (p *q) Estimate(v *View, estimates []learner.Estimate) bool {
	if p.ZonesOnly && len(v.Offers) > 0 {
		return false
	}
	outlook, shiftLeft, now := v.Outlook(&p.Smoothing), v.MinutesLeft(), v.Time.Minutes()
	var courtesy bearing
	courtesy.set(&p.Manners, p.Courtesy, v, outlook)
	var a afterstate
	options, deedOf, surging := v.Options[:len(estimates)], deedsAt(v), len(v.Heat.Surge) > 0
	for i := range options {
		o, e := &options[i], &estimates[i]
		there := outlook.Around(o.To)
		level := doublings(there.Wait)
		a.left, a.ending, a.wait, a.demand = shiftLeft-o.Minutes, 0, level-usualWait, log2(there.Demand)
		e.Known, e.Minutes = o.Net, o.Minutes
		if a.left < homeSight {
			var homeCost float64
			a.homeMinutes, homeCost = v.DriveHome(o.To)
			a.left = positive(a.left)
			a.ending = p.ending(a.left)
			e.Known -= float64(a.ending * homeCost)
			e.Minutes += float64(a.ending * a.homeMinutes)
		}
		if surging {
			e.Known += float64((1 - a.ending) * p.SurgeWeight * v.SurgePay(o.To))
		}
		if a.left > 0 {
			e.Scale, e.Amount = v.Discount(o.Minutes), float64((1-a.ending)*a.wait*stepsPerDoubling)
			e.Cells[0], e.Cells[1] = priceCell, waitCell(deedOf[o.Verb&3], level)
			e.Cells[2], e.Cells[3] = p.regionCell(o.To, now+o.Minutes), p.zoneCell(o.To)
		}
		courtesy.lend(e, o, &a)
	}
	return true
}

// ending is 1 with no minutes left, about a half at HomeHorizon, and 0 at homeSight.
func (p *q) ending(left float64) float64 {
	horizon, square := float64(p.HomeHorizon*p.HomeHorizon), float64(left*left)
	return float64(horizon*(1-float64(square*(1.0/(homeSight*homeSight))))) / (horizon + square)
}

// positive is max(x, 0) without the care for NaN and −0, which takes several times as long.
func positive(x float64) float64 { return float64((x + math.Abs(x)) * 0.5) }

const (
	// shortWait is the wait, in minutes, below which one place is about as good as another.
	shortWait = 2.5
	// usualWait is about 12 minutes, in doublings.
	usualWait = 2.5
	// stepsPerDoubling sets the unit of wait that has a price. A finer one makes the price learn faster than the other cells.
	stepsPerDoubling = 1.5
)

// doublings returns log₂(1 + wait/shortWait).
func doublings(wait float32) float64 { return log2(1 + float32(wait*(1/shortWait))) }

// log2 runs in straight lines between powers of two. It reads the float's bits,
// which is quick and the same on every machine.
func log2(x float32) float64 {
	const one = 127 << 23
	return float64(float64(int32(math.Float32bits(x))-one) * (1.0 / (1 << 23)))
}
