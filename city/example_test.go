package city_test

import (
	"fmt"

	"ridesim/city"
	"ridesim/event"
)

// Zones are found by the names that people use, and a leg between two has a time and a fare.
func Example() {
	model, err := city.Bengaluru().Build()
	if err != nil {
		panic(err)
	}
	from, _ := model.Find("Indiranagar")
	to, _ := model.Find("Whitefield")
	monday, _ := event.ParseDate("2026-06-01")

	leg := model.Leg(from, to)
	for _, at := range []event.Time{event.AtClock(18, 40), event.AtClock(23, 30)} {
		takes := model.Pace(monday, at).Time(leg)
		fare := model.City.Prices.Fare(leg, takes, at)
		fmt.Printf("%s: %.1f km in %.0f minutes, for %s%.0f\n", at.Clock(), leg.Km(), takes.Minutes(), model.Currency, fare.Units())
	}
	// Output:
	// 18:40: 13.8 km in 50 minutes, for ₹248
	// 23:30: 13.8 km in 28 minutes, for ₹372
}

// A key settles a day's riders, so more demand brings the same riders and some more.
func ExampleModel_Riders() {
	model, err := city.Bengaluru().Build()
	if err != nil {
		panic(err)
	}
	monday, _ := event.ParseDate("2026-06-01")
	key := city.NewKey(1, "example").With(int(monday))
	conditions := model.Conditions(key.For("conditions"), monday)

	busy := map[city.Rider]bool{}
	for _, rider := range model.Riders(nil, key.For("riders"), &conditions, 2000, 0) {
		busy[rider] = true
	}
	missing := 0
	for _, rider := range model.Riders(nil, key.For("riders"), &conditions, 1000, 0) {
		if !busy[rider] {
			missing++
		}
	}
	fmt.Println("riders of the quiet day who are missing from the busy one:", missing)
	// Output: riders of the quiet day who are missing from the busy one: 0
}
