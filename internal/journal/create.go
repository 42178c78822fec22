package journal

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"ridesim/event"
)

// Create makes a new log. It never overwrites: the error is then [fs.ErrExist].
// The log is built under another name, so a crash leaves at path either nothing
// or a log with its header.
func Create(path string, h event.Header) (*Log, error) {
	if err := create(path, h); err != nil {
		return nil, fmt.Errorf("cannot create log %s: %w", path, withoutPath(err))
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
	if err := checkVacant(path); err != nil {
		return err
	}
	opening := entry{blocks: headerBlocks(h)}
	if err := opening.checkLimits(); err != nil {
		return err
	}
	dir := filepath.Dir(path)
	draft := filepath.Join(dir, ".ridesim-"+rand.Text()+".tmp")
	defer func() { _ = os.Remove(draft) }()
	records := new(packer).pack([]entry{opening})
	if err := createStore(draft, append(records, versionRecord(Format), head{}.record())); err != nil {
		return err
	}
	if err := publish(draft, path, os.Link); err != nil {
		return err
	}
	return syncDir(dir)
}

func checkVacant(path string) error {
	_, err := os.Lstat(path)
	switch {
	case err == nil:
		return fs.ErrExist
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return err
}

// publish gives a file its name, unless that is taken. A hard link does so in
// one step. File systems that have none, such as exFAT, need two.
func publish(draft, path string, link func(old, new string) error) error {
	if link(draft, path) == nil {
		return os.Remove(draft)
	}
	if err := checkVacant(path); err != nil {
		return err
	}
	return os.Rename(draft, path)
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
