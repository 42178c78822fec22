package learner

import "math"

// These methods read memory that an agent is about to need, and return a sum of
// no meaning. A caller with many agents calls one for several agents in a row,
// so that the processor waits for all of their cache misses at once.

// Warm reads the agent itself and the head of its table, if it has one.
func (a *Agent) Warm() uint64 {
	if a.Table == nil {
		return 0
	}
	return uint64(a.last.Cells[0]) + uint64(a.next.Cells[0]) + uint64(len(a.trail)) + uint64(len(a.Table.values)) + a.Table.digest
}

// WarmCells reads the cells behind the next update and behind a menu's options.
func (a *Agent) WarmCells(m *Menu) (sum uint64) {
	if a.Table == nil {
		return 0
	}
	values, visits, parts := a.Table.values, a.Table.visits, a.Parts
	for _, cell := range a.last.Cells[:parts] {
		sum += math.Float64bits(values[cell]) + uint64(visits[cell])
	}
	for i := range m.Options {
		for _, cell := range m.Options[i].Cells[:parts] {
			sum += math.Float64bits(values[cell])
		}
	}
	return sum
}
