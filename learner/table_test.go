package learner

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"ridesim/internal/warm"
)

// digestFromScratch walks the whole table, where Digest keeps a running sum.
func digestFromScratch(m *Method, t *Table) uint64 {
	sum := fingerprint(RateCell, t.rate, 0) + fingerprint(-2, t.weight, 0) + fingerprint(-3, float64(t.episodes), 0)
	for cell := range int32(m.TableCells()) {
		sum += fingerprint(cell, t.Value(cell), uint16(t.Visits(cell))) - fingerprint(cell, 0, 0)
	}
	return sum
}

func TestDigestAndEncodingFollowTheContents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, seed := anyAgent(t), rapid.Int64().Draw(t, "seed")
		train(a, seed, rapid.IntRange(0, 4).Draw(t, "episodes"))
		if got, want := a.Table.Digest(), digestFromScratch(a.Method, a.Table); got != want {
			t.Fatalf("the digest is %x, and from scratch %x", got, want)
		}
		parsed, err := a.ParseTable(a.Table.Append(nil))
		if err != nil || parsed.Digest() != a.Table.Digest() || parsed.Coverage() != a.Table.Coverage() {
			t.Fatalf("the table came back changed: %v", err)
		}
		restored := &Agent{Method: a.Method, Table: parsed}
		train(a, seed+1, 2)
		train(restored, seed+1, 2)
		if !bytes.Equal(restored.Table.Append(nil), a.Table.Append(nil)) {
			t.Fatal("the restored table went on to learn something else")
		}
	})
}

func TestDigestSeesEveryBitAndPlace(t *testing.T) {
	seen := map[uint64]bool{}
	for cell := range 3 {
		for visits := range 3 {
			for bit := range 63 {
				a := newAgent(t, Textbook(1, 1, 0), Shape{Cells: 3, Parts: 1})
				a.Table.set(int32(cell), math.Float64frombits(1<<bit), uint16(visits))
				seen[a.Table.Digest()] = true
			}
		}
	}
	if len(seen) != 3*3*63 {
		t.Errorf("%d tables have %d digests", 3*3*63, len(seen))
	}
}

// Logs store both, so neither may ever change.
func TestStoredFormsArePinned(t *testing.T) {
	a := newAgent(t, Textbook(1, 1, 0), Shape{Cells: 300, Parts: 1})
	teach(a, 2, 1)
	teach(a, 200, 5)
	teach(a, 200, -2)
	const want = "ac02" + "03" + "0000000000000000" + "0000000000000000" + "0201000000000000f03f" + "c5010200000000000000c0"
	if got := hex.EncodeToString(a.Table.Append(nil)); got != want {
		t.Errorf("the encoding is %s, want %s", got, want)
	}
	if got := a.Table.Digest(); got != 0x7dd9b2a0639fe7b6 {
		t.Errorf("the digest is %#x", got)
	}
}

func TestVisitsSaturate(t *testing.T) {
	a := newAgent(t, Textbook(1, 1, 0), Shape{Cells: 1, Parts: 1})
	for range math.MaxUint16 + 2 {
		teach(a, 0, 1)
	}
	parsed, err := a.ParseTable(a.Table.Append(nil))
	if e := Cell(0); err != nil || a.Evidence(parsed, &e) != math.MaxUint16 {
		t.Errorf("got %d visits and %v", a.Table.Visits(0), err)
	}
}

func TestParseTableRefusesOtherShapesAndCutCells(t *testing.T) {
	a := newAgent(t, Textbook(1, 1, 0), Shape{Cells: 4, Parts: 1})
	teach(a, 3, 1)
	data := a.Table.Append(nil)
	if _, err := newAgent(t, Textbook(1, 1, 0), Shape{Cells: 5, Parts: 1}).ParseTable(data); !errors.Is(err, ErrShape) {
		t.Errorf("a table of another shape gave %v", err)
	}
	for _, bad := range [][]byte{nil, data[:5], data[:len(data)-1], append(data, data[len(data)-10:]...)} {
		if _, err := a.ParseTable(bad); err == nil {
			t.Errorf("%x was accepted", bad)
		}
	}
}

func FuzzParseTable(f *testing.F) {
	s := Textbook(0.5, 0.9, 0.3)
	s.Rule, s.RateWindow = "double-q", 100
	a := newAgent(f, s, Shape{Cells: 2 * cellsPerPart, Parts: 2})
	f.Add(a.Table.Append(nil))
	train(a, 1, 3)
	f.Add(a.Table.Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := a.ParseTable(data)
		if err != nil {
			return
		}
		again, err := a.ParseTable(table.Append(nil))
		if err != nil || again.Digest() != digestFromScratch(a.Method, table) {
			t.Fatalf("an accepted table did not survive encoding: %v", err)
		}
		train(&Agent{Method: a.Method, Table: table}, 1, 1) // must not panic
	})
}

func TestATablesOwnFieldsFillOneCacheLine(t *testing.T) {
	if size := unsafe.Sizeof(Table{}); size != warm.LineBytes {
		t.Errorf("they take %d bytes", size)
	}
}
