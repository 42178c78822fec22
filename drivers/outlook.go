package drivers

import (
	"math"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/internal/reuse"
)

// Smoothing is how a policy reads the heat maps, whose counts are small and noisy.
type Smoothing struct {
	DemandHalfLife float64 `toml:"demand_half_life" json:"demand_half_life" min:"0.1" max:"1440" doc:"minutes in which past requests on the heat map lose half their weight"`
	SupplyHalfLife float64 `toml:"supply_half_life" json:"supply_half_life" min:"0.1" max:"1440" doc:"the same for free drivers"`
	ReachMinutes   float64 `toml:"reach_minutes" json:"reach_minutes" min:"0" max:"240" doc:"a nearby zone's counts weigh less with the drive to it, and nothing from this far"`
	Trend          float64 `toml:"trend" json:"trend" min:"0" max:"4" doc:"each zone's requests are scaled by the whole city's latest over its smoothed, to this power"`
}

// DefaultSmoothing returns the smoothing that the built-in policies start from.
func DefaultSmoothing() Smoothing {
	return Smoothing{DemandHalfLife: 80, SupplyHalfLife: 4, ReachMinutes: 17}
}

const (
	// nearZones is how many zones, its own included, make up a zone's surroundings.
	nearZones = 16
	// Any zone is taken to have a request a day, and a trace of a driver, so that no count decays to zero.
	leastDemand, leastSupply = 1.0 / (24 * 60), 1e-6
	// herself is what she adds to the drivers around a zone by waiting there.
	herself = 0.4
	// fewRequests is added to both sides of a trend, which small counts would otherwise fling about.
	fewRequests = 5
)

// An Outlook is what the day's heat maps say, as of one of them.
type Outlook struct {
	// Busy rises from 0 toward 1 as the whole city's new requests come to outnumber its free drivers.
	Busy float64

	// requests is the whole city's on a map, smoothed over time, and trend scales each zone's.
	requests, trend float32
	// serial tells it from the group's others, of any day.
	serial int32

	zones  []zoneOutlook
	around []Prospect // by zone; zero until someone asks
	near   [][nearZones]neighbour
}

// A Prospect is what the heat maps say of waiting somewhere.
type Prospect struct {
	// Demand is requests a minute.
	Demand float32
	// Wait is the minutes until a ride comes her way, behind the drivers already there.
	Wait float32
}

// Crowding rises from 0 toward 1 as the free drivers come to
// outnumber both a handful and ten minutes' requests.
func (p Prospect) Crowding() float64 {
	const handful, minutes = 8, 10
	drivers := float32(p.Wait * p.Demand)
	return float64(drivers / (drivers + handful + float32(minutes*p.Demand)))
}

type zoneOutlook struct {
	demand, supply float32 // of the zone alone, smoothed over time
}

type neighbour struct {
	zone   event.Zone
	weight float32
}

// Outlook returns the outlook as of this turn. A policy must always ask with the same smoothing.
func (v *View) Outlook(s *Smoothing) *Outlook {
	g, index := v.group, heatIndex(v.Time)
	if index >= len(g.outlooks.ready) {
		g.outlooks.extend(v.Map, s, g.fleet.heat[:index+1])
	}
	return &g.outlooks.ready[index]
}

// Around returns the prospect of a zone and its surroundings.
func (o *Outlook) Around(z event.Zone) Prospect {
	if o.around[z].Wait == 0 {
		o.gather(z)
	}
	return o.around[z]
}

func (o *Outlook) gather(z event.Zone) {
	var demand, supply float32
	zones := o.zones
	for _, n := range &o.near[z] {
		other := &zones[n.zone]
		demand += float32(n.weight * other.demand)
		supply += float32(n.weight * other.supply)
	}
	demand *= o.trend
	o.around[z] = Prospect{demand, (supply + herself) / demand}
}

// TypicalRide returns the net money and the minutes of the app's average ride, with its pickup, from a zone and before surge.
func (v *View) TypicalRide(z event.Zone) (net, minutes float64) {
	// The zone's own roads stand in for the unknown route.
	pickupMinutes, pickupCost := v.Drive(z, z)
	legs := 1 + float64(v.Heat.TypicalMetres)/float64(max(v.Map.Leg(z, z).Metres, 1))
	return v.Heat.TypicalPay.Units() - float64(legs*pickupCost), float64(legs * pickupMinutes)
}

