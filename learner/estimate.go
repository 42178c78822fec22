package learner

import (
	"slices"

	"ridesim/internal/reuse"
)

// MaxParts bounds the cells in one estimate.
const MaxParts = 4

// An Estimate is all that ranks one option.
type Estimate struct {
	Belief
	// Bias + Lean × the table's price is added to the value when options are ranked. No update sees it.
	Bias, Lean float64
}

// A Belief says how to read one option's value off a table:
//
//	Known − Minutes × rate + Scale × (the sum of Cells)
//
// In a priced table the first cell counts Amount times.
//
// A textbook Q(s,a) is one cell at scale 1: see [Cell]. An afterstate value
// puts what the option is sure to pay and take in Known and Minutes, and sums a
// few small tables for the place it leads to.
type Belief struct {
	Known, Minutes float64
	// Scale is 0 for an option whose value owes nothing to the cells, and teaches them nothing.
	Scale float64
	// Amount multiplies the first cell, if the table's shape makes that a price.
	Amount float64
	// Cells holds as many distinct cells as the table's shape has parts.
	Cells [MaxParts]int32
}

// Cell returns the estimate that is just one cell.
func Cell(cell int) Estimate {
	return Estimate{Belief: Belief{Scale: 1, Cells: [MaxParts]int32{int32(cell)}}}
}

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
		return float64((m.valueOn(t, &e.Belief, 0) + m.valueOn(t, &e.Belief, 1)) / 2)
	}
	return m.valueOn(t, &e.Belief, 0)
}

// Bias returns what is added to an option's value when options are ranked.
func (m *Method) Bias(t *Table, e *Estimate) float64 {
	first := t.values[e.Cells[0]]
	if m.sides == 2 {
		first = float64((first + t.values[m.Cells+int(e.Cells[0])]) / 2)
	}
	return e.bias(first)
}

func (e *Estimate) bias(price float64) float64 { return e.Bias + float64(e.Lean*price) }

// Score sets a menu's Scores from the table as it stands.
func (a *Agent) Score(m *Menu) {
	options, cells, rate := m.Options, a.Table.values, a.Table.rate
	scores := reuse.Resize(&m.Scores, len(options))
	if a.sides == 1 && a.full {
		for i := range options {
			e := &options[i]
			scores[i] = e.value(rate, e.fullSum(cells)) + e.bias(cells[uint32(e.Cells[0])])
		}
		return
	}
	for i := range options {
		scores[i] = a.Value(a.Table, &options[i]) + a.Bias(a.Table, &options[i])
	}
}

func (m *Method) valueOn(t *Table, e *Belief, side int) float64 {
	cells := t.values[side*m.Cells:]
	if m.full {
		return e.value(t.rate, e.fullSum(cells))
	}
	sum := float64(m.amount(e, 0) * cells[e.Cells[0]])
	for _, cell := range e.Cells[1:m.Parts] {
		sum += cells[cell]
	}
	return e.value(t.rate, sum)
}

// amount returns how many times one of an estimate's cells counts in its sum.
func (m *Method) amount(e *Belief, part int) float64 {
	if part == 0 && m.Priced {
		return e.Amount
	}
	return 1
}

// fullSum is the sum of a price and the most cells, unrolled for the hot path.
func (e *Belief) fullSum(cells []float64) float64 {
	price, a, b, c := uint32(e.Cells[0]), uint32(e.Cells[1]), uint32(e.Cells[2]), uint32(e.Cells[3])
	return float64(e.Amount*cells[price]) + cells[a] + cells[b] + cells[c]
}

func (e *Belief) value(rate, sum float64) float64 {
	return e.Known - float64(e.Minutes*rate) + float64(e.Scale*sum)
}

// Spell adds weight × [Method.Value] to a sum.
func (m *Method) Spell(s *Sum, e *Estimate, weight float64) {
	for side := range m.sides {
		m.spellOn(s, &e.Belief, side, weight/float64(m.sides))
	}
}

func (m *Method) spellOn(s *Sum, e *Belief, side int, weight float64) {
	s.Constant += float64(weight * e.Known)
	s.Terms = slices.Grow(s.Terms, m.Parts+1)
	if e.Minutes != 0 {
		s.Terms = append(s.Terms, Term{RateCell, -weight * e.Minutes})
	}
	if e.Scale != 0 {
		for part, cell := range e.Cells[:m.Parts] {
			s.Terms = append(s.Terms, Term{int32(side*m.Cells) + cell, weight * e.Scale * m.amount(e, part)})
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
