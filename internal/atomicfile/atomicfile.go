// Package atomicfile writes new files whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates path with what fill writes. It never overwrites: if the name is
// taken, before or after fill runs, the error matches fs.ErrExist. On any error
// nothing is left behind. An error from fill is returned as it is.
func Write(path string, fill func(io.Writer) error) error {
	if err := vacant(path); err != nil {
		return err
	}
	return write(path, fill, publish)
}

// Replace is Write for a file that the caller owns: it holds its old content or all of the new.
func Replace(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return write(path, fill, rename)
}

func write(path string, fill func(io.Writer) error, name func(draft, path string) error) error {
	draft, err := newDraft(path)
	if err != nil {
		return err
	}
	defer discard(draft)

	buffer := bufio.NewWriterSize(draft, 64<<10)
	if err := fill(buffer); err != nil {
		return err
	}
	for _, step := range []func() error{buffer.Flush, draft.Sync, draft.Close} {
		if err := step(); err != nil {
			return cannotWrite(path, err)
		}
	}
	return name(draft.Name(), path)
}

// Check returns the error that Write would start with, for use before long work.
func Check(path string) error {
	if err := vacant(path); err != nil {
		return err
	}
	draft, err := newDraft(path)
	if err == nil {
		discard(draft)
	}
	return err
}

// newDraft opens a hidden file beside path. It avoids os.CreateTemp, whose files
// only their owner can read.
func newDraft(path string) (*os.File, error) {
	if path == "" {
		return nil, errors.New("the file name is empty: name a file to write")
	}
	folder := filepath.Dir(path)
	draft, err := os.OpenFile(filepath.Join(folder, ".ridesim-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot write %s: the folder %s does not exist; create it or pick another", path, folder)
	}
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return draft, nil
}

func discard(draft *os.File) {
	_ = draft.Close()
	_ = os.Remove(draft.Name())
}

// publish gives the draft its name. A link, unlike a rename, fails if the name is
// taken; file systems without links, such as FAT, get a check and a rename.
func publish(draft, path string) error {
	if os.Link(draft, path) == nil {
		return nil
	}
	if err := vacant(path); err != nil {
		return err
	}
	return rename(draft, path)
}

func rename(draft, path string) error {
	if err := os.Rename(draft, path); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

func vacant(path string) error {
	switch _, err := os.Lstat(path); {
	case err == nil:
		return fmt.Errorf("%s: %w; pick another name or remove it", path, fs.ErrExist)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	default:
		return cannotWrite(path, err)
	}
}

// cannotWrite names path in place of the draft, which the user never asked for.
func cannotWrite(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
