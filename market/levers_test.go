package market

import (
	"math"
	"slices"
	"testing"

	"ridesim/city"
	"ridesim/event"
)

func TestSurgeByHand(t *testing.T) {
	config := street(t)
	config.SurgeCap, config.SurgeFloor, config.PriceElasticity, config.MaxPickupKm = 2, 0.9, 0, 2
	riders := slices.Concat(slices.Repeat([]city.Rider{rider(30, a, b)}, 7), []city.Rider{rider(300, a, c)})
	m := scene(config, []event.Zone{a, e, e, e}, riders...)
	turns := play(t, m, idler)
	// Around a, 1 + 0.25 × ((requests+1)/(free+1) − 1) is 0.875, 1.75, 1, then 0.875 again,
	// which the floor lifts to 0.9. The price goes half of the way there each time.
	for i, want := range []int32{90, 133, 116, 103, 96, 93, 91, 90, 90} {
		equal(t, "the price in a", m.Heat()[i].Surge[a], want)
	}
	// Around b are the same seven requests, and around c none and no driver.
	equal(t, "the prices at 04:05", [5]int32(m.Heat()[1].Surge), [5]int32{133, 133, 100, 90, 90})
	equal(t, "a fare of 30 at 0.9", m.Requests()[0].Fare, 2700)
	equal(t, "a fare of 50 at 1.33", m.Requests()[7].Fare, 6650)
	equal(t, "she sees the price", slices.ContainsFunc(turns[0], func(turn event.Turn) bool {
		return slices.Contains(turn.Offers, event.Offer{Origin: a, Destination: c, Pay: 5320})
	}), true)

	config.SurgeCap = 1.2
	m = scene(config, []event.Zone{a}, riders...)
	play(t, m, idler)
	equal(t, "half way to the cap", m.Heat()[1].Surge[a], 105)

	config.SurgeCap = 1
	m = scene(config, []event.Zone{a}, riders...)
	play(t, m, idler)
	equal(t, "a cap of 1 is off, whatever the floor", m.Heat()[1].Surge == nil && m.Requests()[0].Fare == 3000, true)
}

// funnel plays a crowded scene.
func funnel(t *testing.T, config Config, n int, home event.Zone) ([]event.Request, event.Funnel) {
	t.Helper()
	m := crowded(config, n, home)
	play(t, m, eager)
	return m.Requests(), event.Count(m.Requests())
}

const sample = 5000

func TestRidersLeaveAsThePriceRises(t *testing.T) {
	config, lower := street(t), make([]event.Request, sample)
	for _, price := range []float64{1.2, 2, 4} {
		config.SurgeFloor, config.SurgeCap = price, price
		requests, f := funnel(t, config, sample, a)
		often(t, "riders who stay", f.ByFate[event.Served], sample, math.Pow(price, -0.6))
		equal(t, "the rest", f.ByFate[event.TooDear], sample-f.ByFate[event.Served])
		for i, r := range requests {
			if lower[i].Fate == event.TooDear && r.Fate != event.TooDear {
				t.Fatalf("rider %d stays at %v, and left at a lower price", i, price)
			}
		}
		lower = requests
	}
}

func TestRidersRefuseLongPickups(t *testing.T) {
	config := street(t)
	config.PickupLimitMinutes = 5 // from 2.5 to 7.5
	for home, want := range []float64{a: 0, b: 0.3, c: 1} {
		_, f := funnel(t, config, sample, event.Zone(home))
		often(t, "refusals of 2, 4 and 8 minutes", f.ByFate[event.TooFar], sample, want)
	}
	m := crowded(config, 1, c)
	equal(t, "where the driver waits", after(t, play(t, m, eager)[0], event.Lost).Zone, c)
	equal(t, "when the rider left", m.Requests()[0].Waited, 30)
}

func TestCancellationsComeAtTheirRates(t *testing.T) {
	config := street(t)
	config.RiderCancelRate, config.DriverCancelRate = 0.02, 0.06
	for home, minutes := range []float64{a: 2, b: 4, c: 8} {
		_, f := funnel(t, config, sample, event.Zone(home))
		cancelled := 1 - math.Exp(-0.08*minutes)
		often(t, "by riders", f.ByFate[event.RiderCancelled], sample, cancelled/4)
		often(t, "by drivers", f.ByFate[event.DriverCancelled], sample, cancelled*3/4)
	}
}

func TestACancelledDriverPaysForThePartSheDrove(t *testing.T) {
	config := street(t)
	config.RiderCancelRate = 1
	m, stops := crowded(config, 100, b), map[event.Zone]bool{}
	turns := play(t, m, eager)
	for i, r := range m.Requests() {
		if r.Fate == event.Served {
			continue
		}
		// The pickup is 2,000 m in 240 s, at 0.3 paise a metre.
		turn, metres, stop := after(t, turns[r.Driver], event.Cancelled), int32(r.Pickup)*2000/240, event.Zone(b)
		if r.Pickup >= 120 {
			stop = a
		}
		equal(t, "outcome", turn.Last, event.Outcome{Result: event.Cancelled, Request: int32(i), EmptyMetres: metres, Cost: event.ToMoney(float64(metres) * 3 / 1000)})
		equal(t, "zone", turn.Zone, stop)
		stops[stop] = true
	}
	equal(t, "some stop on either side of half way", len(stops), 2)
}

func TestRebalancingByHand(t *testing.T) {
	// Each zone expects 2.5 requests in half an hour. So b can spare 3 of its 6 drivers and e 1
	// of its 4, while a, c and d lack 2 each. Within 2 km, that moves all four.
	config := street(t)
	config.RequestsPerDay, config.RebalanceKm = 600, 2
	advice := func() (moves [5][5]int, advised []event.Driver) {
		for _, turn := range scene(config, []event.Zone{b, b, b, b, b, b, e, e, e, e}).Next() {
			if turn.Advised {
				moves[turn.Zone][turn.Advice]++
				advised = append(advised, turn.Driver)
			}
		}
		return moves, advised
	}
	_, advised := advice()
	equal(t, "advice with no followers", len(advised), 0)

	config.Follows = func(event.Driver) bool { return true }
	moves, advised := advice()
	equal(t, "from b", moves[b][a]+moves[b][c], 3)
	equal(t, "from e", moves[e][d], 1)
	equal(t, "in all", len(advised), 4)
	equal(t, "no zone gets more than it lacks", max(moves[b][a], moves[b][c]), 2)

	config.Follows = func(id event.Driver) bool { return id == 2 }
	if _, advised = advice(); !slices.Equal(advised, []event.Driver{2}) {
		t.Errorf("advised %v, and only driver 2 follows", advised)
	}
}
