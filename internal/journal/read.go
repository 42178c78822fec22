package journal

import (
	"fmt"
	"slices"

	"ridesim/event"
)

// Link returns the chain after a day, as stored. It is zeros for day 0.
func (l *Log) Link(day int) (event.Digest, error) {
	if day == 0 {
		return event.Digest{}, nil
	}
	ix, err := l.index(day)
	return ix.link, err
}

// Read calls visit, in order, for each block of a day that want accepts, or for
// all if want is nil. Each block's checksum is verified first, and its data is
// the caller's to keep. After reading all of a day's blocks, Read verifies its
// link of the chain too. An error from visit is returned as it is.
func (l *Log) Read(day int, want func(kind event.Kind, part int) bool, visit func(event.Block) error) error {
	ix, err := l.index(day)
	if err != nil {
		return err
	}
	all := len(ix.blocks)
	if want != nil {
		ix.blocks = slices.DeleteFunc(ix.blocks, func(b extent) bool { return !want(b.kind, b.part) })
	}
	whole := len(ix.blocks) == all
	var link event.Digest
	if whole {
		if link, err = l.Link(day - 1); err != nil {
			return err
		}
	}
	for _, b := range ix.blocks {
		block, err := readBlock(l.store, day, b)
		if err != nil {
			return explain(l.path, err)
		}
		if whole {
			link = link.Extend(day, block)
		}
		if err := visit(block); err != nil {
			return err
		}
	}
	if whole && link != ix.link {
		return explain(l.path, damaged("day %d breaks the hash chain", day))
	}
	return nil
}

func (l *Log) index(day int) (index, error) {
	if days := l.Days(); day < 1 || day > days {
		return index{}, explain(l.path, fmt.Errorf("it has no day %d: its last is day %d", day, days))
	}
	ix, err := readIndex(l.store, day)
	return ix, explain(l.path, err)
}
