package event

import "ridesim/internal/reuse"

// A Tick is what the market tells some drivers at one moment. They reply with
// one decision for each turn, in the same order.
type Tick struct {
	// Day counts from 1.
	Day  int
	Date Date
	Time Time
	// Heat holds the day's heat maps from index HeatFrom on: those that these
	// drivers have not been sent yet. HeatFrom is 0 in their day's first tick only.
	HeatFrom int
	Heat     []Heat
	Turns    []Turn

	offers []Offer // backs the offers of decoded turns
}

// Append encodes the tick: day, date, time, heat from, the heat maps, a count of turns,
// and each turn after its driver.
func (t *Tick) Append(b []byte) []byte {
	b = appendHeat(put(put(put(put(b, t.Day), t.Date), t.Time), t.HeatFrom), t.Heat)
	b = put(b, len(t.Turns))
	for i := range t.Turns {
		room, s := blank(b)
		b = room[:len(b)+int(t.Turns[i].write(s, int32(t.Turns[i].Driver)))]
	}
	return b
}

// Decode replaces the tick, reusing the memory of its turns, for a city of so many zones.
func (t *Tick) Decode(data []byte, zones int) error {
	d := decoder{data: data, zones: int32(zones)}
	t.Day, t.Date, t.Time, t.HeatFrom = int(d.int()), Date(d.int()), d.time(), int(d.int())
	t.Heat = decodeHeat(&d)
	t.offers = t.offers[:0]
	for i := range reuse.Resize(&t.Turns, d.count()) {
		turn := &t.Turns[i]
		*turn = Turn{Time: t.Time}
		turn.Driver = Driver(turn.decode(&d, &t.offers))
	}
	return d.finish()
}

// AppendDecisions encodes the reply to a tick.
func AppendDecisions(b []byte, decisions []Decision) []byte {
	for i := range decisions {
		room, s := blank(b)
		b = room[:len(b)+int(decisions[i].write(s, 0, 1))]
	}
	return b
}

// DecodeDecisions fills decisions from a reply that must hold just so many.
// Whether each is legal is for [Turn.Check] to say.
func DecodeDecisions(data []byte, decisions []Decision) error {
	d := decoder{data: data, zones: MaxZones}
	for i := range decisions {
		decisions[i].decode(&d, 1)
	}
	return d.finish()
}
