package event

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strings"
	"testing"
)

// These bytes are format version 1, as docs/log-format.md gives it. Stored logs
// depend on them.

const (
	sampleZones = 3
	heatPerDay  = int(DayLength / HeatInterval)
)

var (
	sampleSteps = []Step{
		{
			Turn{Time: 7200, Stage: Starting, Zone: 1, ShiftEnd: 36000, Offers: []Offer{{1, 0, 9000}, {1, 2, 12000}}},
			Certain(Action{Verb: Take, Offer: 1}),
		},
		{
			Turn{Time: 8400, Stage: Free, Zone: 2, Advised: true, Advice: 1, Last: Outcome{Rode, 1, 15000, 3000, 2500, 400, 8000}},
			Decision{Action: Action{Verb: Go, Zone: 0}, Reason: Exploring, Probability: 0.25},
		},
		{
			Turn{Time: 36000, Stage: Ending, Last: Outcome{Result: Moved, Cost: 600, EmptyMetres: 2000}, Homeward: Homeward{300, 1500, 450, 2500}},
			Decision{Action: Action{Verb: Rest}, Probability: 1, Table: 0x0807060504030201},
		},
	}
	sampleHeat = Heat{[]int32{1, 200, 0}, []int32{0, 2, 3}, []int32{100, 150, 100}, 110, 12000, 8000}
	sampleTick = Tick{Day: 2, Date: 19782, Time: 8400, HeatFrom: 28, Heat: []Heat{sampleHeat}, Turns: []Turn{{Driver: 130, Zone: 2, Last: Outcome{Result: Lost}}}}
)

func sampleDecisions() (decisions []Decision) {
	for _, s := range sampleSteps {
		decisions = append(decisions, s.Decision)
	}
	return decisions
}

func sampleDay() *Day {
	return &Day{
		Number: 2, Date: 19782, Heat: slices.Repeat([]Heat{sampleHeat}, heatPerDay), Tapes: []Tape{record(sampleSteps)},
		Requests: []Request{
			{Time: 7000, Origin: 2, Metres: 3000, Fare: 6000, Fate: NoDriver, Waited: 180},
			{Time: 7190, Origin: 1, Destination: 2, Metres: 8000, Fare: 15000, Fate: Served, Waited: 10, Pickup: 100, Trip: 1100},
		},
	}
}

func unhex(text string) []byte {
	data, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		panic(err)
	}
	return data
}

const (
	pinnedHeat = "6e e05d c03e 03  01 c801 00  00 02 03  64 9601 64 "
	pinnedTape = `
		4038  420100 41190100 010000 5046 012000 c05d      22
		6009  0d0210 0200 8813 2003 0200 3075 7017 803e    19 00 0000803e
		a0d7  0b0000 b004 a00f 5802 b80b 8403 8813         13 0000803f 0102030405060708`
	pinnedRequests = "02 d836 02 00 b817 f02e b401   07 be01 01 02 c03e 9875 0a 00 64 cc08"
	pinnedTables   = "66840dda154e8a113c31dd0ad32f7f3a366a80e8136979d8f5a101d3d29d6f72"
	pinnedLink     = "fa31cbb11a0faacbbe7680b12b801b367b45836765a68f6dc396a6073912dd85"
)

func TestPinnedMessages(t *testing.T) {
	if got := sampleTick.Append(nil); !bytes.Equal(got, unhex("02 c69a01 d041 1c 01"+pinnedHeat+"01 0401 040200")) {
		t.Errorf("tick %x", got)
	}
	if got := AppendDecisions(nil, sampleDecisions()); !bytes.Equal(got, unhex("22  19 00 0000803e  03 0102030405060708")) {
		t.Errorf("decisions %x", got)
	}
}

func TestPinnedDay(t *testing.T) {
	want := []Block{
		{HeatBlock, 0, unhex("c69a01 a002" + strings.Repeat(pinnedHeat, 288))},
		{RequestBlock, 0, unhex(pinnedRequests)},
		{ShiftBlock, 0, unhex("4b" + pinnedTape)},
		{TablesBlock, 0, unhex(pinnedTables)},
	}
	var got []Block
	for b := range sampleDay().Blocks() {
		got = append(got, Block{b.Kind, b.Part, slices.Clone(b.Data)})
	}
	if !slices.EqualFunc(got, want, func(a, b Block) bool { return a.Kind == b.Kind && a.Part == b.Part && bytes.Equal(a.Data, b.Data) }) {
		t.Errorf("blocks %x", got)
	}
	var link Digest
	if err := link.UnmarshalText([]byte(pinnedLink)); err != nil || link != sampleDay().Link(Digest{}) {
		t.Errorf("link %s, %v", sampleDay().Link(Digest{}), err)
	}
}

func TestSampleTotals(t *testing.T) {
	want := Work{Fare: 15000, Fee: 5500, Cost: 3550, Seconds: 29100, EmptyMetres: 3900, PaidMetres: 8000, Rides: 1, Transitions: 2, Explored: 1}
	if got := (&Shift{Steps: sampleSteps}).Work(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if f := Count(sampleDay().Requests); f.ServedShare() != 0.5 || f.WaitSeconds != 110 {
		t.Errorf("got %+v", f)
	}
}
