package event

import "encoding/binary"

// A Step is a turn and its answer. With the Last outcome and the time of the
// next step, it makes one transition.
type Step struct {
	Turn
	Decision Decision
}

// A Tape is one driver's shift in canonical form. Each step is the seconds
// since the one before, the turn and the decision.
type Tape []byte

// Append adds a step that comes so many seconds after the previous one, or after dawn.
func (t Tape) Append(elapsed Time, turn *Turn, decision *Decision) Tape {
	return decision.appendTo(turn.appendTo(put(t, elapsed)))
}

// Table returns the digest of her Q-table from a finished tape, which ends with it.
func (t Tape) Table() uint64 { return binary.LittleEndian.Uint64(t[len(t)-8:]) }

// SetTable replaces the digest that Table returns.
func (t Tape) SetTable(digest uint64) { binary.LittleEndian.PutUint64(t[len(t)-8:], digest) }

// A Shift is a decoded tape: a Starting step first and an Ending step last.
type Shift struct {
	Steps []Step

	offers []Offer
}

// Decode replaces the shift, reusing its memory, for a city of so many zones.
func (s *Shift) Decode(tape Tape, driver Driver, zones int) error {
	d := decoder{data: tape, zones: int32(zones)}
	s.Steps, s.offers = s.Steps[:0], s.offers[:0]
	var now Time
	for d.more() {
		now += Time(d.below(int32(maxTime - now)))
		s.Steps = resize(s.Steps, len(s.Steps)+1)
		step := &s.Steps[len(s.Steps)-1]
		step.Turn = Turn{Driver: driver, Time: now}
		s.offers = step.decode(&d, s.offers)
		step.Decision.decode(&d)
		if (step.Stage == Starting) != (len(s.Steps) == 1) || (step.Stage == Ending) == d.more() ||
			step.Check(&step.Decision, zones) != nil {
			return ErrMalformed
		}
	}
	if len(s.Steps) < 2 {
		return ErrMalformed
	}
	return d.finish()
}

// Work sums the shift.
func (s *Shift) Work() (w Work) {
	for i := range s.Steps {
		w.AddStep(&s.Steps[i].Turn, &s.Steps[i].Decision)
	}
	return w
}
