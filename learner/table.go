package learner

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"unsafe"
)

// A Table is all that an agent keeps from one episode to the next.
type Table struct {
	// values is the start of a block, whose capacity goes on to hold the visits. Each page and
	// line that a decision touches costs a large fleet a wait, so these fields fill just one line.
	values []float64
	// rate is the running reward per minute, and weight the minutes behind it.
	rate, weight float64
	episodes     int32

	visited int32  // cells with a visit
	digest  uint64 // the sum over cells of fingerprint(now) − fingerprint(when new)

	mark *mark // see Rewind
}

// startingWeight is how many minutes of experience the starting rate counts for.
const startingWeight = 300

// NewTable returns a table of zeros.
func (m *Method) NewTable() *Table {
	n := m.TableCells()
	t := &Table{values: make([]float64, n, n+n/4+1)}
	if m.RateWindow > 0 {
		t.rate, t.weight = m.StartingRate, startingWeight
	}
	return t
}

func (t *Table) block() []float64 { return t.values[:cap(t.values)] }

// visits returns the count of a cell's updates, which saturates.
func (t *Table) visits(cell int32) *uint16 {
	value := unsafe.Pointer(&t.values[cell])
	return (*uint16)(unsafe.Add(value, t.visitsOffset(cell)-8*int(cell)))
}

// visitsOffset returns how many bytes into the block a cell's visits are.
func (t *Table) visitsOffset(cell int32) int { return 8*len(t.values) + 2*int(cell) }

// RateCell stands for the running reward per minute, wherever a cell is named.
const RateCell = -1

// Value returns what a cell holds.
func (t *Table) Value(cell int32) float64 {
	if cell == RateCell {
		return t.rate
	}
	return t.values[cell]
}

// Visits returns how often a cell was updated as part of the action taken, up to 65,535.
func (t *Table) Visits(cell int32) int { return int(*t.visits(cell)) }

// Coverage returns the share of cells that were ever visited.
func (t *Table) Coverage() float64 { return float64(t.visited) / float64(len(t.values)) }

// Digest is a 64-bit fingerprint of the table's contents. It takes constant time.
func (t *Table) Digest() uint64 {
	return t.digest + fingerprint(RateCell, t.rate, 0) + fingerprint(-2, t.weight, 0) + fingerprint(-3, float64(t.episodes), 0)
}

// Clone returns an independent copy.
func (t *Table) Clone() *Table {
	c := *t
	c.values, c.mark = make([]float64, len(t.values), cap(t.values)), nil
	copy(c.block(), t.block())
	return &c
}

// set writes a cell. For [Table.Rewind] to undo that, call remember first.
func (t *Table) set(cell int32, value float64, visits uint16) {
	held, count := &t.values[cell], t.visits(cell)
	t.visited += min(int32(visits), 1) - min(int32(*count), 1)
	t.digest += fingerprint(cell, value, visits) - fingerprint(cell, *held, *count)
	*held, *count = value, visits
}

func fingerprint(cell int32, value float64, visits uint16) uint64 {
	place := (uint64(cell)<<16 | uint64(visits)) * 0x9e3779b97f4a7c15
	high, low := bits.Mul64(math.Float64bits(value)^0xa0761d6478bd642f, place^0xe7037ed1a0b428db)
	return high ^ low
}

// Append encodes the table: its length and episodes as varints, its rate and
// weight as little-endian float64s, then each cell that is not new as the gap
// from the one before, its visits and its value.
func (t *Table) Append(b []byte) []byte {
	b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(len(t.values))), uint64(t.episodes))
	b = appendFloat(appendFloat(b, t.rate), t.weight)
	next := 0
	for cell, value := range t.values {
		if visits := *t.visits(int32(cell)); visits > 0 || math.Float64bits(value) != 0 {
			b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(cell-next)), uint64(visits))
			b, next = appendFloat(b, value), cell+1
		}
	}
	return b
}

func appendFloat(b []byte, v float64) []byte {
	return binary.LittleEndian.AppendUint64(b, math.Float64bits(v))
}

// ErrShape reports a stored table that another method made.
var ErrShape = errors.New("the table has another shape")

// ParseTable reads what [Table.Append] wrote.
func (m *Method) ParseTable(data []byte) (*Table, error) {
	ok := true
	integer := func(limit int) int {
		v, n := binary.Uvarint(data)
		if ok = ok && n > 0 && v < uint64(max(limit, 0)); !ok {
			return 0
		}
		data = data[n:]
		return int(v)
	}
	float := func() (v float64) {
		if ok = ok && len(data) >= 8; ok {
			v, data = math.Float64frombits(binary.LittleEndian.Uint64(data)), data[8:]
		}
		return v
	}
	t := m.NewTable()
	if integer(math.MaxInt32) != len(t.values) {
		return nil, ErrShape
	}
	t.episodes, t.rate, t.weight = int32(integer(math.MaxInt32)), float(), float()
	if m.RateWindow == 0 {
		t.rate, t.weight = 0, 0
	}
	for cell := 0; ok && len(data) > 0; cell++ {
		cell += integer(len(t.values) - cell)
		if visits, value := integer(math.MaxUint16+1), float(); ok {
			t.set(int32(cell), value, uint16(visits))
		}
	}
	if !ok {
		return nil, errors.New("the table is malformed")
	}
	return t, nil
}
