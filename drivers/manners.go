package drivers

import (
	"math"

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

// A bearing is manners as they apply at one turn.
type bearing struct {
	*manners
	view    *View
	outlook *Outlook
	// scale is how courteous she is, and perMinute what that makes of a minute in money.
	scale, perMinute float64
	crowding, busy   float64
	// wait and demand are those of her zone, in doublings.
	wait, demand float64

	spread, inward, elbow        float64
	move, moveMinute, moveSquare float64
	ride, rideMinute, ridePay    float64
	pickup, elsewhere, fetch     float64
}

func (b *bearing) set(m *manners, scale float64, v *View, outlook *Outlook) {
	here := outlook.Around(v.Zone)
	b.manners, b.view, b.outlook, b.scale, b.perMinute = m, v, outlook, scale, float64(scale*v.group.fleet.Plan.StartingRate)
	b.crowding, b.busy, b.wait, b.demand = here.Crowding(), outlook.Busy, doublings(here.Wait), log2(here.Demand)
	b.spread, b.inward, b.elbow = b.now(&m.Spread), b.now(&m.Inward), b.now(&m.Elbow)
	b.move, b.moveMinute, b.moveSquare = b.now(&m.Move), b.now(&m.MoveMinute), b.now(&m.MoveSquare)
	if len(v.Offers) == 0 {
		return
	}
	b.ride, b.rideMinute, b.ridePay = b.now(&m.Ride), b.now(&m.RideMinute), b.now(&m.RidePay)
	b.pickup = b.now(&m.Pickup) + float64(float64(len(v.Offers))*b.now(&m.PickupOffer))
	b.elsewhere, b.fetch = b.now(&m.Elsewhere), b.now(&m.Fetch)
}

func (b *bearing) now(w *weight) float64 {
	return w[0] + float64(w[1]*b.crowding) + float64(w[2]*b.busy)
}

// lend gives an option's estimate its courtesy.
func (b *bearing) lend(e *learner.Estimate, o *Option, a *afterstate) {
	v, staying := b.view, 1-a.ending
	money, minutes, doublingsOfWait := 0.0, 0.0, float64(b.spread*staying*a.wait)
	place := float64(b.inward * (a.demand - b.demand))
	switch o.Verb {
	case event.Wait:
		place += float64(b.elbow * math.Sqrt(float64(max(v.Heat.Free[o.To]-1, 0))))
		if v.Last.Result == event.Lost {
			minutes = b.now(&b.Again)
		}
	case event.Go:
		place += float64(b.elbow * math.Sqrt(float64(v.Heat.Free[o.To])))
		minutes = b.move + float64(o.Minutes*(b.moveMinute+float64(o.Minutes*b.moveSquare)))
	default:
		origin := v.Offers[o.Offer].Origin
		pickup, _ := v.Drive(v.Zone, origin)
		money, minutes = float64(b.ridePay*o.Net), b.ride+float64(b.rideMinute*(v.MinutesLeft()-a.left))+float64(b.pickup*(pickup-usualPickup))
		if origin != v.Zone {
			minutes += b.elsewhere
			doublingsOfWait += float64(b.fetch * (doublings(b.outlook.Around(origin).Wait) - b.wait))
		}
	}
	if a.ending > 0 {
		minutes += b.homeward(a)
	}
	e.Bias = float64(b.scale*money) + float64(b.perMinute*(minutes+float64(staying*place)))
	e.Lean = float64(b.scale * doublingsOfWait * stepsPerDoubling)
}

func (b *bearing) homeward(a *afterstate) float64 {
	finish := b.now(&b.Finish) + float64(a.homeMinutes*(b.now(&b.Home)+float64(a.homeMinutes*b.now(&b.HomeSquare))))
	return float64(a.ending*finish) + float64(b.now(&b.Late)*positive(a.homeMinutes-float64(b.LateShare*a.left)))
}
