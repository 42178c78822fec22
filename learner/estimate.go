package learner

import "slices"

// MaxParts bounds the cells in one estimate.
const MaxParts = 6

// An Estimate says how to read one option's value off a table:
//
//	Known − Minutes × rate + Scale × (the sum of Cells)
//
// A textbook Q(s,a) is one cell at scale 1: see [Cell]. An afterstate value
// puts what the option is sure to pay and take in Known and Minutes, and sums a
// few small tables for the place it leads to.
type Estimate struct {
	Known, Minutes float64
	// Scale is 0 for an option whose value owes nothing to the cells, and teaches them nothing.
	Scale float64
	// Cells holds as many distinct cells as the table's shape has parts.
	Cells [MaxParts]int32
}

// Cell returns the estimate that is just one cell.
func Cell(cell int) Estimate { return Estimate{Scale: 1, Cells: [MaxParts]int32{int32(cell)}} }

// A Term is a cell with a weight.
type Term struct {
	Cell   int32
	Weight float64
}

// A Sum is a value spelled out as Constant + Σ Weight × cell.
type Sum struct {
	Constant float64
	Terms    []Term
}

// Value returns the option's value on a table: the mean of both sides, for double Q.
func (m *Method) Value(t *Table, e *Estimate) float64 {
	if m.sides == 2 {
		return float64((m.valueOn(t, e, 0) + m.valueOn(t, e, 1)) / 2)
	}
	return m.valueOn(t, e, 0)
}

// values returns each option's [Method.Value], in the memory of an earlier result.
func (m *Method) values(reuse []float64, t *Table, options []Estimate) []float64 {
	values, cells, rate, parts := reuse[:0], t.values, t.rate, m.Parts
	for i := range options {
		e := &options[i]
		values = append(values, e.value(rate, e.sum(cells, parts)))
	}
	for i := 0; m.sides == 2 && i < len(options); i++ {
		values[i] = m.Value(t, &options[i])
	}
	return values
}

func (m *Method) valueOn(t *Table, e *Estimate, side int) float64 {
	return e.value(t.rate, e.sum(t.values[side*m.Cells:], m.Parts))
}

func (e *Estimate) sum(cells []float64, parts int) (sum float64) {
	if c := &e.Cells; parts == 4 { // as in the hot path, unrolled
		return cells[c[0]] + cells[c[1]] + cells[c[2]] + cells[c[3]]
	}
	for _, cell := range e.Cells[:parts] {
		sum += cells[cell]
	}
	return sum
}

func (e *Estimate) value(rate, sum float64) float64 {
	return e.Known - float64(e.Minutes*rate) + float64(e.Scale*sum)
}

// Spell adds weight × [Method.Value] to a sum.
func (m *Method) Spell(s *Sum, e *Estimate, weight float64) {
	for side := range m.sides {
		m.spellOn(s, e, side, weight/float64(m.sides))
	}
}

func (m *Method) spellOn(s *Sum, e *Estimate, side int, weight float64) {
	s.Constant += float64(weight * e.Known)
	s.Terms = slices.Grow(s.Terms, m.Parts+1)
	if e.Minutes != 0 {
		s.Terms = append(s.Terms, Term{RateCell, -weight * e.Minutes})
	}
	if e.Scale != 0 {
		for _, cell := range e.Cells[:m.Parts] {
			s.Terms = append(s.Terms, Term{int32(side*m.Cells) + cell, weight * e.Scale})
		}
	}
}

// Evidence returns the visits to the least visited cell of an estimate, on all sides of the table.
func (m *Method) Evidence(t *Table, e *Estimate) (least int) {
	if e.Scale == 0 {
		return 0
	}
	for i, cell := range e.Cells[:m.Parts] {
		visits := 0
		for side := range m.sides {
			visits += t.Visits(int32(side*m.Cells) + cell)
		}
		if i == 0 || visits < least {
			least = visits
		}
	}
	return least
}
