package journal

import (
	"slices"
	"sync"

	"github.com/klauspost/compress/huff0"
	"github.com/klauspost/compress/zstd"
)

// A codec is the first byte of a piece, and says how the rest is compressed.
type codec byte

const (
	stored codec = iota
	// huffman suits events: varints have skewed bytes, but few repeats to search for.
	huffman
	zstandard
)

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
	huffman huff0.Scratch
	zstd    []byte
	values  []byte
}

// pack returns records that are valid until it is called again.
func (p *packer) pack(entries []entry, c codec) (records []record) {
	room := 0
	for _, e := range entries {
		size := e.size()
		room += size + (1+checksumBytes)*(len(e.blocks)+size/pieceBytes)
	}
	p.values = slices.Grow(p.values[:0], room)
	free := p.values
	for _, e := range entries {
		records = append(records, e.indexRecord())
		for _, b := range e.blocks {
			for at := 0; at < len(b.Data); at += pieceBytes {
				piece := b.Data[at:min(at+pieceBytes, len(b.Data))]
				r := seal(pieceAddress(e.day, b.Kind, b.Part, at/pieceBytes), p.appendPiece(free, piece, c))
				records, free = append(records, r), r.value[len(r.value):]
			}
		}
	}
	return records
}

// appendPiece stores a piece as it is if the codec cannot shrink it.
func (p *packer) appendPiece(b, piece []byte, c codec) []byte {
	var packed []byte
	var err error
	if c == huffman {
		p.huffman.Reuse = huff0.ReusePolicyNone
		packed, _, err = huff0.Compress4X(piece, &p.huffman)
	} else {
		p.zstd = zstdEncoder().EncodeAll(piece, p.zstd[:0])
		packed = p.zstd
	}
	if err != nil || len(packed) >= len(piece) {
		c, packed = stored, piece
	}
	return append(append(b, byte(c)), packed...)
}

// An unpacker is the working memory of one read.
type unpacker struct {
	huffman huff0.Scratch
	buffer  []byte
}

var unpackers = sync.Pool{New: func() any { return new(unpacker) }}

// unpack fills piece, whose capacity must be its length, and never yields more.
func (u *unpacker) unpack(piece, packed []byte) (err error) {
	if len(packed) == 0 {
		return errMalformed
	}
	var out []byte
	switch c, rest := codec(packed[0]), packed[1:]; c {
	case stored:
		out = rest
	case huffman:
		if _, rest, err = huff0.ReadTable(rest, &u.huffman); err == nil {
			out, err = u.huffman.Decoder().Decompress4X(piece[:0], rest)
		}
	case zstandard:
		out, err = zstdDecoder().DecodeAll(rest, piece[:0])
	}
	if err != nil || len(out) != len(piece) {
		return errMalformed
	}
	copy(piece, out) // costs nothing where they are the same memory
	return nil
}
