package event

// A Turn is the market's call on one driver: where she is, what came of her
// last decision, and which rides she is offered.
type Turn struct {
	Driver Driver
	Time   Time
	Stage  Stage
	// Advised is set when the platform suggests that she drive to Advice.
	Advised bool
	Advice  Zone
	Zone    Zone
	// Last is what came of her previous decision.
	Last Outcome
	// ShiftEnd is set on a Starting turn, whose Zone is her home.
	ShiftEnd Time
	// Homeward is set on the Ending turn.
	Homeward Homeward
	Offers   []Offer
}

// A Stage says why a driver has a turn.
type Stage uint8

const (
	// Offered interrupts her wait with offers.
	Offered Stage = iota
	// Free asks where she wants to be, after a drive or a long wait. It may carry offers too.
	Free
	// Starting is the Free turn that opens her shift.
	Starting
	// Ending closes her shift, and is terminal. She answers with Rest.
	Ending
)

// MaxOffers bounds the offers in one turn.
const MaxOffers = 7

// An Offer is a ride that a driver may take. The city's map gives the distance
// and the usual time of its pickup and its trip.
type Offer struct {
	Origin, Destination Zone
	// Pay is the fare less the platform's commission.
	Pay Money
}

// An Outcome is what came of a decision. It lasted until the turn that carries it.
type Outcome struct {
	Result Result
	// Request indexes the day's requests, when the Result is Rode or Cancelled.
	Request int32
	// She collected Fare, gave Fee to the platform, and spent Cost on the road.
	Fare, Fee, Cost         Money
	EmptyMetres, PaidMetres int32
}

// Net returns what she kept.
func (o *Outcome) Net() Money { return o.Fare - o.Fee - o.Cost }

// A Result is a kind of outcome.
type Result uint8

const (
	// Waited means that she stayed where she was.
	Waited Result = iota
	// Lost means that she took an offer, did not get it, and went on waiting.
	Lost
	// Moved means that she drove empty to another zone.
	Moved
	// Rode means that she carried a rider.
	Rode
	// Cancelled means that she got a ride that was called off before the pickup.
	Cancelled
	results
)

func (r Result) String() string {
	return [results]string{"waited", "lost", "moved", "rode", "cancelled"}[r]
}

// Homeward is the unpaid end of a shift: the drive home and the day's subscription.
type Homeward struct {
	Seconds   Time
	Metres    int32
	Cost, Fee Money
}

// appendTo encodes the turn without its driver and time, which its container knows.
//
//	flags     stage (bits 0-1), last result (2-4), offers (5-7)
//	zone×2    plus 1 when advised
//	advice                    when advised
//	cost, empty metres        after Moved, Rode and Cancelled
//	request, fare, fee, paid metres    after Rode and Cancelled
//	shift end                 when Starting
//	seconds, metres, cost, fee         when Ending
//	origin, destination, pay           for each offer
func (t *Turn) appendTo(b []byte) []byte {
	last := &t.Last
	b = append(b, byte(t.Stage)|byte(last.Result)<<2|byte(len(t.Offers))<<5)
	if t.Advised {
		b = put(put(b, 2*int32(t.Zone)+1), t.Advice)
	} else {
		b = putSmall(b, 2*t.Zone)
	}
	if last.Result >= Moved {
		b = put(put(b, last.Cost), last.EmptyMetres)
	}
	if last.Result >= Rode {
		b = put(put(put(put(b, last.Request), last.Fare), last.Fee), last.PaidMetres)
	}
	if t.Stage == Starting {
		b = put(b, t.ShiftEnd)
	}
	if h := &t.Homeward; t.Stage == Ending {
		b = put(put(put(put(b, h.Seconds), h.Metres), h.Cost), h.Fee)
	}
	for _, o := range t.Offers {
		b = put(putSmall(putSmall(b, o.Origin), o.Destination), o.Pay)
	}
	return b
}

// decode fills a turn that is zero but for its driver and time. The offers are
// appended to the slice given, which is returned.
func (t *Turn) decode(d *decoder, offers []Offer) []Offer {
	last := &t.Last
	flags, place := d.byte(), d.small(2*d.zones)
	t.Stage, last.Result, t.Zone = Stage(flags&3), Result(flags>>2&7), Zone(place/2)
	if last.Result >= results {
		d.bad, last.Result = true, Waited
	}
	if place&1 != 0 {
		t.Advised, t.Advice = true, d.zone()
	}
	if last.Result >= Moved {
		last.Cost, last.EmptyMetres = d.money(), d.int()
	}
	if last.Result >= Rode {
		last.Request, last.Fare, last.Fee, last.PaidMetres = d.int(), d.money(), d.money(), d.int()
	}
	if t.Stage == Starting {
		t.ShiftEnd = d.time()
	}
	if t.Stage == Ending {
		t.Homeward = Homeward{d.time(), d.int(), d.money(), d.money()}
	}
	first := len(offers)
	for range flags >> 5 {
		offers = append(offers, Offer{d.zone(), d.zone(), d.money()})
	}
	t.Offers = offers[first:len(offers):len(offers)]
	return offers
}
