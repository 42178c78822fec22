// Package warm brings scattered memory into the cache ahead of its use. It changes no result.
//
// A large fleet is far out of the cache, and Go has no prefetch. But reads with nothing
// between them wait for memory together, so callers list addresses first and read them at once.
package warm

import (
	"math/bits"
	"unsafe"
)

// LineBytes is the size of a cache line.
const LineBytes = 64

// A List holds addresses to read. A line that is listed twice costs twice.
type List []*float32

// At returns the address of a value's first line. Four bytes from p on must be in one allocation.
func At[T any](p *T) *float32 { return (*float32)(unsafe.Pointer(p)) }

// seam is where in a line a read takes in the next line too, at little more cost.
const seam = LineBytes - 2

// Whole lists a value that fills an even number of lines, as an item of a large slice can.
func Whole[T any](l List, p *T) List {
	for offset := uintptr(seam); offset+2 < unsafe.Sizeof(*p); offset += 2 * LineBytes {
		l = append(l, (*float32)(unsafe.Add(unsafe.Pointer(p), offset)))
	}
	return l
}

// A Set marks some of the first lines of a block.
type Set uint64

// SetBytes is how far a Set reaches.
const SetBytes = 64 * LineBytes

// With marks the line at so many bytes too.
func (s Set) With(offset uint32) Set { return s | 1<<(offset/LineBytes%64) }

// Marked lists the marked lines of a block that starts a line, neighbours with one read, and none beyond its end.
func Marked(l List, block []float64, s Set) List {
	s &= 1<<((len(block)*8+LineBytes-1)/LineBytes) - 1
	for start := unsafe.Pointer(unsafe.SliceData(block)); s != 0; {
		line := bits.TrailingZeros64(uint64(s)) % 64
		l = append(l, (*float32)(unsafe.Add(start, line*LineBytes+seam*int(s>>line>>1&1))))
		s &^= 3 << line
	}
	return l
}

// Fetch reads all that is listed, and returns the list emptied.
func (l List) Fetch() List {
	l.sum()
	return l[:0]
}

// sum keeps as many reads in flight as it can. Each holds on to the integer registers
// of its instructions until it ends, so they go eight to a loop, and into floats.
// Inlined, its unused reads would be dropped.
//
//go:noinline
func (l List) sum() (sum float32) {
	i := 0
	for ; i+8 <= len(l); i += 8 {
		p := (*[8]*float32)(l[i : i+8 : i+8])
		sum = sum + *p[0] + *p[1] + *p[2] + *p[3] + *p[4] + *p[5] + *p[6] + *p[7]
	}
	for _, p := range l[i:] {
		sum += *p
	}
	return sum
}
