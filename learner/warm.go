package learner

import "math"

// A Warmer brings many agents' memory into the cache together. A large fleet's
// tables are far out of it, and reads that follow one another closely wait for
// memory once, not once each.
type Warmer struct {
	sum uint64 // of no meaning: it keeps the compiler from dropping the reads
}

// Agent reads an agent itself and the head of its table.
func (w *Warmer) Agent(a *Agent) {
	if a.Table != nil {
		w.sum += uint64(a.last.Cells[0]) + uint64(a.next.Cells[0]) + uint64(len(a.trail)) + uint64(len(a.Table.values)) + a.Table.digest
	}
}

// Update reads the cells that an agent's next update will write.
func (w *Warmer) Update(a *Agent) {
	if !a.hasNext {
		return
	}
	values, visits, sum := a.Table.values, a.Table.visits, w.sum
	for _, cell := range &a.last.Cells {
		sum += math.Float64bits(values[cell]) + uint64(visits[cell])
	}
	w.sum = sum
}

// Table reads all of a table, if there is one and an episode would read much of it anyway.
func (w *Warmer) Table(t *Table) {
	const smallTable, cellsPerLine = 1024, 8
	if t == nil || len(t.values) > smallTable {
		return
	}
	for cell := 0; cell < len(t.values); cell += cellsPerLine {
		w.sum += math.Float64bits(t.values[cell]) + uint64(t.visits[cell])
	}
}
