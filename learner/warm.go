package learner

import (
	"math/bits"

	"ridesim/internal/warm"
)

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

// UpdateLines lists the cells that the agent's next update will write.
func (a *Agent) UpdateLines(l Lines) Lines {
	if !a.hasNext {
		return l
	}
	values, visits, c := a.Table.values, a.Table.visits, &a.last.Cells
	return append(l,
		warm.At(&values[c[0]]), warm.At(&values[c[1]]), warm.At(&values[c[2]]), warm.At(&values[c[3]]),
		warm.At(&visits[c[0]]), warm.At(&visits[c[1]]), warm.At(&visits[c[2]]), warm.At(&visits[c[3]]),
	)
}

// MenuLines lists, once each, the lines that scoring a menu will read, if the table has at most 64.
func (a *Agent) MenuLines(l Lines, m *Menu) Lines {
	if len(m.Options) == 0 || len(a.Table.values) > 64*cellsPerLine {
		return l
	}
	line := func(cell int32) uint64 { return 1 << (uint32(cell) / cellsPerLine % 64) }
	lines := line(m.Options[0].Cells[0])
	for i := range m.Options {
		cells := &m.Options[i].Cells
		lines |= line(cells[1]) | line(cells[2]) | line(cells[3])
	}
	for values := a.Table.values; lines != 0; lines &= lines - 1 {
		l = append(l, warm.At(&values[cellsPerLine*bits.TrailingZeros64(lines)]))
	}
	return l
}
