package learner

import (
	"math"
	"math/bits"
	"slices"
)

// A Warmer brings many agents' memory into the cache together. A large fleet's
// tables are far out of it, and reads that follow one another closely wait for
// memory once, not once each.
type Warmer struct {
	noted []lines
	sum   uint64 // of no meaning: it keeps the compiler from dropping the reads
}

// lines holds one cell from each cache line that an agent will read. Where two
// lines fall on one slot, one stays cold.
type lines struct {
	agent *Agent
	used  uint64 // a bit for each slot
	cells [64]int32
}

const cellsPerLine = 8

func (l *lines) add(cell int32) (used uint64) {
	slot := uint32(cell) / cellsPerLine % 64
	l.cells[slot] = cell
	return 1 << slot
}

// Agent reads an agent itself and the head of its table.
func (w *Warmer) Agent(a *Agent) {
	if a.Table != nil {
		w.sum += uint64(a.last.Cells[0]) + uint64(a.next.Cells[0]) + uint64(len(a.trail)) + uint64(len(a.Table.values)) + a.Table.digest
	}
}

// Table reads all of a table, if there is one and an episode would read much of it anyway.
func (w *Warmer) Table(t *Table) {
	const smallTable = 1024
	if t == nil || len(t.values) > smallTable {
		return
	}
	for cell := 0; cell < len(t.values); cell += cellsPerLine {
		w.sum += math.Float64bits(t.values[cell]) + uint64(t.visits[cell])
	}
}

// Note notes the cells behind an agent's next update and behind a menu's options.
func (w *Warmer) Note(a *Agent, m *Menu) {
	if a.Table == nil {
		return
	}
	w.noted = slices.Grow(w.noted, 1)[:len(w.noted)+1]
	l, options, used := &w.noted[len(w.noted)-1], m.Options, uint64(0)
	// Four parts are the usual most. An estimate with fewer has zeros there, which do no harm.
	for i := -1; i < len(options); i++ {
		c := &a.last.Cells
		if i >= 0 {
			c = &options[i].Cells
		}
		used |= l.add(c[0]) | l.add(c[1]) | l.add(c[2]) | l.add(c[3])
	}
	l.agent, l.used = a, used
}

// Read reads the cells noted, and forgets them.
func (w *Warmer) Read() {
	sum := w.sum
	for i := range w.noted {
		l := &w.noted[i]
		values, visits := l.agent.Table.values, l.agent.Table.visits
		for used := l.used; used != 0; used &= used - 1 {
			sum += math.Float64bits(values[l.cells[bits.TrailingZeros64(used)%64]])
		}
		for _, cell := range l.agent.last.Cells[:l.agent.Parts] {
			sum += uint64(visits[cell])
		}
	}
	w.noted, w.sum = w.noted[:0], sum
}
