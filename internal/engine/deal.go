package engine

import (
	"slices"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/reuse"
)

// A deal is a tick's turns in the order that they go out: by lane, and then by
// shape, so that each stage on their way meets runs of turns that are alike.
type deal struct {
	laneOf []int32 // by driver
	// shapeMask is 0 if each lane keeps the market's order.
	shapeMask int32

	turns     []event.Turn
	decisions []event.Decision // one for each of turns
	// places says where each of the market's turns went, and ends where each pile of a lane and shape does.
	places, ends []int32
	gathered     []event.Decision
}

const shapes = 32

// shape tells turns apart by their last result and their number of offers.
func shape(t *event.Turn) int32 { return int32(min(len(t.Offers), 3))<<3 | int32(t.Last.Result) }

// newDeal sorts by shape only where order can change nothing. An outside agent may learn from turn to turn.
func newDeal(plan drivers.Plan, shards []Shard) deal {
	d := deal{ends: make([]int32, len(shards)*shapes)}
	if !slices.ContainsFunc(plan.Groups, func(g drivers.Group) bool { return g.Agent() != "" }) {
		d.shapeMask = shapes - 1
	}
	for lane, shard := range shards {
		d.laneOf = append(d.laneOf, slices.Repeat([]int32{int32(lane)}, shard.Drivers().Len())...)
	}
	return d
}

// sort takes the market's turns.
func (d *deal) sort(turns []event.Turn) {
	reuse.Resize(&d.decisions, len(turns))
	sorted, places, ends := reuse.Resize(&d.turns, len(turns)), reuse.Resize(&d.places, len(turns)), d.ends
	clear(ends)
	for i := range turns {
		places[i] = d.laneOf[turns[i].Driver]*shapes + shape(&turns[i])&d.shapeMask
		ends[places[i]]++
	}
	before := int32(0)
	for pile, count := range ends {
		ends[pile], before = before, before+count
	}
	for i, pile := range places {
		places[i] = ends[pile]
		sorted[ends[pile]] = turns[i]
		ends[pile]++
	}
}

// hand returns a lane's turns, and the room for their decisions.
func (d *deal) hand(lane int) ([]event.Turn, []event.Decision) {
	first, end := int32(0), d.ends[(lane+1)*shapes-1]
	if lane > 0 {
		first = d.ends[lane*shapes-1]
	}
	return d.turns[first:end], d.decisions[first:end]
}

// gather returns the decisions in the order of the market's turns.
func (d *deal) gather() []event.Decision {
	gathered := reuse.Resize(&d.gathered, len(d.places))
	for i, place := range d.places {
		gathered[i] = d.decisions[place]
	}
	return gathered
}
