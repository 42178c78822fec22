package market

import (
	"ridesim/event"
	"ridesim/internal/exact"
)

// heatMaps is the day's heat maps, with the running figures behind the next.
type heatMaps struct {
	maps    []event.Heat
	counted int // requests that are on a map already
	recent  typicalRide
}

// A typicalRide is a weighted sum of rides.
type typicalRide struct{ rides, pay, metres float64 }

const (
	// The city's usual ride counts for this many of the day's own.
	usualWeight = 20
	// With each map, earlier rides keep this share of their weight: half, after an hour.
	rideMemory = 0.944
)

func (t *typicalRide) add(pay event.Money, metres int32) {
	t.rides, t.pay, t.metres = t.rides+1, t.pay+float64(pay), t.metres+float64(metres)
}

func (t typicalRide) scaled(by float64) typicalRide {
	return typicalRide{float64(t.rides * by), float64(t.pay * by), float64(t.metres * by)}
}

// sampleTypicalRide averages some riders of a made-up day, at the midday tariff.
func (w *World) sampleTypicalRide() (t typicalRide) {
	key, noon := exact.NewKey(0, "usual ride"), event.AtClock(12, 0)
	conditions := w.City.Conditions(key, 0)
	for _, rider := range w.City.Riders(nil, key, &conditions, 1000, 0) {
		leg := w.City.Leg(rider.Origin, rider.Destination)
		fare := w.Prices.Fare(leg, w.City.Pace(0, noon).Time(leg), noon)
		t.add(fare-w.commission(fare), leg.Metres)
	}
	return t.scaled(usualWeight / max(t.rides, 1))
}

func (m *Market) publishHeat() {
	h := &m.heat
	next := event.Heat{Requests: make([]int32, len(m.free)), Free: make([]int32, len(m.free))}
	for ; h.counted < len(m.requests); h.counted++ {
		next.Requests[m.requests[h.counted].Origin]++
	}
	for z := range m.free {
		next.Free[z] = int32(len(m.free[z]))
	}
	rides := max(h.recent.rides+m.usual.rides, 1)
	next.TypicalPay = event.Money((h.recent.pay + m.usual.pay) / rides)
	next.TypicalMetres = int32((h.recent.metres + m.usual.metres) / rides)
	next.Slowdown, next.Surge = m.conditions.Slowdown(m.now), m.surgePrices(&next)
	h.maps, h.recent = append(h.maps, next), h.recent.scaled(rideMemory)
}
