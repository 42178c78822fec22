// Package journal keeps a run's log: one bbolt file that holds a header and
// whole days of blocks, each checksummed, and chained by hash.
// docs/log-format.md gives the bytes.
//
// Every error is one line that names the file.
package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"ridesim/event"
)

// A Log is safe for concurrent use. Readers see committed days only.
type Log struct {
	path   string
	store  *store
	header event.Header

	mu      sync.Mutex
	changed sync.Cond // signals any change to the fields below
	head    head      // what is durable
	queue   queue
	// refusal says why nothing more can be appended: errReadOnly, errFinished or fs.ErrClosed.
	refusal error
}

var (
	errReadOnly = errors.New("it is open for reading only")
	errFinished = errors.New("its run is already complete")
)

// Open opens a log for reading, and checks its format version and header.
func Open(path string) (*Log, error) {
	l, err := load(path, false)
	return l, explain(path, err)
}

// Resume opens a log to append to it. A log that fails its checks is left untouched.
func Resume(path string) (*Log, error) {
	if err := checkWritable(path); err != nil {
		return nil, explain(path, err)
	}
	l, err := load(path, true)
	return l, explain(path, err)
}

// checkWritable checks what bbolt takes on trust when it opens a file to write.
func checkWritable(path string) error {
	s, err := openStore(path, false)
	if err != nil {
		return err
	}
	defer s.Close()
	if _, err := readHead(s); err != nil {
		return err
	}
	return s.view(tree.audit)
}

func load(path string, writable bool) (*Log, error) {
	s, err := openStore(path, writable)
	if err != nil {
		return nil, err
	}
	l := &Log{path: path, store: s}
	l.changed.L = &l.mu
	if l.head, err = readHead(s); err == nil {
		l.header, err = readHeader(s)
	}
	if err != nil {
		_ = s.Close()
		return nil, err
	}
	if !writable {
		l.refusal = errReadOnly
	} else if l.head.complete {
		l.refusal = errFinished
	}
	l.queue.last = l.head.days
	return l, nil
}

// Header returns the header. Callers share its memory, and must not change it.
func (l *Log) Header() event.Header { return l.header }

// Days counts the committed days.
func (l *Log) Days() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.head.days
}

// Complete reports whether the log has its end record.
func (l *Log) Complete() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.head.complete
}

// Size returns the file's length in bytes, or 0 if it is gone.
func (l *Log) Size() int64 {
	info, err := os.Stat(l.path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// Close waits until all appended days are durable, and releases the file.
// Closing again does no harm.
func (l *Log) Close() error {
	l.mu.Lock()
	l.refusal = fs.ErrClosed
	l.mu.Unlock()
	flushed, closed := l.Flush(), l.store.Close()
	if flushed != nil {
		return flushed
	}
	return explain(l.path, closed)
}

// explain puts the log's name before a cause.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("log %s: %w", path, withoutPath(err))
}

// withoutPath drops the system call and file name from an error of package os.
func withoutPath(err error) error {
	switch err.(type) {
	case *fs.PathError, *os.LinkError:
		return errors.Unwrap(err)
	}
	return err
}

const remedy = "use another copy, or run the scenario again"

// damaged reports bytes that no writer would have left.
func damaged(format string, args ...any) error {
	return fmt.Errorf("it is damaged (%s); %s", fmt.Sprintf(format, args...), remedy)
}
