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
		d := newDeal(drivers.Plan{}, shards)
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

func TestAnOutsideAgentGetsTurnsInTheMarketsOrder(t *testing.T) {
	turns := []event.Turn{{Driver: 1, Offers: make([]event.Offer, 2)}, {Driver: 0}}
	for policy, want := range map[string]event.Driver{"agent:mine": 1, "q": 0} {
		d := newDeal(drivers.Plan{Groups: []drivers.Group{{Policy: policy}}}, []Shard{rangeOnly{drivers: drivers.Range{End: 2}}})
		d.sort(turns)
		if hand, _ := d.hand(0); hand[0].Driver != want {
			t.Errorf("%s first gets driver %d, want %d", policy, hand[0].Driver, want)
		}
	}
}
