package event

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func nilIfEmpty[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return list
}

// Decoders reuse memory, so an empty list may not be nil. These overlook that.

func sameTurn(a, b Turn) bool {
	a.Offers, b.Offers = nilIfEmpty(a.Offers), nilIfEmpty(b.Offers)
	return reflect.DeepEqual(a, b)
}

func sameStep(a, b Step) bool { return sameTurn(a.Turn, b.Turn) && a.Decision == b.Decision }

func sameHeat(a, b Heat) bool {
	return slices.Equal(a.Requests, b.Requests) && slices.Equal(a.Free, b.Free) && slices.Equal(a.Surge, b.Surge) &&
		a.Slowdown == b.Slowdown && a.TypicalPay == b.TypicalPay && a.TypicalMetres == b.TypicalMetres
}

func TestShiftRoundTrip(t *testing.T) {
	var got Shift // reused, as readers do
	rapid.Check(t, func(t *rapid.T) {
		g := newDrawer(t)
		steps := g.steps(7)
		tape := record(steps)
		if err := got.Decode(tape, 7, g.zones); err != nil || !slices.EqualFunc(got.Steps, steps, sameStep) {
			t.Fatalf("got %+v and %v, want %+v", got.Steps, err, steps)
		}
		rest := &steps[len(steps)-1].Decision
		if tape.Table() != rest.Table {
			t.Fatalf("table %x, want %x", tape.Table(), rest.Table)
		}
		rest.Table++
		if tape.SetTable(rest.Table); !bytes.Equal(tape, record(steps)) {
			t.Fatal("SetTable changed something else")
		}
		for cut := range tape {
			if got.Decode(tape[:cut], 7, g.zones) != ErrMalformed {
				t.Fatalf("decoded %d bytes of %d", cut, len(tape))
			}
		}
	})
}

func TestTickRoundTrip(t *testing.T) {
	var got Tick
	rapid.Check(t, func(t *rapid.T) {
		g := newDrawer(t)
		tick := Tick{Day: int(g.int()), Date: Date(g.int()), Time: g.time(), HeatFrom: g.below(heatPerDay)}
		for range g.below(3) {
			tick.Heat = append(tick.Heat, g.heat())
		}
		decisions := make([]Decision, g.below(5))
		for i := range decisions {
			tick.Turns = append(tick.Turns, g.turn(Driver(g.int()), tick.Time, Stage(g.below(4))))
			decisions[i] = g.decision(&tick.Turns[i])
		}
		err := got.Decode(tick.Append(nil), g.zones)
		if err != nil || got.Day != tick.Day || got.Date != tick.Date || got.Time != tick.Time || got.HeatFrom != tick.HeatFrom ||
			!slices.EqualFunc(got.Heat, tick.Heat, sameHeat) || !slices.EqualFunc(got.Turns, tick.Turns, sameTurn) {
			t.Fatalf("the tick changed: %v", err)
		}
		reply, room := AppendDecisions(nil, decisions), make([]Decision, len(decisions))
		if err := DecodeDecisions(reply, room); err != nil || !slices.Equal(room, decisions) {
			t.Fatalf("got %+v and %v, want %+v", room, err, decisions)
		}
		if DecodeDecisions(append(reply, 0), room) == nil || DecodeDecisions(reply, append(room, Decision{})) == nil {
			t.Fatal("decoded the wrong number of decisions")
		}
	})
}

func TestDayRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawer{t, 5}
		drivers := rapid.SampledFrom([]int{1, DriversPerBlock, DriversPerBlock + 1, 150}).Draw(t, "drivers")
		requests := rapid.SampledFrom([]int{0, 3, RequestsPerBlock, RequestsPerBlock + 1}).Draw(t, "requests")
		day := Day{Date: Date(g.int()), Heat: slices.Repeat([]Heat{g.heat(), g.heat()}, heatPerDay/2)}
		tapes := []Tape{record(g.steps(0)), record(g.steps(0)), record(g.steps(0))}
		for i := range drivers {
			day.Tapes = append(day.Tapes, tapes[i%3])
		}
		kinds := []Request{g.request(0, drivers), g.request(0, drivers), g.request(0, drivers)}
		for i := range requests {
			day.Requests = append(day.Requests, kinds[i%3])
			day.Requests[i].Time = (DayLength - 1) * Time(i+1) / Time(requests)
		}

		got := Day{Tapes: make([]Tape, drivers)}
		for b := range day.Blocks() {
			b.Data = slices.Clone(b.Data)
			if err := got.Decode(b, g.zones); err != nil {
				t.Fatalf("kind %d, part %d: %v", b.Kind, b.Part, err)
			}
		}
		if got.Date != day.Date || !slices.EqualFunc(got.Heat, day.Heat, sameHeat) ||
			!slices.Equal(got.Requests, day.Requests) || !reflect.DeepEqual(got.Tapes, day.Tapes) {
			t.Fatal("the day changed")
		}
	})
}