// SurgePay returns what a zone's surge adds to the pay of the app's average ride.
func (v *View) SurgePay(z event.Zone) float64 {
	if len(v.Heat.Surge) == 0 {
		return 0
	}
	return float64(v.Heat.TypicalPay.Units() * float64(v.Heat.Surge[z]-100) / 100)
}

func heatIndex(t event.Time) int { return int(min(t, event.DayLength-1) / event.HeatInterval) }

// outlooks are a day's, one for each heat map, worked out once for all of a group's drivers.
type outlooks struct {
	// ready is cut to nothing at dawn, and its memory used again.
	ready                  []Outlook
	near                   [][nearZones]neighbour
	demandKeep, supplyKeep float32
	made                   int32
}

// extend makes an outlook ready for each of the heat maps.
func (o *outlooks) extend(m *city.Map, s *Smoothing, heat []event.Heat) {
	if o.near == nil {
		keep := func(halfLife float64) float32 {
			return float32(exact.Exp(-math.Ln2 * event.HeatInterval.Minutes() / halfLife))
		}
		o.near, o.demandKeep, o.supplyKeep = surroundings(m, s.ReachMinutes), keep(s.DemandHalfLife), keep(s.SupplyHalfLife)
	}
	for index := len(o.ready); index < len(heat); index++ {
		next := reuse.Extend(&o.ready)
		if next.zones == nil {
			*next = Outlook{zones: make([]zoneOutlook, m.Zones()), around: make([]Prospect, m.Zones()), near: o.near}
		}
		clear(next.around)
		o.made++
		next.serial = o.made
		if index == 0 {
			next.requests = 0
			for z := range next.zones {
				next.zones[z] = zoneOutlook{demand: leastDemand}
			}
		}
		o.smooth(next, &o.ready[max(index-1, 0)], &heat[index], s.Trend)
	}
}

// smooth folds a heat map into the counts before it.
func (o *outlooks) smooth(next *Outlook, earlier *Outlook, h *event.Heat, trend float64) {
	const perMinute = float32(event.Minute) / float32(event.HeatInterval)
	demandKeep, supplyKeep, before := o.demandKeep, o.supplyKeep, earlier.zones
	var requests, free int32
	for z := range next.zones {
		requests, free = requests+h.Requests[z], free+h.Free[z]
		demand, supply := float32(float32(h.Requests[z])*perMinute)+leastDemand, float32(h.Free[z])+leastSupply
		demand = float32(demandKeep*before[z].demand) + float32((1-demandKeep)*demand)
		supply = float32(supplyKeep*before[z].supply) + float32((1-supplyKeep)*supply)
		next.zones[z] = zoneOutlook{demand: demand, supply: supply}
	}
	next.Busy = float64(requests+1) / float64(requests+free+2)
	next.requests = float32(demandKeep*earlier.requests) + float32((1-demandKeep)*float32(requests))
	next.trend = float32(exact.Exp(trend * exact.Log(float64((float32(requests)+fewRequests)/(next.requests+fewRequests)))))
}

// surroundings returns each zone, then those nearest to it, with their weights. Unused places weigh nothing.
func surroundings(m *city.Map, reachMinutes float64) [][nearZones]neighbour {
	all := make([][nearZones]neighbour, m.Zones())
	for from := range event.Zone(m.Zones()) {
		near := &all[from]
		near[0] = neighbour{from, 1}
		for to := range event.Zone(m.Zones()) {
			minutes := m.Leg(from, to).Seconds.Minutes()
			if to == from || minutes >= reachMinutes {
				continue
			}
			n := neighbour{to, float32(1 - minutes/reachMinutes)}
			for i := nearZones - 1; i > 0 && n.weight > near[i].weight; i-- {
				if i+1 < nearZones {
					near[i+1] = near[i]
				}
				near[i] = n
			}
		}
	}
	return all
}
