package journal

import (
	"io"
	"sort"

	"go.etcd.io/bbolt"

	"ridesim/internal/reuse"
)

// A tree reads one commit of a bbolt file with plain reads, checking every
// offset. bbolt's own cursors trust the file: a wrong page number sends them
// outside the map, or round a cycle until the stack overflows, which no recover
// can catch. Its map also turns read-ahead off, and counts as resident memory.
type tree struct {
	file           io.ReaderAt
	pageSize, size int64
	root, commit   uint64
}

// at returns the tree that a transaction sees.
func (t tree) at(tx *bbolt.Tx) tree {
	t.size, t.root, t.commit = tx.Size(), uint64(tx.Cursor().Bucket().Root()), uint64(tx.ID())
	return t
}

// bbolt's file format, version 2:
//
//	page            id 8, type 2, count 2, further pages 4, then count elements
//	branch element  key offset 4, key size 4, child page 8
//	leaf element    flags 4, key offset 4, key size 4, value size 4; the value follows the key
//	bucket value    root page 8, sequence 8, then a leaf page if the root is 0
const (
	pageHeaderBytes   = 16
	elementBytes      = 16
	bucketHeaderBytes = 16

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10
	bucketFlag   = 0x01

	maxDepth    = 16
	maxKeyBytes = 256
)

// A span is a run of the file's bytes.
type span struct{ at, size int64 }

// A node is a page and those that it overflows into, or an inline bucket.
type node struct {
	span
	file        io.ReaderAt
	kind, count int
	start       []byte // its first bytes, which spare most reads
}

type element struct {
	key    string
	child  uint64 // in a branch
	value  span   // in a leaf
	bucket bool
}

func readAt(file io.ReaderAt, b []byte, at int64) error {
	_, err := file.ReadAt(b, at)
	if err == io.EOF {
		return errPage
	}
	return err
}

func (t tree) node(s span) (node, error) {
	if s.size < pageHeaderBytes {
		return node{}, errPage
	}
	n := node{span: s, file: t.file, start: make([]byte, min(s.size, 512))}
	err := readAt(t.file, n.start, s.at)
	n.kind, n.count = int(le.Uint16(n.start[8:])), int(le.Uint16(n.start[10:]))
	return n, err
}

func (t tree) page(id uint64) (node, error) {
	if t.pageSize < pageHeaderBytes || t.size < 0 || id >= uint64(t.size/t.pageSize) {
		return node{}, errPage
	}
	n, err := t.node(span{int64(id) * t.pageSize, t.pageSize})
	if err != nil {
		return node{}, err
	}
	further := int64(le.Uint32(n.start[12:]))
	if le.Uint64(n.start) != id || further >= (t.size-n.at)/t.pageSize {
		return node{}, errPage
	}
	n.size += further * t.pageSize
	return n, nil
}

// bucket returns the root of the bucket that a leaf's element holds.
func (t tree) bucket(leaf node, e element) (node, error) {
	if !e.bucket || e.value.size < bucketHeaderBytes {
		return node{}, errPage
	}
	header, err := leaf.bytes(e.value.at-leaf.at, bucketHeaderBytes)
	if err != nil {
		return node{}, err
	}
	if root := le.Uint64(header); root != 0 {
		return t.page(root)
	}
	return t.node(span{e.value.at + bucketHeaderBytes, e.value.size - bucketHeaderBytes})
}

func (n node) bytes(offset, size int64) ([]byte, error) {
	switch end := offset + size; {
	case end > n.size:
		return nil, errPage
	case end <= int64(len(n.start)):
		return n.start[offset:end], nil
	}
	b := make([]byte, size)
	return b, readAt(n.file, b, n.at+offset)
}

func (n node) element(i int) (e element, err error) {
	offset := pageHeaderBytes + int64(i)*elementBytes
	b, err := n.bytes(offset, elementBytes)
	if err != nil {
		return e, err
	}
	switch n.kind {
	case branchPage:
		e.child = le.Uint64(b[8:])
	case leafPage:
		e.bucket, e.value.size, b = le.Uint32(b)&bucketFlag != 0, int64(le.Uint32(b[12:])), b[4:]
	default:
		return e, errPage
	}
	keyOffset, keySize := offset+int64(le.Uint32(b)), int64(le.Uint32(b[4:]))
	if keySize > maxKeyBytes || keyOffset+keySize+e.value.size > n.size {
		return e, errPage
	}
	key, err := n.bytes(keyOffset, keySize)
	e.key, e.value.at = string(key), n.at+keyOffset+keySize
	return e, err
}

// find returns the element with a key, and its leaf.
func (t tree) find(n node, key string) (node, element, error) {
	for range maxDepth {
		var floor element // the last whose key is not greater
		var err error
		above := sort.Search(n.count, func(i int) bool {
			e, failed := n.element(i)
			if failed != nil {
				err = failed
			} else if e.key <= key {
				floor = e
			}
			return failed != nil || e.key > key
		})
		switch {
		case err != nil:
			return n, floor, err
		case above == 0 || n.kind == leafPage && floor.key != key:
			return n, floor, errMissing
		case n.kind == leafPage:
			return n, floor, nil
		}
		if n, err = t.page(floor.child); err != nil {
			return n, floor, err
		}
	}
	return n, element{}, errPage
}

// get reads a record's value, reusing the memory of the one given.
func (t tree) get(a address, value *[]byte) error {
	n, err := t.page(t.root)
	if err != nil {
		return err
	}
	n, e, err := t.find(n, a.bucket)
	if err != nil {
		return err
	}
	if n, err = t.bucket(n, e); err != nil {
		return err
	}
	if _, e, err = t.find(n, a.key); err != nil {
		return err
	}
	if e.value.size > maxValueBytes {
		return errMalformed
	}
	reuse.Resize(value, int(e.value.size))
	return readAt(t.file, *value, e.value.at)
}
