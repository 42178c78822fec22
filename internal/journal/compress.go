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

// appendPiece stores a piece as it is if told to, or if the codec cannot shrink it.
func appendPiece(b, piece []byte, c codec) []byte {
	scratch := buffers.Get().(*[]byte)
	defer buffers.Put(scratch)
	switch c {
	case snappy:
		*scratch = s2.EncodeSnappy(*scratch, piece)
	case zstandard:
		*scratch = zstdEncoder().EncodeAll(piece, (*scratch)[:0])
	}
	if c != stored && len(*scratch) < len(piece) {
		piece = *scratch
	} else {
		c = stored
	}
	return append(append(slices.Grow(b, 1+len(piece)+checksumBytes), byte(c)), piece...)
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
