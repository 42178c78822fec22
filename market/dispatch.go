package market

// The ways to offer requests to drivers.
const (
	// Broadcast shows each request to several drivers, and each driver several requests.
	Broadcast = "broadcast"
	// Nearest shows each request, oldest first, to the nearest driver who has no offer yet.
	Nearest = "nearest"
	// Batch pairs all requests and free drivers at once.
	Batch = "batch"
)

// prepareDispatch makes Nearest what it is: a broadcast to one driver, who sees no other offer.
func (w *World) prepareDispatch() {
	if w.Dispatch != Broadcast {
		w.ShownTo, w.MaxOffers = 1, 1
	}
	if w.Dispatch == Batch {
		w.pickups = w.routesWithin(w.MaxPickupKm)
	}
}

// dispatch makes this round's offers.
func (m *Market) dispatch() {
	for z, free := range m.free {
		m.round.room[z] = int32(len(free))
	}
	if m.pickups != nil {
		m.batch()
	} else {
		m.broadcast()
	}
}
