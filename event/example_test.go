package event_test

import (
	"fmt"

	"ridesim/event"
)

// A shift of one ride goes onto a tape, step by step, and is read back and summed.
func Example() {
	const zones = 2
	start := event.AtClock(9, 0)
	steps := []event.Step{{
		Turn:     event.Turn{Time: start, Stage: event.Starting, ShiftEnd: start + event.Hour},
		Decision: event.Certain(event.Action{Verb: event.Wait}),
	}, {
		Turn:     event.Turn{Time: start + 30*event.Minute, Stage: event.Offered, Offers: []event.Offer{{Destination: 1, Pay: event.ToMoney(150)}}},
		Decision: event.Certain(event.Action{Verb: event.Take, Offer: 0}),
	}, {
		Turn: event.Turn{
			Time: start + event.Hour, Stage: event.Ending, Zone: 1,
			Last:     event.Outcome{Result: event.Rode, Fare: event.ToMoney(150), Cost: event.ToMoney(30), PaidMetres: 8000},
			Homeward: event.Homeward{Seconds: 30 * event.Minute, Metres: 8000, Cost: event.ToMoney(30)},
		},
		Decision: event.Certain(event.Action{Verb: event.Rest}),
	}}

	var tape event.Tape
	var pen event.Pen
	for _, step := range steps {
		tape = pen.Append(tape, &step.Turn, &step.Decision)
	}

	var shift event.Shift
	if err := shift.Decode(tape, 0, zones); err != nil {
		panic(err)
	}
	for _, step := range shift.Steps {
		fmt.Println(step.Time.Clock(), step.Decision.Verb)
	}
	work := shift.Work()
	fmt.Printf("%.0f net in %.1f hours, or %.0f an hour\n", work.Net(), work.Hours(), work.NetPerHour())
	// Output:
	// 09:00 wait
	// 09:30 take
	// 10:00 rest
	// 90 net in 1.5 hours, or 60 an hour
}
