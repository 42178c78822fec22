// Package warm brings scattered memory into the cache ahead of its use. It changes no result.
//
// A large fleet is far out of the cache, and Go has no prefetch. But reads with nothing
// between them wait for memory together, so callers list addresses first and read them at once.
package warm

import "unsafe"

// LineBytes is the size of a cache line.
const LineBytes = 64

// A List holds addresses to read. A line that is listed twice costs twice.
type List []*byte

// At returns the address of a value's first line.
func At[T any](p *T) *byte { return (*byte)(unsafe.Pointer(p)) }

// Whole lists a value line by line. It misses the last if the value starts part-way into one, which those of a large slice do not.
func Whole[T any](l List, p *T) List {
	for offset := uintptr(0); offset < unsafe.Sizeof(*p); offset += LineBytes {
		l = append(l, (*byte)(unsafe.Add(unsafe.Pointer(p), offset)))
	}
	return l
}

// Fetch reads all that is listed, and returns the list emptied.
func (l List) Fetch() List {
	l.sum()
	return l[:0]
}

// Inlined, its unused reads would be dropped.
//
//go:noinline
func (l List) sum() (sum byte) {
	for _, p := range l {
		sum += *p
	}
	return sum
}
