package drivers

import (
	"math"
	"slices"
	"testing"

	"ridesim/event"
)

// eastIsBusy leaves the drivers in the west and the riders in the east.
func eastIsBusy(h *event.Heat) {
	for z := range streetZones {
		if h.Requests[z], h.Free[z] = 0, 8; z > here {
			h.Requests[z], h.Free[z] = 6, 0
		}
	}
}

func crowded(h *event.Heat) {
	for z := range h.Free {
		h.Free[z] = 12
	}
}

func rushHour(h *event.Heat) {
	for z := range h.Free {
		h.Requests[z], h.Free[z] = 8, 0
	}
}

func surgeInTheWest(h *event.Heat) {
	h.Surge = []int32{100, 100, 100, 100, 100, 900, 100, 100, 100, 100, 100, 100}
}

func TestDecisions(t *testing.T) {
	offers := func(o ...event.Offer) []event.Offer { return o }
	var (
		shortAndRich = scene{offers: offers(ride(11, 150), ride(8, 100))} // 3.5 and 5.7 a minute
		poorOffer    = scene{offers: offers(ride(10, 40))}
		busyEast     = scene{heat: eastIsBusy}
		eastOrWest   = scene{heat: eastIsBusy, offers: offers(ride(2, 205), ride(10, 200))}
		lastRide     = scene{left: 20 * event.Minute, offers: offers(ride(10, 150), ride(2, 140))}
		lastButOne   = scene{left: 70 * event.Minute, offers: lastRide.offers}
		lastMinutes  = scene{left: 8 * event.Minute, heat: crowded}
		lastHalfHour = scene{left: 30 * event.Minute, heat: crowded}
		surge        = scene{heat: surgeInTheWest}
		farPickup    = []event.Offer{{Origin: 8, Destination: 11, Pay: event.ToMoney(170)}}
	)
	trained := func(s scene) scene {
		s.trained = true
		return s
	}
	const selfish = `{"courtesy":0}`
	for _, c := range []struct {
		policy, settings, does string
		scene
		want event.Action
	}{
		{"stay", "{}", "takes the best pay per minute", shortAndRich, takes(1)},
		{"stay", "{}", "takes any offer", poorOffer, takes(0)},
		{"stay", "{}", "never moves", busyEast, waits},
		{"random", "{}", "takes the best offer", shortAndRich, takes(1)},
		{"hotspot", "{}", "takes any offer", poorOffer, takes(0)},
		{"hotspot", "{}", "heads for demand", busyEast, goesTo(7)},
		{"hotspot", `{"within_minutes":5}`, "goes no further than told", busyEast, waits},
		{"q-textbook", "{}", "takes the best offer", shortAndRich, takes(1)},

		{"greedy", "{}", "stays where all is alike", scene{}, waits},
		{"greedy", "{}", "takes the best pay per minute", shortAndRich, takes(1)},
		{"greedy", "{}", "declines a poor offer", poorOffer, waits},
		{"greedy", "{}", "moves to a shorter wait", busyEast, goesTo(7)},
		{"greedy", "{}", "ignores where a ride ends", eastOrWest, takes(0)},
		{"greedy", "{}", "counts the drive home after her last ride", lastRide, takes(1)},
		{"greedy", "{}", "and no earlier", lastButOne, takes(0)},
		{"greedy", "{}", "starts home when no ride will come", lastMinutes, goesTo(0)},
		{"greedy", "{}", "follows a high surge", surge, goesTo(5)},

		{"q", selfish, "stays where all is alike", trained(scene{}), waits},
		{"q", selfish, "declines a poor offer", poorOffer, waits},
		{"q", selfish, "sees nothing in a shorter wait until she has learned", busyEast, waits},
		{"q", selfish, "then moves to it", trained(busyEast), goesTo(7)},
		{"q", selfish, "ignores where a ride ends until she has learned", eastOrWest, takes(0)},
		{"q", selfish, "then rides to a shorter wait", trained(eastOrWest), takes(1)},
		{"q", selfish, "counts the drive home after her last ride", lastRide, takes(1)},
		{"q", selfish, "follows a high surge", surge, goesTo(5)},
		{"q", selfish, "fetches a far rider in a busy city", scene{heat: rushHour, offers: farPickup}, takes(0)},
		{"q", selfish, "waits out her shift in a crowd", lastHalfHour, waits},
		{"q", "{}", "stays where all is alike", trained(scene{}), waits},
		{"q", "{}", "moves to a shorter wait", trained(busyEast), goesTo(7)},
		{"q", "{}", "leaves a far rider in a busy city to another", scene{heat: rushHour, offers: farPickup}, waits},
		{"q", "{}", "but fetches her in a quiet one", scene{heat: crowded, offers: farPickup}, takes(0)},
		{"q", "{}", "rides toward home before her last ride", lastButOne, takes(1)},
		{"q", "{}", "goes home early from a crowd", lastHalfHour, goesTo(0)},
		{"q", `{"zones_only":true}`, "takes any offer", scene{heat: rushHour, offers: farPickup}, takes(0)},
		{"q", `{"zones_only":true}`, "still moves", trained(busyEast), goesTo(7)},
	} {
		if got := c.play(t, streetFleet(t, c.policy, c.settings, 1), 0); got.Action != c.want || got.Probability != 1 {
			t.Errorf("%s %s %s: got %+v, want %+v for certain", c.policy, c.settings, c.does, got, c.want)
		}
	}
}

