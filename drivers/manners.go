package drivers

import (
	"ridesim/event"
	"ridesim/learner"
)

// manners say what q adds to an option's value for the sake of the fleet: her
// courtesy. Rewards cannot teach a driver that a fare she wins is one that
// another loses, so these weights are fixed. Each is for one trait of an option,
// and is in minutes of her time unless it says otherwise.
type manners struct {
	// Spread is for each doubling of the wait where it leaves her, which she would lengthen for others.
	// Fetch is for each doubling from her zone to the rider's. Both are multiples of her own learned price.
	Spread, Fetch weight
	// Inward is for each doubling of requests from her zone to where it leaves her.
	// Elbow is for the square root of the other drivers free in a zone that she waits in or drives to.
	Inward, Elbow weight
	// These are for an empty move, its minutes, and their square.
	Move, MoveMinute, MoveSquare weight
	// Again is for waiting on, just after she lost an offer.
	Again weight
	// These are for a ride, and the minutes of her shift that it fills. RidePay is a share of its net pay.
	Ride, RideMinute, RidePay weight
	// Elsewhere is for a rider in another zone.
	Elsewhere weight
	// Pickup is for each minute beyond usualPickup, and PickupOffer is added to that for each offer she has.
	Pickup, PickupOffer weight
	// As her shift ends, these are for finishing it, the minutes from home, and their square.
	Finish, Home, HomeSquare weight
	// Late is for each minute from home beyond LateShare of her time left.
	Late      weight
	LateShare float64
}

// A weight is its first number, plus the second times her zone's [Prospect.Crowding], plus the third times [Outlook.Busy].
type weight [3]float64

// tunedManners were searched for the fleet's earnings: see docs/policies.md.
var tunedManners = manners{
	Spread:      weight{-0.2, 3.7, 1.3},
	Fetch:       weight{3.2, 6.3, -4.2},
	Inward:      weight{-3.2, 11.1, 16.8},
	Elbow:       weight{-18, 20, -2.3},
	Move:        weight{-7, -35, 43},
	MoveMinute:  weight{-1.98, -1.61, -2.72},
	MoveSquare:  weight{-0.075, 0.071, -0.01},
	Again:       weight{-3, 14.3, 22.1},
	Ride:        weight{11.8, -13.3, -27.9},
	RideMinute:  weight{1.17, -0.67, -0.52},
	RidePay:     weight{0.29, 0.33, 0.34},
	Elsewhere:   weight{-6.6, 14.2, -8.9},
	Pickup:      weight{4.5, 9.3, -11.1},
	PickupOffer: weight{-1.61, 0.13, -1.2},
	Finish:      weight{144, -24, 9},
	Home:        weight{-1.5, -5.8, 2.7},
	HomeSquare:  weight{-0.077, 0.003, -0.037},
	Late:        weight{1.3, -20.9, 0.8},
	LateShare:   0.45,
}

// usualPickup is in minutes.
const usualPickup = 5

// A bearing is manners as they apply in one zone, as of one heat map.
type bearing struct {
	serial int32 // of the outlook that it was taken from
	// perMinute is what her courtesy makes of a minute in money. wait and demand are those of her zone.
	perMinute, wait, demand float64

	// Each weight of the manners is in money here, but for those that are multiples or shares there.
	spread, inward, elbow               float64
	move, moveMinute, moveSquare, again float64
	ridePay, fetch                      float64
	// These stay in minutes, since a ride sums them before it prices them.
	ride, rideMinute, elsewhere, pickup, pickupOffer float64

	finish, home, homeSquare, late, lateShare float64
}

// take sets the bearing of a driver at a spot. The scale is how courteous she is.
func (b *bearing) take(m *manners, scale, rate, busy float64, here *spot) {
	crowding, perMinute := here.crowding, float64(scale*rate)
	now := func(w *weight) float64 { return w[0] + float64(w[1]*crowding) + float64(w[2]*busy) }
	worth := func(w *weight) float64 { return float64(perMinute * now(w)) }
	b.serial, b.perMinute, b.wait, b.demand = here.serial, perMinute, here.wait, here.demand
	b.spread, b.inward, b.elbow = float64(scale*now(&m.Spread)), worth(&m.Inward), worth(&m.Elbow)
	b.move, b.moveMinute, b.moveSquare, b.again = worth(&m.Move), worth(&m.MoveMinute), worth(&m.MoveSquare), worth(&m.Again)
	b.ridePay, b.fetch = float64(scale*now(&m.RidePay)), float64(scale*now(&m.Fetch)*stepsPerDoubling)
	b.ride, b.rideMinute, b.elsewhere = now(&m.Ride), now(&m.RideMinute), now(&m.Elsewhere)
	b.pickup, b.pickupOffer = now(&m.Pickup), now(&m.PickupOffer)
	b.finish, b.home, b.homeSquare, b.late, b.lateShare = worth(&m.Finish), worth(&m.Home), worth(&m.HomeSquare), worth(&m.Late), m.LateShare
}

// place returns the courtesy of where an option leaves her, but for the spread, which goes by her price.
func (b *bearing) place(there *spot, verb event.Verb) float64 {
	return float64(b.inward*(there.demand-b.demand)) + float64(b.elbow*there.elbow[verb])
}

// lendDeeds adds the courtesy of what each option does.
func (b *bearing) lendDeeds(v *View, spots []spot, estimates []learner.Estimate) {
	options, shiftLeft := v.Options[:len(estimates)], v.MinutesLeft()
	pickupMinute := b.pickup + float64(float64(len(v.Offers))*b.pickupOffer)
	for i := range options {
		switch o, e := &options[i], &estimates[i]; {
		case o.Verb == event.Go:
			e.Bias += b.move + float64(o.Minutes*(b.moveMinute+float64(o.Minutes*b.moveSquare)))
		case o.Verb == event.Take:
			minutes := b.ride + float64(b.rideMinute*(shiftLeft-o.leaves(shiftLeft))) + float64(pickupMinute*(o.PickupMinutes-usualPickup))
			minutes += float64(b.elsewhere * float64(min(uint32(o.From^v.Zone), 1))) // if the zones differ, with no branch to guess
			e.Lean += float64(b.fetch * (spots[o.From].wait - b.wait))
			e.Bias += float64(b.ridePay*o.Net) + float64(b.perMinute*minutes)
		case v.Last.Result == event.Lost:
			e.Bias += b.again
		}
	}
}

// homeward returns the courtesy of being so many minutes from home, with so many left.
func (b *bearing) homeward(ending, homeMinutes, left float64) float64 {
	finish := b.finish + float64(homeMinutes*(b.home+float64(homeMinutes*b.homeSquare)))
	return float64(ending*finish) + float64(b.late*positive(homeMinutes-float64(b.lateShare*left)))
}
