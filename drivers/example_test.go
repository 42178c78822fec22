package drivers_test

import (
	"fmt"

	"ridesim/city"
	"ridesim/drivers"
	"ridesim/event"
)

// picky takes the offer that nets most, unless all net too little.
type picky struct {
	Least float64 `toml:"least" json:"least" min:"0" max:"10000" doc:"the least net money that she rides for"`
}

func (p *picky) Decide(v *drivers.View) event.Decision {
	return v.Best(func(o *drivers.Option) float64 {
		switch o.Verb {
		case event.Take:
			return o.Net
		case event.Wait:
			return p.Least
		}
		return drivers.Never
	})
}

// A policy of one's own answers two turns, as it would answer the market's.
func Example() {
	drivers.Register(drivers.Kind{
		Name: "picky", Does: "takes the offer that nets most, if it nets enough", Sees: "offers",
		New: func() drivers.Policy { return &picky{Least: 50} },
	})

	m, err := city.Bengaluru().Map()
	if err != nil {
		panic(err)
	}
	group, err := drivers.NewGroup("picky", &picky{Least: 100}, 2)
	if err != nil {
		panic(err)
	}
	plan := drivers.Plan{Seed: 1, CostPerKm: 4, Groups: []drivers.Group{group}}
	fleet, err := drivers.NewFleet(m, plan, plan.Everyone())
	if err != nil {
		panic(err)
	}

	quiet := event.Heat{Requests: make([]int32, m.Zones()), Free: make([]int32, m.Zones()), Slowdown: 100}
	fleet.Dawn(1, 0, []event.Heat{quiet})
	for driver, pay := range []float64{60, 300} {
		decision, err := fleet.Decide(&event.Turn{
			Driver: event.Driver(driver), Stage: event.Starting, ShiftEnd: 8 * event.Hour,
			Offers: []event.Offer{{Origin: 0, Destination: m.Moves[0][0], Pay: event.ToMoney(pay)}},
		})
		if err != nil {
			panic(err)
		}
		fmt.Printf("offered %.0f: %s\n", pay, decision.Verb)
	}
	// Output:
	// offered 60: wait
	// offered 300: take
}