func TestWhichMovesArePutBeforeEachPolicy(t *testing.T) {
	offer, late := []event.Offer{ride(10, 100)}, 100*event.Minute
	for _, c := range []struct {
		policy string
		scene
		want []event.Action
	}{
		{"q", scene{}, []event.Action{waits, goesTo(5), goesTo(7)}},
		{"q", scene{offers: offer}, []event.Action{waits, takes(0)}},
		{"q", scene{offers: offer, left: late}, []event.Action{waits, goesTo(0), takes(0)}},
		{"greedy", scene{offers: offer, left: late}, []event.Action{waits, goesTo(5), goesTo(7), goesTo(0), takes(0)}},
		{"q-textbook", scene{left: late}, []event.Action{waits, goesTo(5), goesTo(7)}},
	} {
		var got []event.Action
		f := streetFleet(t, c.policy, "{}", 1)
		f.OnTurn = func(v *View, _ int) {
			got = nil
			for _, o := range v.Options {
				got = append(got, o.Action)
			}
		}
		if c.play(t, f, 0); !slices.Equal(got, c.want) {
			t.Errorf("%s in %+v has options %v, want %v", c.policy, c.scene, got, c.want)
		}
	}
}

func TestDrawnMovesAreAsLikelyAsTheySay(t *testing.T) {
	const drivers = 600
	for _, policy := range []string{"random", "q-textbook"} {
		f, counts := streetFleet(t, policy, "{}", drivers), map[event.Action]int{}
		for id := range event.Driver(drivers) {
			d := scene{}.play(t, f, id)
			if counts[d.Action]++; d.Probability != float32(1.0/3) {
				t.Fatalf("%s gives one of three equal options probability %v", policy, d.Probability)
			}
		}
		for _, a := range []event.Action{waits, goesTo(5), goesTo(7)} {
			if math.Abs(float64(counts[a])-drivers/3) > 45 { // four standard deviations
				t.Errorf("%s drew %v", policy, counts)
			}
		}
	}
}

// Two rides look alike on the heat map, but a rich fare always follows one of them.
func TestQLearnsWhatTheHeatMapDoesNotShow(t *testing.T) {
	choice := scene{offers: []event.Offer{ride(4, 105), ride(8, 100)}}
	if got := choice.play(t, streetFleet(t, "q", "{}", 1), 0); got.Action != takes(0) {
		t.Fatalf("untrained, she chose %+v over the better pay", got)
	}
	f := streetFleet(t, "q", "{}", 1)
	for day := 1; day <= 60; day++ {
		first := uint8(day % 2)
		to, next := choice.offers[first].Destination, []float64{40, 300}[first]
		rode := func(pay float64) event.Outcome { return event.Outcome{Result: event.Rode, Fare: event.ToMoney(pay)} }
		step := func(turn event.Turn, a event.Action) event.Step {
			return event.Step{Turn: turn, Decision: event.Certain(a)}
		}
		f.Dawn(day, event.Date(day), choice.maps())
		if _, err := f.Relive(&event.Shift{Steps: []event.Step{
			step(event.Turn{Time: noon - event.Hour, Stage: event.Starting, ShiftEnd: noon + 6*event.Hour}, goesTo(here)),
			step(event.Turn{Time: noon, Stage: event.Free, Zone: here, Offers: choice.offers}, takes(first)),
			step(event.Turn{
				Time: noon + 15*event.Minute, Stage: event.Free, Zone: to, Last: rode(choice.offers[first].Pay.Units()),
				Offers: []event.Offer{{Origin: to, Destination: here, Pay: event.ToMoney(next)}},
			}, takes(0)),
			step(event.Turn{Time: noon + 30*event.Minute, Stage: event.Ending, Zone: here, Last: rode(next)}, event.Action{Verb: event.Rest}),
		}}); err != nil {
			t.Fatal(err)
		}
	}
	if got := choice.play(t, f, 0); got.Action != takes(1) {
		t.Errorf("trained, she chose %+v, and not the ride that leads to the rich fare", got)
	}
}

func TestQCellsSayWhatTheyStandFor(t *testing.T) {
	m, p := streetMap(), &q{}
	cells := p.Layout(m).Cells
	for cell, want := range map[int32]string{
		priceCell: "the price of waiting, by the heat map",
		waiting.cells() + waitLevel(doublings(1)):          "waiting where the heat map's wait is under 2.5 min",
		riding.cells() + waitLevel(doublings(10)):          "ending a ride where the heat map's wait is 7.5–17.5 min",
		declining.cells() + waitLevel(doublings(999)):      "declining where the heat map's wait is over 157.5 min",
		p.slotCells(noon.Minutes()) + int32(p.regionOf[6]): "being around Zone 6, 10:00–13:00",
		p.slotCells(1500) + int32(p.regionOf[0]):           "being around Zone 1, 01:00–04:00",
		p.zoneCell(11):                                     "being in Zone 11",
	} {
		if got := p.CellName(m, int(cell)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	names := map[string]bool{}
	for cell := range cells {
		names[p.CellName(m, cell)] = true
	}
	if len(names) != cells {
		t.Errorf("%d cells have %d names", cells, len(names))
	}
}
