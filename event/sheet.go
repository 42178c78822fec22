package event

import (
	"encoding/binary"
	"slices"
)

// Turns are most of the bus and the log, and each is coded several times. So their
// fields have few widths, and are coded with no branch and no check of bounds.

// A sheet has room for any step, and for four bytes at any uint8 index.
type sheet [256 + 4]byte

// blank returns a list with room for a sheet after it, and that sheet.
func blank(b []byte) ([]byte, *sheet) {
	b = slices.Grow(b, len(sheet{}))
	return b, (*sheet)(b[len(b):cap(b)])
}

// A word is a number in 2 bytes if it is below shortLimit, and otherwise in 4. Its lowest bit says which.
const shortLimit = 1 << 15

// zoneBits is the width of a zone where it shares bytes with another field.
const zoneBits = 12

// putTriple writes 3 bytes and returns the index after them. Like putWord, it may scribble beyond.
func (s *sheet) putTriple(at uint8, v uint32) uint8 {
	binary.LittleEndian.PutUint32(s[at:], v)
	return at + 3
}

func (s *sheet) putWord(at uint8, n int32) uint8 {
	long := uint32(shortLimit-1-n) >> 31
	binary.LittleEndian.PutUint32(s[at:], 2*uint32(n)+long)
	return at + uint8(2*long+2)
}

// A reader reads a sheet, and [decoder.skip] then judges it.
type reader struct {
	sheet *sheet
	at    uint8
	// faults is negative once a field is out of its range or has a shorter spelling.
	faults int32
}

// peek returns a reader of what comes next. Past the end it reads zeros.
func (d *decoder) peek() reader {
	rest := d.data[d.at:]
	if len(rest) < len(sheet{}) {
		d.tail = sheet{}
		copy(d.tail[:], rest)
		return reader{sheet: &d.tail}
	}
	return reader{sheet: (*sheet)(rest)}
}

// skip moves past what a reader has read.
func (d *decoder) skip(r *reader) {
	if d.at += int(r.at); r.faults < 0 || d.at > len(d.data) {
		d.at, d.bad = len(d.data), true
	}
}

func (r *reader) triple() int32 {
	raw := binary.LittleEndian.Uint32(r.sheet[r.at:])
	r.at += 3
	return int32(raw & 0xffffff)
}

func (r *reader) word() int32 {
	raw := binary.LittleEndian.Uint32(r.sheet[r.at:])
	long := -(raw & 1)
	n := raw & (long | 0xffff) >> 1
	r.at += uint8(2 + long&2)
	r.faults |= int32(long & (n - shortLimit))
	return int32(n)
}

// below returns a field that is not negative, and must be less than a limit.
func (r *reader) below(n, limit int32) int32 {
	r.faults |= limit - 1 - n
	return n
}
