package market

import (
	"slices"

	"ridesim/event"
	"ridesim/internal/warm"
)

// A round is one tick's turns, with what it takes to hand out their offers.
type round struct {
	turns  []event.Turn
	slates []slate // by turn
	// room counts, by zone, the free drivers who can see another offer. They are first in its list.
	room []int32
	// skip counts, by origin, the nearest zones known to have nobody with room.
	skip []int32
	// These are scratch space.
	transport transport
	bids      []bid
	lines     warm.List
}

// A slate is the offers of one turn.
type slate struct {
	count  int32
	offers [event.MaxOffers]event.Offer
	open   [event.MaxOffers]int32 // each offer's index among the open requests
}

func newRound(zones int) round { return round{room: make([]int32, zones), skip: make([]int32, zones)} }

func (r *round) begin() {
	r.slates = r.slates[:0]
	clear(r.skip)
}

func (r *round) attachOffers() {
	for i := range r.turns {
		r.turns[i].Offers = r.slates[i].offers[:r.slates[i].count]
	}
}

func (r *round) clone() round {
	c := newRound(len(r.room))
	c.turns, c.slates = slices.Clone(r.turns), slices.Clone(r.slates)
	c.attachOffers()
	return c
}

// withRoom returns a zone's free drivers who can see another offer.
func (m *Market) withRoom(z event.Zone) []event.Driver {
	return m.free[z][:m.round.room[z]]
}

// show offers an open request to a free driver who has room for it.
func (m *Market) show(open int, id event.Driver) {
	d, r := &m.drivers[id], &m.open[open]
	if d.turn == 0 {
		m.callOn(id, event.Offered)
	}
	s := &m.round.slates[d.turn-1]
	s.offers[s.count], s.open[s.count], r.shown = r.Offer, int32(open), true
	if s.count++; int(s.count) == m.MaxOffers {
		m.round.room[d.zone]--
		m.swapFree(d, int(m.round.room[d.zone]))
	}
}
