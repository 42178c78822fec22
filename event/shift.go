package event

import (
	"cmp"
	"encoding/binary"

	"ridesim/internal/reuse"
)

// A Step is a turn and its answer. With the Last outcome and the time of the
// next step, it makes one transition.
type Step struct {
	Turn
	Decision Decision
}

// A Tape is one driver's shift in canonical form. Each step is the seconds
// since the one before, the turn and the decision.
type Tape []byte

// A Pen writes one tape, each step in terms of those before it. The zero Pen is at dawn.
type Pen struct {
	time Time
	// probabilities are those of her latest decisions among 0, 1, 2 and more offers, which the next mostly repeat.
	probabilities [4]float32
}

// Append adds the next step to a tape.
func (p *Pen) Append(t Tape, turn *Turn, decision *Decision) Tape {
	t, s := blank(t)
	latest := p.probability(turn)
	end := decision.write(s, turn.write(s, int32(turn.Time-p.time)), cmp.Or(*latest, 1))
	p.time, *latest = turn.Time, decision.Probability
	return t[:len(t)+int(end)]
}

// decode reads the next step into one that is zero but for its driver.
func (p *Pen) decode(d *decoder, step *Step, offers *[]Offer) {
	elapsed := Time(step.decode(d, offers))
	d.bad = d.bad || elapsed >= maxTime-p.time
	latest := p.probability(&step.Turn)
	step.Time = p.time + elapsed
	step.Decision.decode(d, cmp.Or(*latest, 1))
	p.time, *latest = step.Time, step.Decision.Probability
}

func (p *Pen) probability(t *Turn) *float32 {
	return &p.probabilities[min(len(t.Offers), len(p.probabilities)-1)]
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
	var pen Pen
	for d.more() {
		step := reuse.Extend(&s.Steps)
		step.Turn = Turn{Driver: driver}
		pen.decode(&d, step, &s.offers)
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
