package drivers

import (
	"ridesim/event"
	"ridesim/internal/warm"
)

// batch is how many turns go through each stage together. A large fleet's tables
// are far out of the cache, and a batch waits for memory once a stage, not once a read.
const batch = 64

// Answer hears a tick and fills in one decision for each of its turns.
func (f *Fleet) Answer(tick *event.Tick, decisions []event.Decision) error {
	f.Hear(tick)
	turns := tick.Turns
	f.lines = f.driverLines(f.lines, turns).Fetch()
	for len(turns) > 0 {
		n := min(batch, len(turns))
		if err := f.answerBatch(turns[:n], turns[n:], decisions); err != nil {
			return err
		}
		turns, decisions = turns[n:], decisions[n:]
	}
	return nil
}

// answerBatch takes the steps of [Fleet.answer] stage by stage. Each lists the memory that the next
// will read, and the last that of the later turns' first batch.
func (f *Fleet) answerBatch(turns, later []event.Turn, decisions []event.Decision) error {
	views, lines := f.views[:len(turns)], f.lines
	for i := range turns {
		t, v := &turns[i], &views[i]
		if err := f.admit(t, nil); err != nil {
			return err
		}
		f.look(v, t, nil, false)
		lines = v.homewardLines(v.agent.Table.HeadLines(lines))
	}
	lines = lines.Fetch()
	for i := range views {
		v := &views[i]
		v.estimate()
		lines = v.agent.TurnLines(lines, &v.menu, v.Last.Result != event.Lost)
	}
	f.lines = f.driverLines(lines, later).Fetch()
	for i := range views {
		if err := f.conclude(&views[i], nil, &decisions[i]); err != nil {
			return err
		}
	}
	return nil
}

// driverLines lists the drivers and the rides of the first batch of some turns.
func (f *Fleet) driverLines(lines warm.List, turns []event.Turn) warm.List {
	for i := range min(batch, len(turns)) {
		if t := &turns[i]; f.Has(t.Driver) {
			lines = warm.Whole(lines, f.driver(t.Driver))
			for _, o := range t.Offers {
				lines = append(lines, warm.At(f.Map.LegAt(t.Zone, o.Origin)), warm.At(f.Map.LegAt(o.Origin, o.Destination)))
			}
		}
	}
	return lines
}

// lateInShift is about how long before her shift ends the built-in policies start to weigh the drive home.
const lateInShift = 210 * event.Minute

// homewardLines lists the drives home from her options, late in her shift.
func (v *View) homewardLines(lines warm.List) warm.List {
	if v.Stage != event.Ending && v.Until-v.Time < lateInShift {
		for i := range v.Options {
			lines = append(lines, warm.At(&v.homeward[v.Options[i].To]))
		}
	}
	return lines
}
