package replay

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"ridesim/event"
	"ridesim/learner"
)

// A Question asks why she valued an option as she did, or why she preferred it to another.
type Question struct {
	Decision DecisionID
	// Option and Against each name one of the decision's options: by its number,
	// as "wait" or "offer 2", or by the zone that it leads to. An empty Option is
	// the one she took. Against may be empty, or "best" for the best other.
	Option, Against string
}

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
	// Parts is by kind of reward. ByZone is by where she made the decision that earned it.
	Parts  []Share `json:"parts"`
	ByPath []Share `json:"by_path"`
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
	sweep, books := p.method.Blame(value), newBooks(l.Map, q.Decision.Day)
	var table *learner.Table
	for i, c := range slices.Backward(p.behind(k)) {
		var records []*record
		if table, records, err = p.read(&c); cmp.Or(err, ctx.Err()) != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		if i == len(p.chapters) {
			b.Terms = p.terms(value, table, records[0].updates)
			b.History = []Belief{{c.day, b.Value}}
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
	books.close(b, Share{Label: knownNow, Contribution: value.Constant}, Share{Label: "starting values", Contribution: cells + rate})
	return b, nil
}

// knownNow labels the part of a value that rests on no table: an offer's pay, say.
const knownNow = "known at the time"

// valued returns the index of the decision whose values answer for one of today's.
func (p *past) valued(id DecisionID) (int, error) {
	r := p.today
	switch err := id.within(r.decisions()); {
	case err != nil:
		return 0, err
	case p.method == nil:
		return 0, Queryf("driver %d follows a policy that has no Q-table, so there is no value to blame; 'shift' and 'fork' still work", id.Driver)
	case len(r.menus[id.N-1].values) > 0:
		return id.N - 1, nil
	case len(r.acts) == 0:
		return 0, Queryf("a fixed rule made every decision of driver %d on day %d, so there is no value to blame; try another day", id.Driver, id.Day)
	}
	return r.acts[max(r.actOf(id.N-1), 0)], nil
}

// pose fills in what is asked, and returns it as a sum over her table.
func (p *past) pose(b *Blame, k int, q Question) (value learner.Sum, err error) {
	menu := &p.today.menus[k]
	option := menu.chosen
	if q.Option != "" {
		if option, err = p.named(k, q.Option); err != nil {
			return value, err
		}
	}
	b.Option, b.Value, value = p.option(k, option), menu.values[option], p.spell(k, option)
	if q.Against == "" {
		return value, nil
	}
	against := menu.runnerUp(option)
	if !strings.EqualFold(q.Against, "best") {
		if against, err = p.named(k, q.Against); err != nil {
			return value, err
		}
	}
	if against < 0 || against == option {
		return value, Queryf("a preference needs two options, and only “%s” is named; 'ridesim shift --decision %s' lists them", b.Option.Action, b.Decision.ID)
	}
	other := p.option(k, against)
	b.Against, b.Value = &other, b.Value-menu.values[against]
	p.method.Spell(&value, &menu.estimates[against], -1)
	return value, nil
}

// named returns the index of the option that a [Question] names.
func (p *past) named(k int, name string) (int, error) {
	options, index := p.today.menus[k].options, -1
	words := strings.ToLower(strings.TrimSpace(name))
	digits, isOffer := strings.CutPrefix(words, "offer")
	if n, err := strconv.Atoi(strings.TrimSpace(digits)); err == nil && !isOffer {
		index = n - 1
	} else {
		var zone event.Zone
		if !isOffer && words != "wait" && words != "decline" {
			if zone, err = p.fold.log.Map.Find(name); err != nil {
				return 0, QueryError{err}
			}
		} else {
			zone = p.today.steps[k].Zone
		}
		for i, o := range slices.Backward(options) {
			if isOffer && o.Verb == event.Take && int(o.Offer) == n-1 || !isOffer && o.To == zone {
				index = i
			}
		}
	}
	if index < 0 || index >= len(options) {
		id := p.today.id(k)
		return 0, Queryf("decision %s has options 1 to %d, and %.60q is none of them; 'ridesim shift --decision %s' lists them", id, len(options), name, id)
	}
	return index, nil
}

// terms reads a value off the dawn table, with the day's updates so far. Cells that cancel are left out.
func (p *past) terms(value learner.Sum, dawn *learner.Table, updates []*learner.Update) []Term {
	terms := []Term{{knownNow, 1, value.Constant, value.Constant}}
	weights := map[int32]float64{}
	for _, t := range value.Terms {
		weights[t.Cell] += t.Weight
	}
	for _, t := range value.Terms {
		cell := learner.Sum{Terms: []learner.Term{{Cell: t.Cell, Weight: 1}}}
		holds := cell.On(dawn)
		for _, u := range updates {
			holds += cell.Change(u)
		}
		if weight := weights[t.Cell]; weight != 0 {
			terms = append(terms, Term{p.cellName(t.Cell), weight, holds, weight * holds})
		}
		delete(weights, t.Cell)
	}
	return terms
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
