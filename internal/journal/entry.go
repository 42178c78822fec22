package journal

import (
	"fmt"
	"iter"
	"sync"

	"ridesim/event"
	"ridesim/internal/reuse"
)

// An entry is a day, or the header, on its way into the log.
type entry struct {
	day int
	index
	pieces []record
	bytes  int   // of its blocks
	codec  codec // for the next piece
}

// entries keeps those that are durable, since a day's pieces are about the sizes of the last's.
var entries = sync.Pool{New: func() any { return new(entry) }}

// Once a piece shrinks by less than one part in leastSaving, the day's later ones of its kind are stored.
// A busy city's requests and shifts shrink by about a tenth, for a twenty-fifth of the run's time.
const leastSaving = 5

// pack chains, compresses and seals each block while it is in the cache. The header is no part of the chain.
func pack(day int, link event.Digest, blocks iter.Seq[event.Block]) (*entry, error) {
	e := entries.Get().(*entry)
	*e = entry{day: day, index: index{link, e.blocks[:0]}, pieces: e.pieces[:0]}
	for b := range blocks {
		if e.bytes += len(b.Data); len(e.blocks) == maxBlocks || e.bytes > maxBytes {
			return nil, fmt.Errorf("%s is past the limits of %d bytes and %d blocks; use fewer drivers or requests", dayName(day), maxBytes, maxBlocks)
		}
		if day > 0 {
			e.link = e.link.Extend(day, b)
		}
		e.add(b)
	}
	return e, nil
}

func (e *entry) add(b event.Block) {
	if len(e.blocks) == 0 || b.Kind != e.blocks[len(e.blocks)-1].kind {
		e.codec = codecFor(e.day, b.Kind)
	}
	e.blocks = append(e.blocks, extent{b.Kind, b.Part, len(b.Data)})
	for at := 0; at < len(b.Data); at += pieceBytes {
		r, piece := reuse.Extend(&e.pieces), b.Data[at:min(at+pieceBytes, len(b.Data))]
		*r = seal(pieceAddress(e.day, b.Kind, b.Part, at/pieceBytes), appendPiece(r.value[:0], piece, e.codec))
		if saved := len(piece) - len(r.value); saved < len(piece)/leastSaving {
			e.codec = stored
		}
	}
}

// records returns the index and the pieces.
func (e *entry) records() []record { return append([]record{e.record(e.day)}, e.pieces...) }
