package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	pageBytes   = 4096
	lockTimeout = 500 * time.Millisecond
)

// A store is a bbolt file of records.
type store struct {
	db   *bbolt.DB
	file *os.File // db's own
	// opened is the tree as it was found. It holds for good if db is read-only.
	opened tree
}

// createStore makes a file that holds the records, and closes it.
func createStore(path string, records []record) error {
	s := new(store)
	if err := s.open(path, os.O_RDWR|os.O_CREATE|os.O_EXCL); err != nil {
		return err
	}
	for some := range slices.Chunk(records, maxQueueBytes/pieceBytes) { // bbolt copies a whole commit in memory
		if err := s.commit(some); err != nil {
			_ = s.Close()
			return err
		}
	}
	return s.Close()
}

func openStore(path string, writable bool) (*store, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a directory; name the log file itself")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file; save the log to disk first")
	case info.Size() == 0:
		return nil, errors.New("it is empty; " + remedy)
	case info.Size() < 4*pageBytes:
		return nil, fmt.Errorf("it is not a ridesim log, or it is cut short: it has only %d bytes", info.Size())
	}
	s, flag := new(store), os.O_RDONLY
	if writable {
		flag = os.O_RDWR
	}
	err = s.open(path, flag)
	_, fromSystem := errors.AsType[syscall.Errno](err)
	switch {
	case errors.Is(err, bolterrors.ErrTimeout) && writable:
		return nil, errors.New("another ridesim has it open; stop that one first")
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, errors.New("a run is writing it; wait for the run to end, or stop it")
	case fromSystem:
		return nil, err
	case err != nil:
		return nil, errForeign
	}
	if err := s.checkLength(s.opened.size); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func (s *store) open(path string, flag int) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil { // bbolt trusts the page size that a file states
			_ = s.file.Close()
			err = errForeign
		}
	}()
	options := bbolt.Options{
		ReadOnly: flag == os.O_RDONLY,
		Timeout:  lockTimeout,
		PageSize: pageBytes,
		OpenFile: func(name string, _ int, mode fs.FileMode) (file *os.File, err error) {
			s.file, err = os.OpenFile(name, flag, mode)
			return s.file, err
		},
	}
	if !options.ReadOnly && runtime.GOOS != "windows" {
		// Each time the map grows, bbolt copies the commit in hand. Address
		// space is free, except on Windows, where the file is as large as its map.
		options.InitialMmapSize = 1 << 30
	}
	if s.db, err = bbolt.Open(path, 0o666, &options); err != nil {
		return err
	}
	s.db.AllocSize = 0 // grow by what is needed, not by 16 MiB
	s.opened = tree{file: s.file, pageSize: int64(s.db.Info().PageSize)}
	return s.db.View(func(tx *bbolt.Tx) error {
		s.opened = s.opened.at(tx)
		return nil
	})
}

var errCutShort = errors.New("it is cut short")

// checkLength must pass before bbolt touches its map, which faults past the file's end.
func (s *store) checkLength(want int64) error {
	info, err := s.file.Stat()
	if err == nil && info.Size() < want {
		return fmt.Errorf("%w, at %d bytes; %s", errCutShort, info.Size(), remedy)
	}
	return err
}

// view calls read with a tree that no commit changes meanwhile.
func (s *store) view(read func(tree) error) error {
	if s.db.IsReadOnly() {
		return read(s.opened)
	}
	if err := s.checkLength(s.opened.size); err != nil {
		return err
	}
	err := s.db.View(func(tx *bbolt.Tx) error { return read(s.opened.at(tx)) })
	if errors.Is(err, bolterrors.ErrDatabaseNotOpen) {
		return fs.ErrClosed
	}
	return err
}

// get returns a record's verified contents. It reuses buffer, unless that is nil.
func (s *store) get(a address, buffer *[]byte) ([]byte, error) {
	if buffer == nil {
		buffer = new([]byte)
	}
	if err := s.view(func(t tree) error { return t.get(a, buffer) }); err != nil {
		return nil, err
	}
	return record{a, *buffer}.contents()
}

// commit makes all of the records durable, or none.
func (s *store) commit(records []record) error {
	if err := s.view(func(t tree) error { return s.checkLength(t.size) }); err != nil {
		return err
	}
	err := s.db.Update(func(tx *bbolt.Tx) error {
		for _, r := range records {
			bucket, err := tx.CreateBucketIfNotExists([]byte(r.bucket))
			if err != nil {
				return err
			}
			bucket.FillPercent = 1
			if err := bucket.Put([]byte(r.key), r.value); err != nil {
				return err
			}
		}
		return nil
	})
	if err = withoutPath(err); err != nil {
		// A failure to grow the file comes as text, with the file's name in it.
		if _, cause, ok := strings.Cut(err.Error(), s.file.Name()+": "); ok {
			return errors.New(cause)
		}
	}
	return err
}

func (s *store) Close() error {
	var used int64
	if runtime.GOOS == "windows" && !s.db.IsReadOnly() && s.view(func(t tree) error { used = t.size; return nil }) == nil {
		// There bbolt pads the file to the size of its map. Trimming fails,
		// harmlessly, if another process has mapped it since.
		defer func() { _ = os.Truncate(s.file.Name(), used) }()
	}
	return s.db.Close()
}
