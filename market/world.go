// Package market is the platform and the street: it admits requests, offers
// them to free drivers, settles who gets each, and keeps every driver's place
// and money. It knows nothing of how drivers decide.
//
// A [Market] is a pure state machine. [Market.Next] runs the city to the next
// moment at which some driver has a turn, and [Market.Apply] takes the answers.
package market

import (
	"cmp"
	"errors"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
)

// Version names the simulation's behaviour. It rises whenever a scenario and
// seed would give other events than before.
const Version = 1

// Rules are the platform's settings and the habits of riders and drivers.
type Rules struct {
	Dispatch          string  `toml:"dispatch" oneof:"broadcast nearest batch" doc:"how requests are offered: each to several drivers, each to the nearest, or all at once at the least total pickup time"`
	TickSeconds       int     `toml:"tick_seconds" min:"10" max:"300" doc:"time between rounds of offers; it must divide 300"`
	ShownTo           int     `toml:"shown_to" min:"1" max:"16" doc:"how many of the nearest free drivers see a request in each round of broadcast"`
	MaxOffers         int     `toml:"max_offers" min:"1" max:"7" doc:"the most offers that a driver sees at once under broadcast"`
	MaxPickupKm       float64 `toml:"max_pickup_km" min:"0" max:"100" doc:"the longest pickup from another zone, by road"`
	PatienceMinutes   float64 `toml:"patience_minutes" min:"0" max:"60" doc:"how long a rider waits to be booked: evenly from half to one and a half times this"`
	ReconsiderMinutes int     `toml:"reconsider_minutes" min:"1" max:"120" doc:"how often a waiting driver is asked whether to move"`
	ShiftHoursMin     float64 `toml:"shift_hours_min" min:"0.25" max:"24" doc:"the shortest shift; each driver's length is drawn evenly between the two"`
	ShiftHoursMax     float64 `toml:"shift_hours_max" min:"0.25" max:"24" doc:"the longest shift"`
	Surge
	Cancellations
	Rebalancing
}

// DefaultRules returns the rules of the default scenario.
func DefaultRules() Rules {
	return Rules{
		Dispatch: Broadcast, TickSeconds: 60, ShownTo: 3, MaxOffers: 3, MaxPickupKm: 4, PatienceMinutes: 5,
		ReconsiderMinutes: 10, ShiftHoursMin: 8, ShiftHoursMax: 11,
		Surge:       Surge{SurgeCap: 1, SurgeFloor: 1, SurgeSlope: 0.25, PriceElasticity: 0.6},
		Rebalancing: Rebalancing{ForecastMinutes: 30, RebalanceKm: 10},
	}
}

// Check reports settings that are each in range but do not fit together.
func (r *Rules) Check() error {
	switch {
	case int(event.HeatInterval)%r.TickSeconds != 0:
		return errors.New("market.tick_seconds must divide 300, such as 15, 30, 60 or 150")
	case r.ShiftHoursMin > r.ShiftHoursMax:
		return errors.New("market.shift_hours_min must not be above market.shift_hours_max")
	case r.SurgeFloor > r.SurgeCap:
		return errors.New("market.surge_floor must not be above market.surge_cap; raise the cap too")
	}
	return nil
}

// Config is everything that settles a market's behaviour, but for drivers' decisions.
type Config struct {
	City   *city.Model
	Prices city.Prices
	Rules
	Seed    int64
	Drivers int
	// RequestsPerDay is the mean on a weekday.
	RequestsPerDay int
	Calendar       Calendar
	// Follows says whether a driver takes the platform's advice. If it is nil, none is worked out.
	Follows func(event.Driver) bool
}

// A World is what all days of a run have in common. Markets can share it.
type World struct {
	Config
	tick   event.Time
	roster []routine
	// near lists, for each zone, where a pickup may come from: the quickest first.
	near [][]event.Zone
	// usual is the average ride, which the heat map shows before any is requested.
	usual typicalRide

	// Each of these is nil while its lever is off.
	pickups, moves [][]route // for batch dispatch, and for rebalancing
	staying        []float64 // the share of riders who accept each price, in percent
}

// NewWorld prepares a world from settings that are in range and pass [Rules.Check].
func NewWorld(c Config) *World {
	w := &World{Config: c, tick: event.Time(c.TickSeconds), near: make([][]event.Zone, c.City.Zones())}
	w.roster = hire(&w.Config, exact.NewKey(c.Seed, "roster"))
	for z := range w.near {
		w.near[z] = w.zonesWithin(c.MaxPickupKm, event.Zone(z))
	}
	w.usual, w.staying = w.sampleTypicalRide(), c.stayingShares()
	w.prepareDispatch()
	if c.Follows != nil {
		w.moves = w.routesWithin(c.RebalanceKm)
	}
	return w
}

// zonesWithin lists a zone and those from which it is a short drive, the quickest first.
func (w *World) zonesWithin(km float64, origin event.Zone) (zones []event.Zone) {
	for z := range event.Zone(w.City.Zones()) {
		if z == origin || float64(w.City.Leg(z, origin).Metres) <= km*1000 {
			zones = append(zones, z)
		}
	}
	slices.SortStableFunc(zones, func(a, b event.Zone) int {
		return cmp.Compare(w.City.Leg(a, origin).Seconds, w.City.Leg(b, origin).Seconds)
	})
	return zones
}

// runningCost returns what it costs to drive so far.
func (w *World) runningCost(metres int32) event.Money {
	return event.ToMoney(float64(metres) * w.Prices.CostPerKm / 1000)
}

// commission returns the platform's share of a fare.
func (w *World) commission(fare event.Money) event.Money {
	return event.ToMoney(fare.Units() * w.Prices.Commission)
}
