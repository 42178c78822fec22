package learner

import "ridesim/internal/warm"

// Lines are addresses to bring into the cache together. Listing them changes no result.
type Lines = warm.List

// HeadLines lists what a table holds besides its cells. The table may be nil.
func (t *Table) HeadLines(l Lines) Lines {
	if t == nil {
		return l
	}
	return append(l, warm.At(t))
}

// Lines lists all of a table, if there is one and an episode would read much of it anyway.
func (t *Table) Lines(l Lines) Lines {
	const smallTable = 1024
	if t == nil || len(t.values) > smallTable {
		return l
	}
	for block, at := t.block(), 0; at < len(block); at += warm.LineBytes / 8 {
		l = append(l, warm.At(&block[at]))
	}
	return l
}

// TurnLines lists the cells that an update will write, if one is due, and in a small table those that
// scoring a menu will read. With no options the episode is taken to end, which brings a second update.
func (a *Agent) TurnLines(l Lines, m *Menu, updating bool) Lines {
	t := a.Table
	if t == nil {
		return l
	}
	if 8*cap(t.values) > warm.SetBytes {
		if updating {
			for _, cell := range a.last.Cells[:a.Parts] {
				l = append(l, warm.At(&t.values[cell]), warm.At(t.visits(cell)))
			}
		}
		return l
	}
	lines := warm.Set(1) // the first line, where a price is
	if updating {
		lines = t.written(lines, &a.last)
	}
	if len(m.Options) == 0 {
		lines = t.written(lines, &a.next)
	}
	for i := range m.Options {
		c := &m.Options[i].Cells
		lines = lines.With(8 * uint32(c[1])).With(8 * uint32(c[2])).With(8 * uint32(c[3]))
	}
	return warm.Marked(l, t.block(), lines)
}

// written marks the values and visits that an update of a belief writes.
func (t *Table) written(lines warm.Set, e *Belief) warm.Set {
	for _, cell := range &e.Cells {
		lines = lines.With(8 * uint32(cell)).With(uint32(t.visitsOffset(cell)))
	}
	return lines
}
