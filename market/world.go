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
	TickSeconds       int     `toml:"tick_seconds" min:"10" max:"300" doc:"time between rounds of offers; it must divide 300"`
	ShownTo           int     `toml:"shown_to" min:"1" max:"16" doc:"how many of the nearest free drivers see a request in each round"`
	MaxOffers         int     `toml:"max_offers" min:"1" max:"7" doc:"the most offers that a driver sees at once"`
	MaxPickupKm       float64 `toml:"max_pickup_km" min:"0" max:"100" doc:"the longest pickup from another zone, by road"`
	PatienceMinutes   float64 `toml:"patience_minutes" min:"0" max:"60" doc:"how long a rider waits to be booked: evenly from half to one and a half times this"`
	ReconsiderMinutes int     `toml:"reconsider_minutes" min:"1" max:"120" doc:"how often a waiting driver is asked whether to move"`
	ShiftHoursMin     float64 `toml:"shift_hours_min" min:"0.25" max:"24" doc:"the shortest shift; each driver's length is drawn evenly between the two"`
	ShiftHoursMax     float64 `toml:"shift_hours_max" min:"0.25" max:"24" doc:"the longest shift"`
}

// DefaultRules returns the rules of the default scenario.
func DefaultRules() Rules {
	return Rules{
		TickSeconds: 60, ShownTo: 3, MaxOffers: 3, MaxPickupKm: 4, PatienceMinutes: 5,
		ReconsiderMinutes: 10, ShiftHoursMin: 8, ShiftHoursMax: 11,
	}
}

// Check reports settings that are each in range but do not fit together.
func (r *Rules) Check() error {
	switch {
	case int(event.HeatInterval)%r.TickSeconds != 0:
		return errors.New("market.tick_seconds must divide 300, such as 15, 30, 60 or 150")
	case r.ShiftHoursMin > r.ShiftHoursMax:
		return errors.New("market.shift_hours_min must not be above market.shift_hours_max")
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
}

// NewWorld prepares a world from settings that are in range and pass [Rules.Check].
func NewWorld(c Config) *World {
	w := &World{Config: c, tick: event.Time(c.TickSeconds), near: make([][]event.Zone, c.City.Zones())}
	w.roster = hire(&w.Config, exact.NewKey(c.Seed, "roster"))
	for z := range w.near {
		w.near[z] = w.pickupZones(event.Zone(z))
	}
	w.usual = w.sampleTypicalRide()
	return w
}

func (w *World) pickupZones(origin event.Zone) (zones []event.Zone) {
	for z := range event.Zone(w.City.Zones()) {
		if z == origin || float64(w.City.Leg(z, origin).Metres) <= w.MaxPickupKm*1000 {
			zones = append(zones, z)
		}
	}
	slices.SortStableFunc(zones, func(a, b event.Zone) int {
		return cmp.Compare(w.City.Leg(a, origin).Seconds, w.City.Leg(b, origin).Seconds)
	})
	return zones
}

// roundUp returns the first tick at or after t.
func (w *World) roundUp(t event.Time) event.Time { return (t + w.tick - 1) / w.tick * w.tick }

// runningCost returns what it costs to drive so far.
func (w *World) runningCost(metres int32) event.Money {
	return event.ToMoney(float64(metres) * w.Prices.CostPerKm / 1000)
}

// commission returns the platform's share of a fare.
func (w *World) commission(fare event.Money) event.Money {
	return event.ToMoney(fare.Units() * w.Prices.Commission)
}
