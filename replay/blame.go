package replay

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"ridesim/learner"
)

// A Blame is a value as an exact sum over her past. It is accounting, not
// causation: it holds fixed what she chose, and what each update bootstrapped from.
type Blame struct {
	// Decision is the one asked about. If a fixed rule made that one, it is the
	// nearest that her learner made: the one credited with its reward, if any is.
	Decision Occasion `json:"decision"`
	Option   Option   `json:"option"`
	Against  *Option  `json:"against,omitempty"`
	// Value is the option's, less that of Against.
	Value float64 `json:"value"`
	// Terms says how the value was read off her table. Like each list of shares below, it sums to Value.
	Terms []Term `json:"terms"`
	// Parts, by kind of reward, and ByPath pass the price of her time on to the rewards that set it.
	Parts  []Share `json:"parts"`
	ByPath []Share `json:"by_path"`
	// ByDay and ByZone go by when and where a decision was made, and charge each for its own minutes.
	ByDay  []Share `json:"by_day"`
	ByZone []Share `json:"by_zone"`
	// Sources counts the past decisions that have a share, and Largest lists those that weigh most.
	Sources int      `json:"sources"`
	Largest []Source `json:"largest"`
	// History is what her table would have answered at each dawn, and last at the decision.
	History []Belief `json:"history"`
	// FlipCount counts the updates after which a preference favoured another option. Flips lists the latest, latest first.
	FlipCount int    `json:"flip_count"`
	Flips     []Flip `json:"flips"`
}

// A Term is one cell in a value: Contribution = Weight × Holds.
type Term struct {
	Label        string  `json:"label"`
	Weight       float64 `json:"weight"`
	Holds        float64 `json:"holds"`
	Contribution float64 `json:"contribution"`
}

// A Belief is the value at a day's dawn, or at the decision.
type Belief struct {
	Day   int     `json:"day"`
	Value float64 `json:"value"`
}

// A Flip is a decision whose update changed the sign of a preference.
type Flip struct {
	Occasion
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

// maxFlips bounds the flips that are listed.
const maxFlips = 20

// Blame answers a question from all the updates that her table took before the decision.
func (l *Log) Blame(ctx context.Context, q Question) (*Blame, error) {
	p, err := l.recall(ctx, q.Decision.Driver, q.Decision.Day)
	if err != nil {
		return nil, err
	}
	k, err := p.valued(q.Decision)
	if err != nil {
		return nil, err
	}
	b := &Blame{Decision: p.today.occasion(l.Map, k), Flips: []Flip{}}
	value, err := p.pose(b, k, q)
	if err != nil {
		return nil, err
	}
	b.Terms, b.History = p.terms(k, value), []Belief{{q.Decision.Day, b.Value}}
	sweep, books := p.method.Blame(value), newBooks(l.Map, q.Decision.Day)
	var table *learner.Table
	for _, c := range slices.Backward(p.behind(k)) {
		var records []*record
		table, records, err = p.read(&c)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if c.own != nil || c.drivers.First == p.fold.Fleet.First {
			b.History = append(b.History, Belief{c.day, value.On(table)})
		}
		if b.Against != nil {
			b.addFlips(l, value, table, records)
		}
		for _, r := range slices.Backward(records) {
			books.enter(r, sweep)
		}
	}
	slices.Reverse(b.History)
	cells, rate := sweep.Starting(table)
	books.close(b, value, p.holds(k, learner.RateCell), cells, rate)
	return b, b.checkSum()
}

// checkSum fails for an unstable learner, whose rounding errors grow until they are much of her values.
func (b *Blame) checkSum() error {
	sum, size := 0.0, 1.0
	for _, part := range b.Parts {
		sum, size = sum+part.Contribution, size+math.Abs(part.Contribution)
	}
	if math.Abs(sum-b.Value) < size/1e6 {
		return nil
	}
	return fmt.Errorf("her past explains %.6g of the value %.6g: her learner is unstable, and the rest is rounding error that it has blown up; run again with a lower alpha or lambda", sum, b.Value)
}

// knownNow labels the part of a value that rests on no table: an offer's pay, say.
const knownNow = "known at the time"

// terms spells a value cell by cell, but for cells that cancel.
func (p *past) terms(k int, value learner.Sum) []Term {
	terms := []Term{{knownNow, 1, value.Constant, value.Constant}}
	for i, t := range value.Terms {
		repeated := slices.ContainsFunc(value.Terms[:i], func(earlier learner.Term) bool { return earlier.Cell == t.Cell })
		if weight, holds := value.Weight(t.Cell), p.holds(k, t.Cell); weight != 0 && !repeated {
			terms = append(terms, Term{p.cellName(t.Cell), weight, holds, weight * holds})
		}
	}
	return terms
}

// holds returns what a cell held at one of today's decisions.
func (p *past) holds(k int, cell int32) float64 {
	alone, holds := learner.Sum{Terms: []learner.Term{{Cell: cell, Weight: 1}}}, p.today.dawn.Value(cell)
	for _, u := range p.today.updates[:p.today.menus[k].learned] {
		holds += alone.Change(u)
	}
	return holds
}

// addFlips follows a preference through a chapter that is earlier than those added so far.
func (b *Blame) addFlips(l *Log, preference learner.Sum, before *learner.Table, records []*record) {
	var flips []Flip
	value := preference.On(before)
	for _, r := range records {
		for act, u := range r.updates {
			after := value + preference.Change(u)
			if cmp.Compare(after, 0) != cmp.Compare(value, 0) {
				if b.FlipCount++; len(b.Flips) < maxFlips {
					flips = append(flips, Flip{r.occasion(l.Map, r.acts[act]), value, after})
				}
			}
			value = after
		}
	}
	slices.Reverse(flips)
	b.Flips = append(b.Flips, flips[:min(len(flips), maxFlips-len(b.Flips))]...)
}
