package journal

import (
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"ridesim/event"
)

// A codec is the first byte of a piece, and says how the rest is compressed.
type codec byte

const (
	stored codec = iota
	zstandard
	snappy
)

// codecFor picks Snappy for shifts, which are most of a log. They are full of
// short repeats: Zstandard saves a further tenth, but takes four times as long.
func codecFor(day int, kind event.Kind) codec {
	if day > 0 && kind == event.ShiftBlock {
		return snappy
	}
	return zstandard
}

// Once a piece shrinks by less than one part in leastSaving, the day's later ones of its kind are stored.
// A busy city's requests and shifts shrink by about a tenth, for a twenty-fifth of the run's time.
const leastSaving = 5

// The constructors fail only on bad options.
var (
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(256<<10), zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true))
		return e
	})
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxValueBytes), zstd.WithDecodeAllCapLimit(true))
		return d
	})
)

// A packer turns entries into records.
type packer struct {
	scratch []byte
	values  []byte
}

// pack returns records that are valid until it is called again.
func (p *packer) pack(entries []entry) (records []record) {
	room := 0
	for _, e := range entries {
		size := e.size()
		room += size + (1+checksumBytes)*(len(e.blocks)+size/pieceBytes)
	}
	p.values = slices.Grow(p.values[:0], room)
	free := p.values
	for _, e := range entries {
		records = append(records, e.indexRecord())
		var c codec
		for i, b := range e.blocks {
			if i == 0 || b.Kind != e.blocks[i-1].Kind {
				c = codecFor(e.day, b.Kind)
			}
			for at := 0; at < len(b.Data); at += pieceBytes {
				piece := b.Data[at:min(at+pieceBytes, len(b.Data))]
				r := seal(pieceAddress(e.day, b.Kind, b.Part, at/pieceBytes), p.appendPiece(free, piece, c))
				records, free = append(records, r), r.value[len(r.value):]
				if saved := len(piece) - len(r.value); saved < len(piece)/leastSaving {
					c = stored
				}
			}
		}
	}
	return records
}

// appendPiece stores a piece as it is if told to, or if the codec cannot shrink it.
func (p *packer) appendPiece(b, piece []byte, c codec) []byte {
	switch c {
	case snappy:
		p.scratch = s2.EncodeSnappy(p.scratch, piece)
	case zstandard:
		p.scratch = zstdEncoder().EncodeAll(piece, p.scratch[:0])
	}
	if c == stored || len(p.scratch) >= len(piece) {
		return append(append(b, byte(stored)), piece...)
	}
	return append(append(b, byte(c)), p.scratch...)
}

// unpack fills piece, whose capacity must be its length, and never yields more.
func unpack(piece, packed []byte) (err error) {
	if len(packed) == 0 {
		return errMalformed
	}
	var out []byte
	switch c, rest := codec(packed[0]), packed[1:]; c {
	case stored:
		out = rest
	case zstandard:
		out, err = zstdDecoder().DecodeAll(rest, piece[:0])
	case snappy:
		if size, _ := s2.DecodedLen(rest); size == len(piece) {
			out, err = s2.Decode(piece, rest)
		}
	}
	if err != nil || len(out) != len(piece) {
		return errMalformed
	}
	copy(piece, out) // costs nothing where they are the same memory
	return nil
}