func TestMalformed(t *testing.T) {
	block := func(kind Kind, text string) error {
		day := Day{Tapes: make([]Tape, 1)}
		return day.Decode(Block{Kind: kind, Data: unhex(text)}, 3)
	}
	decision := func(text string) error { return DecodeDecisions(unhex(text), make([]Decision, 1)) }
	shift := func(steps ...Step) error { return new(Shift).Decode(record(steps), 0, sampleZones) }
	turn := func(text string) error { return new(Tick).Decode(unhex("01 00 00 00 00 01"+text), sampleZones) }
	start, end := sampleSteps[0], sampleSteps[2]
	start.Time, end.Time = 0, 0
	illegal := start
	illegal.Decision.Offer = 5
	if err := block(RequestBlock, "07 00 02 02 00 00 00 00 00 00"); err != nil || shift(start, end) != nil || turn("01000100 200210 0400 022000 0000") != nil {
		t.Fatal("the well-formed cases are refused")
	}
	for name, err := range map[string]error{
		"unknown kind":           block(9, ""),
		"short tables digest":    block(TablesBlock, "00"),
		"too few heat maps":      block(HeatBlock, "00 00"),
		"tape with no table":     block(ShiftBlock, "01 00"),
		"open request":           block(RequestBlock, "00 00 02 02 00 00 00"),
		"unknown zone":           block(RequestBlock, "07 00 02 03 00 00 00 00 00 00"),
		"unknown driver":         block(RequestBlock, "07 00 02 02 00 00 00 01 00 00"),
		"request at next dawn":   block(RequestBlock, "01 80a305 02 02 00 00 00"),
		"number of 32 bits":      block(RequestBlock, "01 00 02 02 8080808008 00 00"),
		"padded number":          decision("01 8100"),
		"long short number":      turn("ffff0000 000000"),
		"turn cut short":         turn("0000 0000"),
		"stray bit in a turn":    turn("0000 000020"),
		"unknown result":         turn("0000 140000 0000 0000 0000 0000 0000 0000"),
		"turn in no zone":        turn("0000 000300"),
		"advice of no zone":      turn("0000 000010 0600"),
		"offer from no zone":     turn("0000 200000 030000 0000"),
		"offer to no zone":       turn("0000 200000 003000 0000"),
		"offer without take":     decision("20"),
		"certainty spelled out":  decision("10 0000803f"),
		"shift with no start":    shift(end, end),
		"shift with no end":      shift(start),
		"shift that starts anew": shift(start, start, end),
		"step after the end":     shift(start, end, end),
		"illegal decision":       shift(illegal, end),
	} {
		if err != ErrMalformed {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCheck(t *testing.T) {
	turn := Turn{Stage: Free, Zone: 1, Offers: make([]Offer, 2)}
	for _, d := range []Decision{
		Certain(Action{Verb: Rest}), Certain(Action{Verb: Rest + 1}), Certain(Action{Verb: Take, Offer: 2}),
		Certain(Action{Verb: Go, Zone: 1}), Certain(Action{Verb: Go, Zone: 3}),
		{Reason: Exploring + 1, Probability: 1}, {Probability: 0}, {Probability: 1.5}, {Probability: float32(math.NaN())},
	} {
		if turn.Check(&d, 3) == nil {
			t.Errorf("allowed %+v", d)
		}
	}
}

func TestDates(t *testing.T) {
	for text, want := range map[string]Date{"1970-01-01": 0, "2024-02-29": 19782} {
		if got, err := ParseDate(text); err != nil || got != want || got.String() != text {
			t.Errorf("%s gave day %d and %v", text, got, err)
		}
	}
	for _, text := range []string{"", "1969-12-31", "2023-02-29", "1/2/2024"} {
		if _, err := ParseDate(text); err == nil {
			t.Errorf("parsed %q", text)
		}
	}
}

// Each fuzzer demands that whatever decodes is the one encoding of its events.

func canonical(t *testing.T, data, again []byte) {
	if !bytes.Equal(data, again) {
		t.Fatalf("%x decodes, but encodes as %x", data, again)
	}
}

func FuzzShift(f *testing.F) {
	f.Add([]byte(record(sampleSteps)))
	f.Fuzz(func(t *testing.T, data []byte) {
		var s Shift
		if s.Decode(data, 0, sampleZones) == nil {
			canonical(t, data, record(s.Steps))
		}
	})
}

func FuzzTick(f *testing.F) {
	f.Add(sampleTick.Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		var tick Tick
		if tick.Decode(data, sampleZones) == nil {
			canonical(t, data, tick.Append(nil))
		}
	})
}

func FuzzDecisions(f *testing.F) {
	f.Add(AppendDecisions(nil, sampleDecisions()), uint8(len(sampleSteps)))
	f.Fuzz(func(t *testing.T, data []byte, count uint8) {
		if decisions := make([]Decision, count); DecodeDecisions(data, decisions) == nil {
			canonical(t, data, AppendDecisions(nil, decisions))
		}
	})
}

func FuzzBlock(f *testing.F) {
	for b := range sampleDay().Blocks() {
		f.Add(uint8(b.Kind), slices.Clone(b.Data))
	}
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		day := sampleDay()
		day.Requests = nil
		if day.Decode(Block{Kind: Kind(kind), Data: data}, sampleZones) != nil || Kind(kind) == TablesBlock {
			return
		}
		var again []byte
		for b := range day.Blocks() {
			if b.Kind == Kind(kind) {
				again = append(again, b.Data...)
			}
		}
		if len(day.Requests) <= RequestsPerBlock {
			canonical(t, data, again)
		}
	})
}
