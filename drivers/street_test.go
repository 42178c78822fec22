package drivers

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"ridesim/city"
	"ridesim/event"
)

// The street has 12 zones in a line, each 2 km and 6 minutes from the next.
// A km costs 3, and the typical ride pays 140 for 8 km.
const streetZones = 12

func streetMap() *city.Map {
	m := &city.Map{Regions: 2}
	for from := range streetZones {
		m.Places = append(m.Places, city.Place{Name: fmt.Sprint("Zone ", from), Region: uint8(2 * from / streetZones)})
		var moves []event.Zone
		for to := range streetZones {
			km := max(2*(from-to), 2*(to-from), 1)
			m.Legs = append(m.Legs, city.Leg{Metres: int32(1000 * km), Seconds: event.Time(3*km) * event.Minute})
			if km == 2 {
				moves = append(moves, event.Zone(to))
			}
		}
		m.Moves = append(m.Moves, moves)
	}
	for hour := range 24 {
		m.Paces[0][hour], m.Paces[1][hour] = 1000, 1000
	}
	return m
}

// A scene is a turn at noon in zone 6, of a driver who lives in zone 0.
type scene struct {
	left   event.Time // of her shift; 6 hours if zero
	offers []event.Offer
	// heat changes the map that has stood since dawn: a request and a free driver in each zone.
	heat func(h *event.Heat)
	// trained gives a driver of policy q the price of waiting that those in Bengaluru learn.
	trained bool
}

const (
	here = 6
	noon = 8 * event.Hour
)

func (s scene) maps() (heat []event.Heat) {
	h := event.Heat{Slowdown: 100, TypicalPay: event.ToMoney(140), TypicalMetres: 8000}
	for range streetZones {
		h.Requests, h.Free = append(h.Requests, 1), append(h.Free, 1)
	}
	if s.heat != nil {
		s.heat(&h)
	}
	for range event.DayLength / event.HeatInterval {
		heat = append(heat, h)
	}
	return heat
}

// streetFleet returns drivers of a policy, with settings in JSON.
func streetFleet(t *testing.T, policy, settings string, drivers int) *Fleet {
	t.Helper()
	_, learns := kinds[policy].New().(Learner)
	plan := Plan{Seed: 1, CostPerKm: 3, StartingRate: 2.5, Groups: []Group{{policy, json.RawMessage(settings), drivers, learns}}}
	f, err := NewFleet(streetMap(), plan, plan.Everyone())
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func decide(t *testing.T, f *Fleet, turn event.Turn) event.Decision {
	t.Helper()
	d, err := f.Decide(&turn)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// play returns what one of a fleet's drivers decides in the scene, with nothing more learned.
func (s scene) play(t *testing.T, f *Fleet, id event.Driver) event.Decision {
	t.Helper()
	if s.left == 0 {
		s.left = 6 * event.Hour
	}
	if s.trained {
		teachPrice(t, f, id, -18)
	}
	f.Plan.FreezeFromDay = 1
	f.Dawn(1, 0, s.maps())
	decide(t, f, event.Turn{Driver: id, Time: noon - event.Hour, Stage: event.Starting, ShiftEnd: noon + s.left})
	return decide(t, f, event.Turn{Driver: id, Time: noon, Stage: event.Free, Zone: here, Offers: s.offers})
}

// teachPrice gives a driver a table that holds nothing but a price of waiting.
func teachPrice(t *testing.T, f *Fleet, id event.Driver, price float64) {
	t.Helper()
	const visits = 100
	stored := binary.LittleEndian.AppendUint64(append(f.Table(id).Append(nil), priceCell, visits), math.Float64bits(price))
	if err := f.loadTable(id, stored); err != nil {
		t.Fatal(err)
	}
}

func ride(to event.Zone, pay float64) event.Offer {
	return event.Offer{Origin: here, Destination: to, Pay: event.ToMoney(pay)}
}

var waits = event.Action{Verb: event.Wait}

func takes(offer uint8) event.Action   { return event.Action{Verb: event.Take, Offer: offer} }
func goesTo(z event.Zone) event.Action { return event.Action{Verb: event.Go, Zone: z} }
