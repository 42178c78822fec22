package drivers

import (
	"math"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
)

// Smoothing is how a policy reads the heat maps, whose counts are small and noisy.
type Smoothing struct {
	DemandHalfLife float64 `toml:"demand_half_life" json:"demand_half_life" min:"0.1" max:"1440" doc:"minutes in which past requests on the heat map lose half their weight"`
	SupplyHalfLife float64 `toml:"supply_half_life" json:"supply_half_life" min:"0.1" max:"1440" doc:"the same for free drivers"`
	ReachKm        float64 `toml:"reach_km" json:"reach_km" min:"0" max:"20" doc:"another zone's counts weigh less with distance, and nothing from this far"`
}

// DefaultSmoothing returns the smoothing that the built-in policies start from.
func DefaultSmoothing() Smoothing {
	return Smoothing{DemandHalfLife: 30, SupplyHalfLife: 3, ReachKm: 4}
}

// A Prospect is what the heat maps say of waiting in one zone.
type Prospect struct {
	// Demand is requests a minute, and Supply free drivers, in the zone and near it.
	Demand, Supply float32
}

// longestWait bounds the wait that a driver expects anywhere, in minutes.
const longestWait = 120

// WaitMinutes returns how long she expects to wait for a ride, behind the drivers already there.
func (p Prospect) WaitMinutes() float64 {
	return min(float64(p.Supply+1)/float64(p.Demand), longestWait)
}

// Outlook returns each zone's prospect as of this turn. A policy must always ask with the same smoothing.
func (v *View) Outlook(s *Smoothing) []Prospect {
	g := v.group
	if g.outlook == nil {
		g.outlook = newOutlook(v.Map, s)
	}
	return g.outlook.at(g.fleet.heat, heatIndex(v.Time))
}

// TypicalRide returns the net money and the minutes of the app's average ride, with its pickup, from a zone.
func (v *View) TypicalRide(z event.Zone) (net, minutes float64) {
	pay := v.Heat.TypicalPay.Units()
	if len(v.Heat.Surge) > 0 {
		pay = pay * float64(v.Heat.Surge[z]) / 100
	}
	// The zone's own roads stand in for the unknown route.
	pickupMinutes, pickupCost := v.Drive(z, z)
	legs := 1 + float64(v.Heat.TypicalMetres)/float64(max(v.Map.Leg(z, z).Metres, 1))
	return pay - float64(legs*pickupCost), float64(legs * pickupMinutes)
}

func heatIndex(t event.Time) int { return int(min(t, event.DayLength-1) / event.HeatInterval) }

// An outlook smooths a day's heat maps over space and time, once for all its drivers.
type outlook struct {
	spread                 [][]spill // by zone
	demandKeep, supplyKeep float32
	prospects              []Prospect // by map, then zone
}

// A spill is the weight of one zone's counts in another's prospect.
type spill struct {
	zone   event.Zone
	weight float32
}

func newOutlook(m *city.Map, s *Smoothing) *outlook {
	keep := func(halfLife float64) float32 {
		return float32(exact.Exp(-math.Ln2 * event.HeatInterval.Minutes() / halfLife))
	}
	o := &outlook{spread: make([][]spill, m.Zones()), demandKeep: keep(s.DemandHalfLife), supplyKeep: keep(s.SupplyHalfLife)}
	for from := range event.Zone(m.Zones()) {
		for to := range event.Zone(m.Zones()) {
			if weight := 1 - float64(m.Leg(to, from).Metres)/(1000*s.ReachKm); from == to {
				o.spread[from] = append(o.spread[from], spill{to, 1})
			} else if weight > 0 {
				o.spread[from] = append(o.spread[from], spill{to, float32(weight)})
			}
		}
	}
	return o
}

// at returns the prospects after one of the day's maps.
func (o *outlook) at(heat []event.Heat, index int) []Prospect {
	zones := len(o.spread)
	for done := len(o.prospects) / zones; done <= index; done++ {
		o.prospects = slices.Grow(o.prospects, zones)[:(done+1)*zones]
		next := o.prospects[done*zones:]
		if clear(next); done > 0 {
			for z, p := range o.prospects[(done-1)*zones : done*zones] {
				next[z] = Prospect{p.Demand * o.demandKeep, p.Supply * o.supplyKeep}
			}
		}
		o.add(next, &heat[done])
	}
	return o.prospects[index*zones : (index+1)*zones]
}

func (o *outlook) add(to []Prospect, h *event.Heat) {
	perRequest, perDriver := (1-o.demandKeep)/float32(event.HeatInterval/event.Minute), 1-o.supplyKeep
	for z, requests := range h.Requests {
		if requests|h.Free[z] == 0 {
			continue
		}
		demand, supply := float32(requests)*perRequest, float32(h.Free[z])*perDriver
		for _, s := range o.spread[z] {
			to[s.zone].Demand += float32(demand * s.weight)
			to[s.zone].Supply += float32(supply * s.weight)
		}
	}
}
