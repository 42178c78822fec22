package event

import (
	"slices"

	"ridesim/internal/reuse"
)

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

// write starts a sheet with a number that the turn's container gives it, its driver or its time,
// and then the turn. It returns the index after them.
//
//	head      3 bytes: stage (bits 0-1), last result (2-4), offers (5-7), zone (8-19), advised (20)
//	advice                    when advised
//	cost, empty metres        after Moved, Rode and Cancelled
//	request, fare, fee, paid metres    after Rode and Cancelled
//	shift end                 when Starting
//	seconds, metres, cost, fee         when Ending
//	route, pay                for each offer; the route is 3 bytes: origin (bits 0-11), destination (12-23)
func (t *Turn) write(s *sheet, lead int32) (at uint8) {
	at, last := s.putWord(0, lead), &t.Last
	if head := uint32(t.Stage) | uint32(last.Result)<<2 | uint32(len(t.Offers))<<5 | uint32(t.Zone)<<8; t.Advised {
		at = s.putWord(s.putTriple(at, head|advised), int32(t.Advice))
	} else {
		at = s.putTriple(at, head)
	}
	if last.Result >= Moved {
		at = s.putWord(s.putWord(at, int32(last.Cost)), last.EmptyMetres)
	}
	if last.Result >= Rode {
		at = s.putWord(s.putWord(at, last.Request), int32(last.Fare))
		at = s.putWord(s.putWord(at, int32(last.Fee)), last.PaidMetres)
	}
	if t.Stage == Starting {
		at = s.putWord(at, int32(t.ShiftEnd))
	}
	if h := &t.Homeward; t.Stage == Ending {
		at = s.putWord(s.putWord(at, int32(h.Seconds)), h.Metres)
		at = s.putWord(s.putWord(at, int32(h.Cost)), int32(h.Fee))
	}
	for _, o := range t.Offers {
		at = s.putWord(s.putTriple(at, uint32(o.Origin)|uint32(o.Destination)<<zoneBits), int32(o.Pay))
	}
	return at
}

const advised = 1 << (8 + zoneBits)

// decode fills a zero turn, but for its driver and time, and returns the number before it.
// It appends its offers to those given, and shares their memory.
func (t *Turn) decode(d *decoder, offers *[]Offer) (lead int32) {
	r, last, zones := d.peek(), &t.Last, d.zones
	lead = r.word()
	head := r.below(r.triple(), 2*advised)
	t.Stage, last.Result = Stage(head&3), Result(r.below(head>>2&7, int32(results)))
	t.Zone = Zone(r.below(head>>8&(MaxZones-1), zones))
	if head&advised != 0 {
		t.Advised, t.Advice = true, Zone(r.below(r.word(), zones))
	}
	if last.Result >= Moved {
		last.Cost, last.EmptyMetres = Money(r.word()), r.word()
	}
	if last.Result >= Rode {
		last.Request, last.Fare, last.Fee, last.PaidMetres = r.word(), Money(r.word()), Money(r.word()), r.word()
	}
	if t.Stage == Starting {
		t.ShiftEnd = Time(r.below(r.word(), int32(maxTime)))
	}
	if t.Stage == Ending {
		t.Homeward = Homeward{Time(r.below(r.word(), int32(maxTime))), r.word(), Money(r.word()), Money(r.word())}
	}
	first := len(*offers)
	own := slices.Clip(reuse.Resize(offers, first+int(head>>5&7))[first:])
	for i := range own {
		route := r.triple()
		own[i] = Offer{Zone(r.below(route&(MaxZones-1), zones)), Zone(r.below(route>>zoneBits, zones)), Money(r.word())}
	}
	t.Offers = own
	d.skip(&r)
	return lead
}
