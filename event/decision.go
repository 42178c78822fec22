package event

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// A Decision is a driver's answer to a turn.
type Decision struct {
	Action
	Reason Reason
	// Probability is the chance that her policy had of picking this action.
	Probability float32
	// Table is the digest of her Q-table, sent with Rest. It is 0 if she has none.
	Table uint64
}

// An Action is what a driver does. Any action but Take declines her offers.
type Action struct {
	Verb Verb
	// Offer indexes the turn's offers, for Take.
	Offer uint8
	// Zone is where she drives, for Go.
	Zone Zone
}

// A Verb is a kind of action.
type Verb uint8

const (
	// Wait keeps her in her zone.
	Wait Verb = iota
	// Go drives her empty to another zone. She sees no offers on the way.
	Go
	// Take bids for an offer.
	Take
	// Rest answers the Ending turn.
	Rest
)

func (v Verb) String() string { return [...]string{"wait", "go", "take", "rest"}[v&3] }

// A Reason says why a policy picked an action.
type Reason uint8

const (
	// Best means that nothing else looked as good.
	Best Reason = iota
	// Tie means that a draw settled it among equals.
	Tie
	// Exploring means that a draw settled it regardless of value.
	Exploring
)

func (r Reason) String() string { return [...]string{"best", "tie", "exploring"}[r] }

// Certain returns the decision of a policy that would always pick this action.
func Certain(a Action) Decision { return Decision{Action: a, Probability: 1} }

// Check returns why a decision does not answer the turn, in a city of so many zones.
func (t *Turn) Check(d *Decision, zones int) error {
	switch {
	case d.Verb > Rest || d.Reason > Exploring:
		return errors.New("there is no such action or reason")
	case (d.Verb == Rest) != (t.Stage == Ending):
		return errors.New("rest is the answer to the turn that ends a shift, and to no other")
	case d.Verb == Take && int(d.Offer) >= len(t.Offers):
		return fmt.Errorf("it takes the offer at index %d, but the turn has %d", d.Offer, len(t.Offers))
	case d.Verb == Go && int(d.Zone) >= zones:
		return fmt.Errorf("it goes to the zone at index %d, but the city has %d", d.Zone, zones)
	case d.Verb == Go && d.Zone == t.Zone:
		return errors.New("it goes to the zone she is in, which is waiting")
	case !(d.Probability > 0 && d.Probability <= 1):
		return fmt.Errorf("its probability is %v, and must be above 0 and at most 1", d.Probability)
	}
	return nil
}

const unexpected = 1 << 4

// write encodes the decision for a reader who expects some probability, and returns the index after it.
//
//	flags         verb (bits 0-1), reason (2-3), unexpected (4), offer (5-7)
//	zone          for Go
//	probability   when unexpected: a little-endian float32
//	table         for Rest: 8 bytes, little-endian; last, so that it ends a tape
func (c *Decision) write(s *sheet, at uint8, expected float32) uint8 {
	offer, probability, surprise := min(uint32(c.Offer), MaxOffers), math.Float32bits(c.Probability), uint32(0)
	if c.Verb != Take {
		offer = 0
	}
	if probability != math.Float32bits(expected) {
		surprise = 1
	}
	s[at] = byte(uint32(c.Verb) | uint32(c.Reason)<<2 | surprise*unexpected | offer<<5)
	if at++; c.Verb == Go {
		at += uint8(binary.PutUvarint(s[at:], uint64(c.Zone)))
	}
	binary.LittleEndian.PutUint32(s[at:], probability)
	if at += uint8(4 * surprise); c.Verb == Rest {
		binary.LittleEndian.PutUint64(s[at:], c.Table)
		at += 8
	}
	return at
}

func (c *Decision) decode(d *decoder, expected float32) {
	flags := d.byte()
	c.Verb, c.Offer, c.Zone, c.Reason, c.Probability, c.Table = Verb(flags&3), flags>>5, 0, Reason(flags>>2&3), expected, 0
	if c.Verb == Go {
		c.Zone = d.zone()
	}
	if flags&unexpected != 0 {
		c.Probability = math.Float32frombits(binary.LittleEndian.Uint32(d.bytes(4)))
		d.bad = d.bad || c.Probability == expected
	}
	if c.Verb == Rest {
		c.Table = binary.LittleEndian.Uint64(d.bytes(8))
	}
	// Only Take has an offer. Either test alone would be a branch that is hard to guess.
	d.bad = d.bad || uint(c.Verb^Take)*uint(c.Offer) != 0
}
