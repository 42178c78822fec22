package drivers

import (
	"ridesim/event"
	"ridesim/internal/warm"
)

// batch is how many turns go through each stage together. A large fleet's tables
// are far out of the cache, and a batch waits for memory once a stage, not once a read.
const batch = 32

// Answer hears a tick and fills in one decision for each of its turns.
func (f *Fleet) Answer(tick *event.Tick, decisions []event.Decision) error {
	f.Hear(tick)
	for first := 0; first < len(tick.Turns); first += batch {
		if err := f.answerBatch(tick.Turns[first:min(first+batch, len(tick.Turns))], decisions[first:]); err != nil {
			return err
		}
	}
	return nil
}

// answerBatch takes the steps of [Fleet.answer] stage by stage. Each lists the memory that the next will read.
func (f *Fleet) answerBatch(turns []event.Turn, decisions []event.Decision) error {
	views, lines := f.views[:len(turns)], f.lines
	for i := range turns {
		if t := &turns[i]; f.Has(t.Driver) {
			lines = warm.Whole(lines, f.driver(t.Driver))
			for _, o := range t.Offers {
				lines = append(lines, warm.At(f.Map.LegAt(o.Origin, o.Destination)))
			}
		}
	}
	lines = lines.Fetch()
	for i := range turns {
		if err := f.admit(&turns[i], nil); err != nil {
			return err
		}
		lines = f.driver(turns[i].Driver).agent.Table.HeadLines(lines)
	}
	lines = lines.Fetch()
	for i := range turns {
		t, v := &turns[i], &views[i]
		f.look(v, t, nil, false)
		if lines = v.homewardLines(lines); t.Last.Result != event.Lost {
			lines = v.agent.UpdateLines(lines)
		}
	}
	lines = lines.Fetch()
	for i := range views {
		v := &views[i]
		v.hear(v.Turn)
		v.estimate()
		lines = v.agent.MenuLines(lines, &v.menu)
	}
	f.lines = lines.Fetch()
	for i := range views {
		if err := f.conclude(&views[i], nil, &decisions[i]); err != nil {
			return err
		}
	}
	return nil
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
