package market

import (
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/internal/reuse"
	"ridesim/internal/warm"
)

// An openRequest is a rider who is waiting to be booked.
type openRequest struct {
	event.Offer
	trip     city.Leg
	id       int32
	deadline event.Time
	key      exact.Key
	shown    bool
	ended    bool
	need     int32 // its index in this round's batch
	// leader has this round's best bid: the shortest pickup, then the lowest draw.
	leader  event.Driver
	leadBid uint64
}

// The draws of one rider.
const (
	drawPatience = iota + 100
	drawAudience
	drawTie
	drawPickup
	drawTrip
	drawPrice
	drawPickupLimit
	drawRiderCancels
	drawDriverCancels
)

const noBid = ^uint64(0)

func (m *Market) drawRiders(from event.Time) {
	m.riders = m.City.Riders(m.riders, m.key.For("riders"), &m.conditions, float64(m.RequestsPerDay), from)
	m.drawCrowds(from)
	m.requests = slices.Grow(m.requests, len(m.riders)-len(m.requests))
}

// admitRiders opens a request for each rider who asked since the last tick.
func (m *Market) admitRiders() {
	first, end := len(m.requests), len(m.requests)
	lines := m.round.lines
	for ; end < len(m.riders) && m.riders[end].Time < m.now; end++ {
		lines = append(lines, warm.At(m.City.LegAt(m.riders[end].Origin, m.riders[end].Destination)))
	}
	m.round.lines = lines.Fetch()
	for id := first; id < end; id++ {
		rider, request := &m.riders[id], reuse.Extend(&m.requests)
		leg := m.City.Leg(rider.Origin, rider.Destination)
		*request = event.Request{}
		request.Time, request.Origin, request.Destination = rider.Time, rider.Origin, rider.Destination
		request.Metres, request.Fare = leg.Metres, m.Prices.Fare(leg, m.pace.Time(leg), rider.Time)
		pay := request.Fare - m.commission(request.Fare)
		m.heat.recent.add(pay, leg.Metres)
		if m.staying != nil {
			if !m.quote(request, rider.Key) {
				request.Fate = event.TooDear
				continue
			}
			pay = request.Fare - m.commission(request.Fare)
		}
		patience := m.PatienceMinutes * 60 * (0.5 + rider.Key.With(drawPatience).Float())
		r := reuse.Extend(&m.open)
		*r = openRequest{}
		r.Origin, r.Destination, r.Pay, r.trip = rider.Origin, rider.Destination, pay, leg
		r.id, r.deadline, r.key, r.leadBid = int32(id), rider.Time+event.Time(patience), rider.Key, noBid
	}
}

// dropEnded forgets booked requests, and lets riders leave whose patience ran
// out. It runs before admitRiders, so that every rider gets one round.
func (m *Market) dropEnded() {
	kept, open := 0, m.open
	for i := range open {
		r := &open[i]
		if r.deadline < m.now && !r.ended {
			fate := event.NoDriver
			if r.shown {
				fate = event.Declined
			}
			m.end(r, fate, max(r.deadline, m.now-m.tick))
		}
		// Copying each, kept or not, needs no branch.
		if open[kept] = *r; !r.ended {
			kept++
		}
	}
	m.open = m.open[:kept]
}

// end records how and when a rider stopped waiting to be booked.
func (m *Market) end(r *openRequest, fate event.Fate, at event.Time) *event.Request {
	request := &m.requests[r.id]
	r.ended, request.Fate, request.Waited = true, fate, at-request.Time
	return request
}
