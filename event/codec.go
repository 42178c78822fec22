package event

import (
	"encoding/binary"
	"errors"
	"math"
)

// ErrMalformed reports bytes that are not the canonical encoding of anything.
var ErrMalformed = errors.New("malformed events")

type number interface {
	~int | ~int32 | ~uint8 | ~uint16
}

// put appends a number that is not negative as a LEB128 varint. It may scribble on the byte after.
func put[N number](b []byte, n N) []byte {
	v := uint32(n)
	for v >= 1<<14 {
		b = append(b, byte(v)|0x80)
		v >>= 7
	}
	two := (0x7f - v) >> 31 // 1 if two bytes are left, which a branch would often guess wrong
	b = append(b, byte(v|two<<7), byte(v>>7))
	return b[:len(b)-1+int(two)]
}

// A decoder reads canonical bytes. Callers check once, with finish,
// and until then index nothing by what they have read.
type decoder struct {
	data  []byte
	at    int
	zones int32
	bad   bool
	tail  sheet // see peek
}

func (d *decoder) more() bool { return d.at < len(d.data) && !d.bad }

func (d *decoder) finish() error {
	if d.bad || d.at != len(d.data) {
		return ErrMalformed
	}
	return nil
}

func (d *decoder) byte() byte {
	if uint(d.at) >= uint(len(d.data)) {
		d.bad = true
		return 0
	}
	d.at++
	return d.data[d.at-1]
}

// int reads what put writes: no number has a second, longer spelling.
func (d *decoder) int() int32 {
	// Most numbers take 1 to 3 bytes.
	if b := d.data[d.at:]; len(b) >= 3 {
		switch {
		case b[0] < 0x80:
			d.at++
			return int32(b[0])
		case b[1]-1 < 0x7f:
			d.at += 2
			return int32(b[0]&0x7f) | int32(b[1])<<7
		case b[1] >= 0x80 && b[2]-1 < 0x7f:
			d.at += 3
			return int32(b[0]&0x7f) | int32(b[1]&0x7f)<<7 | int32(b[2])<<14
		}
	}
	v, n := binary.Uvarint(d.data[d.at:])
	if n <= 0 || v > math.MaxInt32 || n > 1 && d.data[d.at+n-1] == 0 {
		d.bad = true
		return 0
	}
	d.at += n
	return int32(v)
}

func (d *decoder) below(limit int32) int32 {
	v := d.int()
	if v >= limit {
		d.bad = true
		return 0
	}
	return v
}

func (d *decoder) zone() Zone { return Zone(d.below(d.zones)) }

func (d *decoder) money() Money { return Money(d.int()) }

// maxTime is later than any moment of a day and longer than any span.
const maxTime = 100 * DayLength

func (d *decoder) time() Time { return Time(d.below(int32(maxTime))) }

// count reads the length of a list whose items take a byte or more each.
func (d *decoder) count() int { return int(d.below(int32(min(len(d.data)-d.at, math.MaxInt32)))) }

// bytes returns the next n bytes, without copying them.
func (d *decoder) bytes(n int) []byte {
	if n > len(d.data)-d.at {
		d.bad = true
		return make([]byte, n)
	}
	d.at += n
	return d.data[d.at-n : d.at : d.at]
}
