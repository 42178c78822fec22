package market

import (
	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/internal/warm"
)

// A bid is a driver's taking of an open request.
type bid struct {
	open   int32
	driver event.Driver
	from   event.Zone
}

// takeBids checks the round's decisions and lists its bids. On the way it fetches what settling will read.
func (m *Market) takeBids(decisions []event.Decision) error {
	turns, zones, lines, bids := m.round.turns, m.City.Zones(), m.round.lines, m.round.bids[:0]
	for i := range turns {
		t, d := &turns[i], &decisions[i]
		if err := t.Check(d, zones); err != nil {
			return &IllegalError{t.Driver, m.now, err}
		}
		lines = append(lines, warm.At(&m.drivers[t.Driver]))
		switch {
		case d.Verb == event.Take:
			open := m.round.slates[i].open[d.Offer]
			bids = append(bids, bid{open, t.Driver, t.Zone})
			lines = append(lines, warm.At(m.City.LegAt(t.Zone, m.open[open].Origin)), warm.At(&m.requests[m.open[open].id].Waited))
		case len(t.Offers) > 0:
			lines = append(lines, warm.At(&m.declined[t.Driver]))
		case d.Verb == event.Go:
			lines = append(lines, warm.At(m.City.LegAt(t.Zone, d.Zone)))
		}
	}
	m.round.lines, m.round.bids = lines.Fetch(), bids
	return nil
}

// rank lets a bid lead its request if its pickup is the shortest so far. A draw settles ties.
func (m *Market) rank(b bid) {
	r := &m.open[b.open]
	pickup, draw := m.City.Leg(b.from, r.Origin).Seconds, r.key.With(drawTie).With(int(b.driver))
	leader, lead := r.leader, r.leadBid
	if rank := uint64(pickup)<<40 | uint64(draw)>>24; rank < lead {
		leader, lead = b.driver, rank
	}
	r.leader, r.leadBid = leader, lead
}

// settle carries out one action, once all of the round's bids are in.
func (m *Market) settle(turn *event.Turn, s *slate, action event.Action) {
	id, d := turn.Driver, &m.drivers[turn.Driver]
	d.turn = 0
	if action.Verb != event.Take {
		for _, open := range s.open[:s.count] {
			m.decline(id, m.open[open].id)
		}
	}
	switch action.Verb {
	case event.Wait:
		if turn.Stage != event.Offered {
			m.wakeAt(id, min(m.now+event.Time(m.ReconsiderMinutes)*event.Minute, d.shiftEnd))
		}
	case event.Go:
		leg := m.City.Leg(d.zone, action.Zone)
		m.drive(id, action.Zone, m.travelTime(d.zone, action.Zone, leg, m.driveKey(id)), event.Moved, leg.Metres, 0)
	case event.Take:
		if r := &m.open[s.open[action.Offer]]; r.leader != id {
			m.lose(turn)
		} else if m.tooFar(r, d.zone) {
			m.end(r, event.TooFar, m.now)
			m.lose(turn)
		} else {
			m.book(r, id)
		}
	case event.Rest:
		m.working--
		d.due = -1
	}
}

// lose leaves a driver waiting. If her turn was a chance to move, she gets another.
func (m *Market) lose(turn *event.Turn) {
	m.drivers[turn.Driver].last.Result = event.Lost
	if turn.Stage != event.Offered {
		m.wakeAt(turn.Driver, m.now)
	}
}

// book sends a driver to fetch a rider and carry her.
func (m *Market) book(r *openRequest, id event.Driver) {
	pickup := m.City.Leg(m.drivers[id].zone, r.Origin)
	request := m.end(r, event.Served, m.now)
	request.Driver = id
	request.Pickup = m.travelTime(m.drivers[id].zone, r.Origin, pickup, r.key.With(drawPickup))
	if m.cancelled(r, request, pickup) {
		return
	}
	request.Trip = m.travelTime(r.Origin, r.Destination, r.trip, r.key.With(drawTrip))
	outcome := m.drive(id, r.Destination, request.Pickup+request.Trip, event.Rode, pickup.Metres, request.Metres)
	outcome.Request, outcome.Fare, outcome.Fee = r.id, request.Fare, request.Fare-r.Pay
}

// drive puts a driver on the road. It returns the outcome that she will learn when she arrives.
func (m *Market) drive(id event.Driver, to event.Zone, takes event.Time, result event.Result, emptyMetres, paidMetres int32) *event.Outcome {
	m.leaveZone(id)
	m.wakeAt(id, m.now+takes)
	d := &m.drivers[id]
	d.zone, d.last.Result = to, result
	d.last.EmptyMetres, d.last.PaidMetres, d.last.Cost = emptyMetres, paidMetres, m.runningCost(emptyMetres+paidMetres)
	return &d.last
}

// homeward returns the unpaid end of a driver's shift.
func (m *Market) homeward(id event.Driver) event.Homeward {
	d := &m.drivers[id]
	leg := m.City.Leg(d.zone, d.home)
	return event.Homeward{
		Seconds: m.travelTime(d.zone, d.home, leg, m.driveKey(id)), Metres: leg.Metres,
		Cost: m.runningCost(leg.Metres), Fee: event.ToMoney(m.Prices.Subscription),
	}
}

// driveKey keys the travel time of a drive that no rider is part of.
func (m *Market) driveKey(id event.Driver) exact.Key { return m.key.With(int(id)).With(int(m.now)) }

// travelTime draws how long a drive takes, in the traffic and weather of this moment.
func (m *Market) travelTime(from, to event.Zone, leg city.Leg, key exact.Key) event.Time {
	usual := m.pace.Time(leg)
	return min(event.Time(float64(usual)*m.City.Noise(key))+m.delay(from, to), event.DayLength)
}
