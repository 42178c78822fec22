package market

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"ridesim/city"
	"ridesim/event"
)

func TestOneRideByHand(t *testing.T) {
	m := scene(street(t), []event.Zone{a}, rider(90, b, e))
	turns := play(t, m, eager)[0]
	// She is offered it at 04:02, and drives 4 minutes to b and 12 to e. The fare is 30 + 4 km × 10.
	equal(t, "request", m.Requests()[0], event.Request{
		Time: 90, Origin: b, Destination: e, Metres: 6000, Fare: 7000, Fate: event.Served, Waited: 30, Pickup: 240, Trip: 720,
	})
	equal(t, "offer", turns[1].Offers[0], event.Offer{Origin: b, Destination: e, Pay: 5600})
	equal(t, "arrival", turns[2].Time, 18*event.Minute)
	equal(t, "outcome", turns[2].Last, event.Outcome{Result: event.Rode, Fare: 7000, Fee: 1400, Cost: 2400, EmptyMetres: 2000, PaidMetres: 6000})
	equal(t, "next chance to move", turns[3].Time, 28*event.Minute)
	last := turns[len(turns)-1]
	equal(t, "end of shift", last.Time, 2*event.Hour)
	equal(t, "way home", last.Homeward, event.Homeward{Seconds: 960, Metres: 8000, Cost: 2400, Fee: 2500})
}

func TestARideInProgressIsFinishedAndPaid(t *testing.T) {
	turns := play(t, scene(street(t), []event.Zone{a}, rider(2*event.Hour-61, a, e)), eager)[0]
	last := turns[len(turns)-1]
	equal(t, "end of shift", last.Time, (119+2+16)*event.Minute)
	equal(t, "fare", last.Last.Fare, 9000)
}

func TestADriverOnTheRoadSeesNoOffers(t *testing.T) {
	m := scene(street(t), []event.Zone{a}, rider(30, a, b))
	turns := play(t, m, func(turn *event.Turn) event.Action {
		if turn.Stage == event.Starting {
			return event.Action{Verb: event.Go, Zone: c}
		}
		return eager(turn)
	})[0]
	equal(t, "outcome", turns[1].Last, event.Outcome{Result: event.Moved, Cost: 1200, EmptyMetres: 4000})
	equal(t, "arrival", turns[1].Time, 8*event.Minute)
	equal(t, "fate", m.Requests()[0].Fate, event.NoDriver)
}

func TestTheShortestPickupWins(t *testing.T) {
	m := scene(street(t), []event.Zone{c, b, d}, rider(30, a, b))
	turns := play(t, m, eager)
	equal(t, "winner", m.Requests()[0].Driver, 1)
	equal(t, "where the loser waits", after(t, turns[0], event.Lost).Zone, c)
	equal(t, "offers beyond 4 km", slices.ContainsFunc(turns[2], func(turn event.Turn) bool { return len(turn.Offers) > 0 }), false)
}

func TestTiesOweNothingToIds(t *testing.T) {
	const tries = 1000
	for _, dispatch := range []string{Broadcast, Nearest, Batch} {
		config := street(t)
		config.Dispatch = dispatch
		w := scene(config, []event.Zone{a, a, a, a, a}).World
		var wins [5]int
		for day := range event.Date(tries) {
			m := New(w)
			m.Open(monday + day)
			m.riders = []city.Rider{{Time: 30, Destination: b, Key: m.key}}
			for range 2 {
				if err := m.Apply(habit(eager).answer(m.Next())); err != nil {
					t.Fatal(err)
				}
			}
			wins[m.Requests()[0].Driver]++
		}
		for _, n := range wins {
			often(t, dispatch, n, tries, 0.2)
		}
	}
}

func TestPatienceIsEven(t *testing.T) {
	const n = 4000
	m := scene(street(t), []event.Zone{e}, slices.Repeat([]city.Rider{rider(30, a, b)}, n)...)
	play(t, m, eager)
	var byMinute [5]int
	for _, r := range m.Requests() {
		byMinute[(r.Waited-150)/60]++
	}
	for _, count := range byMinute {
		often(t, "riders who leave in each minute from 2.5 to 7.5", count, n, 0.2)
	}
}

func TestAnIllegalDecisionChangesNothing(t *testing.T) {
	m := scene(street(t), []event.Zone{a, a}, rider(30, a, b))
	if err := m.Apply(habit(eager).answer(m.Next())); err != nil {
		t.Fatal(err)
	}
	turns := m.Next()
	untouched, decisions := m.Clone(), habit(eager).answer(turns)
	decisions[1].Offer = 1
	if illegal, ok := errors.AsType[*IllegalError](m.Apply(decisions)); !ok || illegal.Driver != turns[1].Driver {
		t.Fatalf("got %v", illegal)
	}
	if !reflect.DeepEqual(m.Clone(), untouched) {
		t.Error("the market changed")
	}
}
