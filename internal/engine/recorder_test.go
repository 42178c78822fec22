package engine

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"ridesim/event"
)

// longestTurn has every field at its longest, since a reel gives a step's length one byte.
func longestTurn() event.Turn {
	const most, last = math.MaxInt32, event.MaxZones - 1
	t := event.Turn{
		Stage: event.Ending, Advised: true, Advice: last, Zone: last,
		Last:     event.Outcome{Result: event.Rode, Request: most, Fare: most, Fee: most, Cost: most, EmptyMetres: most, PaidMetres: most},
		Homeward: event.Homeward{Seconds: most, Metres: most, Cost: most, Fee: most},
	}
	for range event.MaxOffers {
		t.Offers = append(t.Offers, event.Offer{Origin: last, Destination: last, Pay: most})
	}
	return t
}

func TestReelsCutIntoTheTapesThatWritingStraightWouldGive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, drivers := range []int{1, driversPerReel, 2*driversPerReel + 5} {
		r := newRecorder(drivers)
		for day := range 3 { // later days use the memory of earlier ones
			r.reset()
			got, want, pens := make([]event.Tape, drivers), make([]event.Tape, drivers), make([]event.Pen, drivers)
			for now := event.Time(0); now < event.DayLength; now += event.Time(1 + random.IntN(9000)) {
				var turns []event.Turn
				var decisions []event.Decision
				for _, id := range random.Perm(drivers)[:random.IntN(drivers+1)] {
					turn, decision := longestTurn(), event.Decision{Action: event.Action{Verb: event.Rest}, Probability: 0.5, Table: random.Uint64()}
					if random.IntN(4) > 0 {
						turn, decision = event.Turn{Zone: event.Zone(random.IntN(300))}, event.Certain(event.Action{})
					}
					turn.Driver, turn.Time = event.Driver(id), now
					want[id] = pens[id].Append(want[id], &turn, &decision)
					turns, decisions = append(turns, turn), append(decisions, decision)
				}
				r.add(turns, decisions)
			}
			r.cut(got, nil)
			for id := range got {
				if !bytes.Equal(got[id], want[id]) {
					t.Fatalf("day %d, driver %d of %d: got %x, want %x", day, id, drivers, got[id], want[id])
				}
			}
		}
	}
}
