package market

import (
	"slices"

	"ridesim/event"
	"ridesim/internal/exact"
)

// batch offers as many open requests as it can, each to a driver of its own who
// has not declined it, at the least total pickup time.
//
// Requests from one zone are alike, and so are its free drivers, so this is a
// transport problem between zones. Only a declined request and the drivers who
// declined it stand alone.
func (m *Market) batch() {
	if len(m.open) == 0 {
		return
	}
	t, oldestDeclined := &m.round.transport, int32(len(m.requests))
	t.reset(m.pickups)
	for i := range m.open {
		r, id := &m.open[i], int32(alike)
		if r.shown {
			id, oldestDeclined = r.id, min(oldestDeclined, r.id)
		}
		r.need = t.addNeed(r.Origin, id, 1)
	}
	isAlike := func(id event.Driver) bool { return !m.declinedAnOpenRequest(id, oldestDeclined) }
	for z, free := range m.free {
		others := len(free)
		for i := 0; i < len(free) && int(oldestDeclined) < len(m.requests); i++ {
			if !isAlike(free[i]) {
				t.addStock(event.Zone(z), int32(free[i]), 1)
				others--
			}
		}
		t.addStock(event.Zone(z), alike, int32(others))
	}
	t.solve(func(request, driver int32) bool { return m.hasDeclined(event.Driver(driver), request) })
	for i := range m.open {
		switch s := t.take(m.open[i].need); {
		case s == nil:
		case s.id == alike:
			m.show(i, drawDriver(m.withRoom(s.zone), m.open[i].key.With(drawAudience).With(int(m.now)), isAlike))
		default:
			m.show(i, event.Driver(s.id))
		}
	}
}

// declinedAnOpenRequest is told the oldest such request, which clears most drivers at once.
func (m *Market) declinedAnOpenRequest(id event.Driver, oldest int32) bool {
	return m.drivers[id].declinedBelow > oldest && slices.ContainsFunc(m.declined[id][:], func(request int32) bool {
		return request > oldest && m.requests[request-1].Fate == event.Open
	})
}

// drawDriver returns the first driver who fits, from a drawn place in a list. One must fit.
func drawDriver(list []event.Driver, key exact.Key, fits func(event.Driver) bool) event.Driver {
	at := key.Below(len(list))
	for !fits(list[at]) {
		at = (at + 1) % len(list)
	}
	return list[at]
}
