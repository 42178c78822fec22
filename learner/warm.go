package learner

import "ridesim/internal/warm"

// Lines are addresses to bring into the cache together. Listing them changes no result.
type Lines = warm.List

const cellsPerLine = warm.LineBytes / 8

// HeadLines lists what a table holds besides its cells. The table may be nil.
func (t *Table) HeadLines(l Lines) Lines {
	if t == nil {
		return l
	}
	return append(l, warm.At(&t.values), warm.At(&t.mark))
}

// Lines lists all of a table, if there is one and an episode would read much of it anyway.
func (t *Table) Lines(l Lines) Lines {
	const smallTable = 1024
	if t == nil || len(t.values) > smallTable {
		return l
	}
	for cell := 0; cell < len(t.values); cell += cellsPerLine {
		l = append(l, warm.At(&t.values[cell]))
	}
	for cell := 0; cell < len(t.visits); cell += warm.LineBytes / 2 {
		l = append(l, warm.At(&t.visits[cell]))
	}
	return l
}

// TurnLines lists the cells that scoring a menu will read and, if one is due, that an update will write.
// With no options the episode is taken to end, which brings a second update.
func (a *Agent) TurnLines(l Lines, m *Menu, updating bool) Lines {
	t := a.Table
	if t == nil {
		return l
	}
	if 8*cap(t.values) > warm.SetBytes {
		if updating {
			for _, cell := range a.last.Cells[:a.Parts] {
				l = append(l, warm.At(&t.values[cell]), warm.At(&t.visits[cell]))
			}
		}
		return l
	}
	lines := valueLine(0)
	if updating {
		lines |= t.written(&a.last)
	}
	if len(m.Options) == 0 {
		lines |= t.written(&a.next)
	}
	for i := range m.Options {
		cells := &m.Options[i].Cells
		lines |= valueLine(cells[1]) | valueLine(cells[2]) | valueLine(cells[3])
	}
	return warm.Marked(l, t.values[:cap(t.values)], lines)
}

func valueLine(cell int32) warm.Set { return warm.Line(8 * uint32(cell)) }

func (t *Table) written(e *Belief) (lines warm.Set) {
	for _, cell := range &e.Cells {
		lines |= valueLine(cell) | warm.Line(8*uint32(len(t.values))+2*uint32(cell))
	}
	return lines
}
