package journal

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"ridesim/event"
	"ridesim/internal/atomicfile"
)

// Create makes a new log. It never overwrites: the error is then [os.ErrExist].
// The log is built under another name, so a crash leaves at path either nothing
// or a log with its header.
func Create(path string, h event.Header) (*Log, error) {
	if err := create(path, h); err != nil {
		return nil, atomicfile.Explain(path, err)
	}
	s, err := openStore(path, true)
	if err != nil {
		return nil, explain(path, err)
	}
	l := &Log{path: path, store: s, header: h}
	l.changed.L = &l.mu
	return l, nil
}

func create(path string, h event.Header) error {
	opening, err := pack(0, event.Digest{}, slices.Values(headerBlocks(h)))
	if err != nil {
		return err
	}
	err = atomicfile.Build(path, func(draft string) error {
		return createStore(draft, append(opening.records(), versionRecord(Format), head{}.record()))
	})
	if err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

// syncDir makes a directory's names durable, where the system has a way to.
func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}
