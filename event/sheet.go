package event

import (
	"encoding/binary"
	"slices"
)

// Turns are most of the bus and the log, and each is coded several times. So their
// fields have few widths, and are coded with no loop and no check of bounds.

// A sheet has room for any step, and for four bytes at any uint8 index.
type sheet [256 + 4]byte

// blank returns a list with room for a sheet after it, and that sheet.
func blank(b []byte) ([]byte, *sheet) {
	if cap(b)-len(b) < len(sheet{}) { // quicker than the same check in Grow
		b = slices.Grow(b, len(sheet{}))
	}
	return b, (*sheet)(b[len(b):cap(b)])
}

// A word is a number in 2 bytes if it is below shortLimit, and otherwise in 4. Its lowest bit says which.
const shortLimit = 1 << 15

// zoneBits is the width of a zone where it shares bytes with another field.
const zoneBits = 12

// putTriple writes 3 bytes and returns the index after them. It scribbles on a fourth.
func (s *sheet) putTriple(at uint8, v uint32) uint8 {
	binary.LittleEndian.PutUint32(s[at:], v)
	return at + 3
}

func (s *sheet) putWord(at uint8, n int32) uint8 {
	if n < shortLimit {
		binary.LittleEndian.PutUint16(s[at:], 2*uint16(n))
		return at + 2
	}
	binary.LittleEndian.PutUint32(s[at:], 2*uint32(n)+1)
	return at + 4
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
	if raw&1 == 0 {
		r.at += 2
		return int32(uint16(raw) >> 1)
	}
	r.at += 4
	r.faults |= int32(raw>>1 - shortLimit)
	return int32(raw >> 1)
}

// below returns a field that is not negative, and must be less than a limit.
func (r *reader) below(n, limit int32) int32 {
	r.faults |= limit - 1 - n
	return n
}
