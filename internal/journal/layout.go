package journal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sync"

	"ridesim/event"
)

// The records of a log, by bucket and key. Day 0 is the header.
//
//	"ridesim"  "format"           the format version
//	"ridesim"  "head"             committed days, and whether the run ended
//	day        0                  the index: the day's link, and the size of each block
//	day        kind, part, piece  up to pieceBytes of a block
const (
	Format     = 1
	pieceBytes = 256 << 10

	// These bound a day, and the header.
	maxBlocks = 1 << 16
	maxBytes  = math.MaxInt32
)

var (
	be = binary.BigEndian    // for keys, so that they sort
	le = binary.LittleEndian // for all else

	versionAddress = address{"ridesim", "format"}
	headAddress    = address{"ridesim", "head"}

	errForeign = errors.New("it is not a ridesim log, or its start is damaged")
)

func dayBucket(day int) string { return string(be.AppendUint32(nil, uint32(day))) }

func indexAddress(day int) address { return address{dayBucket(day), "\x00"} }

func pieceAddress(day int, kind event.Kind, part, piece int) address {
	key := be.AppendUint16(be.AppendUint32([]byte{byte(kind)}, uint32(part)), uint16(piece))
	return address{dayBucket(day), string(key)}
}

func dayName(day int) string {
	if day == 0 {
		return "the header"
	}
	return fmt.Sprintf("day %d", day)
}

func versionRecord(version uint32) record {
	return seal(versionAddress, le.AppendUint32(nil, version))
}

// A head says how far a log goes. Once complete, it is the end record.
type head struct {
	days     int
	complete bool
}

func (h head) record() record {
	data := append(le.AppendUint32(nil, uint32(h.days)), 0)
	if h.complete {
		data[4] = 1
	}
	return seal(headAddress, data)
}

// readHead checks the format version first.
func readHead(s *store) (head, error) {
	data, err := s.get(versionAddress, nil)
	switch {
	case err == errMissing:
		return head{}, errForeign
	case err != nil:
		return head{}, within("the format version", err)
	case len(data) != 4 || le.Uint32(data) == 0:
		return head{}, within("the format version", errMalformed)
	case le.Uint32(data) > Format:
		return head{}, fmt.Errorf("it has format version %d, and this ridesim reads up to %d; install a newer ridesim",
			le.Uint32(data), Format)
	}
	data, err = s.get(headAddress, nil)
	if err == nil && (len(data) != 5 || data[4] > 1) {
		err = errMalformed
	}
	if err != nil {
		return head{}, within("the count of days", err)
	}
	h := head{days: int(le.Uint32(data)), complete: data[4] == 1}
	_, err = readIndex(s, h.days) // callers size things by the count, so it must be real
	return h, err
}

// An index lists a day's blocks.
type index struct {
	link   event.Digest
	blocks []extent
}

// An extent names a block and gives its size before compression.
type extent struct {
	kind       event.Kind
	part, size int
}

const extentBytes = 9

func (ix index) record(day int) record {
	data := ix.link[:]
	for _, b := range ix.blocks {
		data = le.AppendUint32(le.AppendUint32(append(data, byte(b.kind)), uint32(b.part)), uint32(b.size))
	}
	return seal(indexAddress(day), data)
}

func readIndex(s *store, day int) (index, error) {
	data, err := s.get(indexAddress(day), nil)
	if err != nil {
		return index{}, within(dayName(day), err)
	}
	var ix index
	total := 0
	linked := copy(ix.link[:], data) == len(ix.link)
	for data = data[min(len(data), len(ix.link)):]; len(data) >= extentBytes; data = data[extentBytes:] {
		b := extent{event.Kind(data[0]), int(le.Uint32(data[1:])), int(le.Uint32(data[5:]))}
		ix.blocks, total = append(ix.blocks, b), total+b.size
	}
	if !linked || len(data) > 0 || len(ix.blocks) > maxBlocks || total > maxBytes {
		return index{}, within(dayName(day), errMalformed)
	}
	return ix, nil
}

// buffers hold one compressed piece at a time, on its way in or out.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func readBlock(s *store, day int, b extent) (event.Block, error) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	data := make([]byte, b.size)
	for at := 0; at < len(data); at += pieceBytes {
		end := min(at+pieceBytes, len(data))
		packed, err := s.get(pieceAddress(day, b.kind, b.part, at/pieceBytes), buffer)
		if err == nil {
			err = unpack(data[at:end:end], packed)
		}
		if err != nil {
			return event.Block{}, within(dayName(day), err)
		}
	}
	return event.Block{Kind: b.kind, Part: b.part, Data: data}, nil
}
