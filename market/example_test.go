package market_test

import (
	"fmt"

	"ridesim/city"
	"ridesim/event"
	"ridesim/market"
)

// A day of Bengaluru, with drivers who take their first offer and never move.
// What the drivers collect is what the served riders were quoted.
func Example() {
	model, err := city.Bengaluru().Build()
	if err != nil {
		panic(err)
	}
	m := market.New(market.NewWorld(market.Config{
		City: model, Prices: model.City.Prices, Rules: market.DefaultRules(), Seed: 1, Drivers: 100, RequestsPerDay: 1800,
	}))
	monday, _ := event.ParseDate("2026-06-01")
	m.Open(monday)

	var work event.Work
	for turns := m.Next(); len(turns) > 0; turns = m.Next() {
		decisions := make([]event.Decision, len(turns))
		for i, turn := range turns {
			verb := event.Wait
			if turn.Stage == event.Ending {
				verb = event.Rest
			} else if len(turn.Offers) > 0 {
				verb = event.Take
			}
			decisions[i] = event.Certain(event.Action{Verb: verb})
			work.AddStep(&turn, &decisions[i])
		}
		if err := m.Apply(decisions); err != nil {
			panic(err)
		}
	}

	var paid int64
	for _, request := range m.Requests() {
		if request.Fate == event.Served {
			paid += int64(request.Fare)
		}
	}
	fmt.Println("some riders were served:", work.Rides > 0)
	fmt.Println("drivers collected what they paid:", work.Fare == paid)
	// Output:
	// some riders were served: true
	// drivers collected what they paid: true
}
