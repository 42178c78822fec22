package warm

import (
	"testing"
	"unsafe"

	"pgregory.net/rapid"
)

// touched returns the lines that a list's reads take in, counted from a start, and fails on one past so many bytes.
func touched(t rapid.TB, l List, start unsafe.Pointer, bytes int) (lines Set) {
	for _, p := range l {
		at := uintptr(unsafe.Pointer(p)) - uintptr(start)
		if at+4 > uintptr(bytes) {
			t.Fatalf("a read at %d leaves the %d bytes", at, bytes)
		}
		lines = lines.With(uint32(at)).With(uint32(at + 3))
	}
	return lines
}

func TestMarkedReadsJustTheMarkedLinesOfItsBlock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		block := make([]float64, rapid.IntRange(1, SetBytes/8).Draw(t, "floats"))
		marks, inside := Set(rapid.Uint64().Draw(t, "marks"))*0x9e3779b97f4a7c15, Set(0)
		for i := range block {
			inside = inside.With(uint32(8 * i))
		}
		l := Marked(nil, block, marks)
		if got := touched(t, l, unsafe.Pointer(&block[0]), 8*len(block)); got != marks&inside {
			t.Fatalf("it reads %b, want %b", got, marks&inside)
		}
		if len(l.Fetch()) != 0 {
			t.Fatal("the list is not emptied")
		}
	})
}

func TestWholeReadsEveryLine(t *testing.T) {
	var value [4 * LineBytes]byte
	if got := touched(t, Whole(nil, &value), unsafe.Pointer(&value), len(value)); got != 0b1111 {
		t.Errorf("it reads %b", got)
	}
}
