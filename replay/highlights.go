package replay

import (
	"context"
	"math"
	"slices"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/reuse"
)

// Highlights are shifts worth a look.
type Highlights struct {
	// Shifts counts those considered, from FirstDay to LastDay.
	Shifts   int `json:"shifts"`
	FirstDay int `json:"first_day"`
	LastDay  int `json:"last_day"`
	// Worst and Best go by net earnings per hour. Surprising goes by the size of the ledger's surprise, among learners.
	Worst      []Overview `json:"worst"`
	Best       []Overview `json:"best"`
	Surprising []Overview `json:"surprising"`
}

// Highlights lists up to so many shifts of each kind: from all of one driver's
// days, or from one day of the fleet, by default the last. The fleet's takes a replay up to that day.
func (l *Log) Highlights(ctx context.Context, s Scope, each int) (*Highlights, error) {
	who, first, last, err := l.bounds(s)
	if err != nil {
		return nil, err
	}
	if s.Driver == 0 {
		first = last
	}
	fold, err := l.Fold(Part{Drivers: who})
	if err != nil {
		return nil, err
	}
	if err := fold.Through(ctx, first-1); err != nil {
		return nil, err
	}
	return fold.HighlightsThrough(ctx, last, each)
}

// HighlightsThrough is [Fold.Through], and lists up to so many of each kind among the shifts that it folds.
func (f *Fold) HighlightsThrough(ctx context.Context, day, each int) (*Highlights, error) {
	h := &Highlights{FirstDay: f.Days() + 1, LastDay: day, Worst: []Overview{}, Best: []Overview{}, Surprising: []Overview{}}
	f.ranking = &ranking{Highlights: h, fold: f, each: each}
	defer func() { f.ranking = nil }()
	return h, f.Through(ctx, day)
}

// A ranking keeps the highlights of the shifts that a fold has taken so far.
type ranking struct {
	*Highlights
	fold *Fold
	each int
	// record holds only what a ledger needs, in memory that is reused from shift to shift.
	record record
}

// pass relives a shift as [Fold.pass] does, and ranks it if it was asked for.
func (k *ranking) pass(day *event.Day, one drivers.Range) error {
	f, r, id := k.fold, &k.record, one.First
	if f.Fleet.Sharers(id).First == id {
		r.dawn = f.snapshot(id)
	}
	if !f.part.Drivers.Has(id) {
		return f.pass(day, one)
	}
	if r.acts, r.menus = r.acts[:0], r.menus[:0]; r.dawn != nil {
		f.Fleet.OnTurn = k.note
	}
	err := f.pass(day, one)
	if f.Fleet.OnTurn = nil; err != nil {
		return err
	}
	r.steps = f.shift.Steps
	o, _ := f.log.overview(day, r, f.Fleet.Agent(id).Method)
	k.Shifts++
	k.enter(&k.Worst, &o, func(o *Overview) float64 { return -o.NetPerHour })
	k.enter(&k.Best, &o, func(o *Overview) float64 { return o.NetPerHour })
	if o.HasTable {
		k.enter(&k.Surprising, &o, func(o *Overview) float64 { return math.Abs(o.Surprise) })
	}
	return nil
}

// note records a decision, with its estimates if it is an act.
func (k *ranking) note(v *drivers.View, option int) {
	r, turn := &k.record, len(k.record.menus)
	reuse.Resize(&r.menus, turn+1)
	if m := &r.menus[turn]; k.fold.acted(v, turn) {
		r.acts, m.chosen, m.estimates = append(r.acts, turn), option, append(m.estimates[:0], v.Menu().Options...)
	}
}

// enter puts a shift on a list if its score is among the highest. Of equals, the earlier comes first.
func (k *ranking) enter(list *[]Overview, o *Overview, score func(*Overview) float64) {
	place := len(*list)
	for place > 0 && score(o) > score(&(*list)[place-1]) {
		place--
	}
	if place < k.each {
		*list = slices.Insert((*list)[:min(len(*list), k.each-1)], place, *o)
	}
}
