package engine

import (
	"testing"

	"pgregory.net/rapid"

	"ridesim/drivers"
	"ridesim/event"
)

type rangeOnly struct {
	Shard
	drivers drivers.Range
}

func (s rangeOnly) Drivers() drivers.Range { return s.drivers }

func TestADealGivesLanesTheirOwnTurnsAndTheMarketItsOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const fleet = 40
		var shards []Shard
		for _, part := range Split(drivers.Range{End: fleet}, rapid.IntRange(1, 6).Draw(t, "lanes")) {
			shards = append(shards, rangeOnly{drivers: part})
		}
		d := newDeal(shards)
		for range 3 {
			var turns []event.Turn
			for _, id := range rapid.SliceOfDistinct(rapid.IntRange(0, fleet-1), rapid.ID).Draw(t, "drivers") {
				turn := event.Turn{Driver: event.Driver(id), Offers: make([]event.Offer, rapid.IntRange(0, event.MaxOffers).Draw(t, "offers"))}
				turn.Last.Result = event.Result(rapid.IntRange(0, int(event.Cancelled)).Draw(t, "result"))
				turns = append(turns, turn)
			}
			d.sort(turns)
			for lane, shard := range shards {
				hand, decisions := d.hand(lane)
				for i, turn := range hand {
					if !shard.Drivers().Has(turn.Driver) {
						t.Fatalf("lane %d got driver %d", lane, turn.Driver)
					}
					decisions[i].Table = uint64(turn.Driver)
				}
			}
			for i, decision := range d.gather() {
				if decision.Table != uint64(turns[i].Driver) {
					t.Fatalf("driver %d got the decision of %d", turns[i].Driver, decision.Table)
				}
			}
		}
	})
}
