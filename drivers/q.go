package drivers

import (
	"math"

	"ridesim/event"
	"ridesim/internal/reuse"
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

// homeSight is the minutes before her shift ends at which the drive home starts to count.
const homeSight = 180

// Estimate goes over the options a few times, since short loops keep their numbers in registers.
func (p *q) Estimate(v *View, estimates []learner.Estimate) []learner.Estimate {
	if p.ZonesOnly && len(v.Offers) > 0 {
		return estimates
	}
	reuse.Resize(&estimates, len(v.Options)) // valuePlaces sets every field
	courtesy, spots := p.survey(v)
	if late := p.valuePlaces(v, courtesy, spots, estimates); late {
		p.windDown(v, courtesy, spots, estimates)
	}
	if len(v.Heat.Surge) > 0 {
		p.countSurge(v, estimates)
	}
	courtesy.lendDeeds(v, spots, estimates)
	return estimates
}

// valuePlaces values each option by where it leaves her, as if her shift had no end.
// It reports whether any leaves her within homeSight of it.
func (p *q) valuePlaces(v *View, courtesy *bearing, spots []spot, estimates []learner.Estimate) (late bool) {
	options := v.Options[:len(estimates)]
	waitCells := waitCellsAt(v)
	now := v.Time.Minutes()
	slot := p.slotCells(now)
	for i := range options {
		o, e := &options[i], &estimates[i]
		there, verb := &spots[o.To], o.Verb&3
		e.Amount, e.Bias, e.Lean = there.amount, courtesy.place(there, verb), float64(courtesy.spread*there.amount)
		e.Cells[0], e.Cells[1], e.Cells[2], e.Cells[3] = priceCell, waitCells[verb]+there.level, slot+there.region, there.cell
	}
	// Positive floats are in the order of their bits, whose maximum is quicker.
	discounts, bits := v.agent.Discounts, uint64(0)
	for i := range options {
		e, minutes := &estimates[i], options[i].Minutes
		e.Known, e.Minutes, e.Scale = options[i].Net, minutes, discounts.After(minutes)
		bits = max(bits, math.Float64bits(minutes))
	}
	longest := math.Float64frombits(bits)
	if p.slotCells(now+longest) != slot { // some end at a later time of day
		for i := range estimates {
			estimates[i].Cells[2] += p.slotCells(now+estimates[i].Minutes) - slot
		}
	}
	return v.MinutesLeft()-longest < homeSight
}

// windDown lets the drive home count instead of the place, as her shift runs out.
func (p *q) windDown(v *View, courtesy *bearing, spots []spot, estimates []learner.Estimate) {
	options, shiftLeft := v.Options[:len(estimates)], v.MinutesLeft()
	for i := range options {
		o, e := &options[i], &estimates[i]
		left := o.leaves(shiftLeft)
		if left >= homeSight {
			continue
		}
		homeMinutes, homeCost := v.DriveHome(o.To)
		ending := p.ending(left)
		e.Known -= float64(ending * homeCost)
		e.Minutes += float64(ending * homeMinutes)
		e.Amount, e.Lean = float64((1-ending)*spots[o.To].wait*stepsPerDoubling), float64((1-ending)*e.Lean)
		e.Bias = float64((1-ending)*e.Bias) + courtesy.homeward(ending, homeMinutes, left)
		if left == 0 {
			e.Scale, e.Amount, e.Cells = 0, 0, [learner.MaxParts]int32{}
		}
	}
}

// countSurge adds her share of the surge pay where each option leaves her, for as much as the place counts.
func (p *q) countSurge(v *View, estimates []learner.Estimate) {
	for i := range estimates {
		o := &v.Options[i]
		staying := 1 - p.ending(min(o.leaves(v.MinutesLeft()), homeSight))
		estimates[i].Known += float64(staying * p.SurgeWeight * v.SurgePay(o.To))
	}
}

// ending is 1 with no minutes left, about a half at HomeHorizon, and 0 at homeSight.
func (p *q) ending(left float64) float64 {
	horizon, square := float64(p.HomeHorizon*p.HomeHorizon), float64(left*left)
	return float64(horizon*(1-float64(square*(1.0/(homeSight*homeSight))))) / (horizon + square)
}

// leaves returns what is left of so many minutes after an option.
func (o *Option) leaves(minutes float64) float64 { return positive(minutes - o.Minutes) }

// positive is max(x, 0) without the care for NaN and −0, which takes several times as long.
func positive(x float64) float64 {
	bits := int64(math.Float64bits(x))
	return math.Float64frombits(uint64(bits &^ (bits >> 63)))
}
