package journal

import "slices"

// audit checks that bbolt can safely write to the file: that keys are in order,
// and that every page is used exactly once or is free. With a wrong list of
// free pages, the next commit would overwrite committed days. bbolt's Tx.Check
// would do this in a goroutine of its own, where a fault ends the program.
func (t tree) audit() error {
	a := auditor{t, make([]bool, t.size/t.pageSize)}
	return within("its pages", a.run())
}

type auditor struct {
	tree
	claimed []bool // by page
}

func (a auditor) run() error {
	if err := a.claim(span{0, 2 * a.pageSize}); err != nil { // the meta pages
		return err
	}
	if err := a.freelist(); err != nil {
		return err
	}
	root, err := a.page(a.root)
	if err != nil {
		return err
	}
	if _, _, err := a.walk(root, 0); err != nil {
		return err
	}
	if slices.Contains(a.claimed, false) {
		return errPage
	}
	return nil
}

func (a auditor) claim(s span) error {
	for id := s.at / a.pageSize; id < (s.at+s.size)/a.pageSize; id++ {
		if a.claimed[id] {
			return errPage
		}
		a.claimed[id] = true
	}
	return nil
}

// walk claims the pages of a subtree, and returns its least and greatest keys.
func (a auditor) walk(n node, depth int) (first, last string, err error) {
	inline := n.size < a.pageSize
	if depth > maxDepth || n.count == 0 || inline && n.kind != leafPage {
		return "", "", errPage
	}
	if !inline {
		if err := a.claim(n.span); err != nil {
			return "", "", err
		}
	}
	for i := range n.count {
		e, err := n.element(i)
		if err != nil {
			return "", "", err
		}
		if e.key <= last {
			return "", "", errPage
		}
		if i == 0 {
			first = e.key
		}
		if last, err = a.follow(n, e, depth); err != nil {
			return "", "", err
		}
	}
	return first, last, nil
}

// follow walks what an element points to, and returns the greatest key that it covers.
func (a auditor) follow(n node, e element, depth int) (last string, err error) {
	if n.kind == branchPage {
		child, err := a.page(e.child)
		if err != nil {
			return "", err
		}
		first, last, err := a.walk(child, depth+1)
		if err == nil && first != e.key {
			err = errPage
		}
		return last, err
	}
	if e.bucket {
		if n, err = a.bucket(n, e); err == nil {
			_, _, err = a.walk(n, depth+1)
		}
	}
	return e.key, err
}

// freelist claims the list of free pages, and the pages on it.
func (a auditor) freelist() error {
	list, err := a.freelistNode()
	if err != nil {
		return err
	}
	if err := a.claim(list.span); err != nil {
		return err
	}
	ids, err := list.bytes(pageHeaderBytes, list.size-pageHeaderBytes)
	if err != nil {
		return err
	}
	count := uint64(list.count)
	if count == 0xffff { // the real count comes first
		count, ids = le.Uint64(ids), ids[8:]
	}
	if list.kind != freelistPage || count > uint64(len(ids)/8) {
		return errPage
	}
	for i := range count {
		id := le.Uint64(ids[8*i:])
		if id >= uint64(len(a.claimed)) || a.claimed[id] {
			return errPage
		}
		a.claimed[id] = true
	}
	return nil
}

// freelistNode finds the list through the meta page of this commit.
func (a auditor) freelistNode() (node, error) {
	const freelistOffset, commitOffset = 48, 64
	meta := make([]byte, commitOffset+8)
	for _, id := range [...]uint64{a.commit % 2, 1 - a.commit%2} {
		if err := readAt(a.file, meta, int64(id)*a.pageSize); err != nil {
			return node{}, err
		}
		if le.Uint64(meta[commitOffset:]) == a.commit {
			return a.page(le.Uint64(meta[freelistOffset:]))
		}
	}
	return node{}, errPage
}
