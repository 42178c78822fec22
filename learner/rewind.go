package learner

import "slices"

// A mark is a table as it once stood: its other fields, and what its cells held before each write since.
type mark struct {
	table       Table
	overwritten []overwritten
}

type overwritten struct {
	value  float64
	cell   int32
	visits uint16
}

// remember notes what some cells hold, if the table is to be rewound.
func (t *Table) remember(cells []int32, side int32) {
	if t.mark == nil {
		return
	}
	for _, cell := range cells {
		cell += side
		t.mark.overwritten = append(t.mark.overwritten, overwritten{t.values[cell], cell, *t.visits(cell)})
	}
}

// Rewind returns the table to where it stood at the first call, in time that
// follows the writes since and not the table's size.
func (t *Table) Rewind() {
	m := t.mark
	if m == nil {
		t.mark = &mark{}
		t.mark.table = *t
		return
	}
	for _, old := range slices.Backward(m.overwritten) {
		t.values[old.cell], *t.visits(old.cell) = old.value, old.visits
	}
	*t, m.overwritten = m.table, m.overwritten[:0]
}
