// Package atomicfile writes new files whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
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
func Write(path string, fill func(io.Writer) error) error { return write(path, fill, Build) }

// Replace is Write for a file that the caller owns: it holds its old content or all of the new.
func Replace(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return write(path, fill, func(path string, create func(string) error) error {
		return withDraft(path, create, os.Rename)
	})
}

// Check returns the error that Write would start with, for use before long work.
func Check(path string) error {
	err := vacant(path)
	if err == nil {
		err = withDraft(path, touch, func(_, _ string) error { return nil })
	}
	return Explain(path, err)
}

// Build is Write for a file that something else creates, syncs and closes, at the
// path that it is given. The errors are bare causes, which [Explain] words.
func Build(path string, create func(draft string) error) error {
	if err := vacant(path); err != nil {
		return err
	}
	return withDraft(path, create, func(draft, path string) error { return publish(draft, path, os.Link) })
}

func write(path string, fill func(io.Writer) error, build func(string, func(string) error) error) error {
	var unfilled error
	err := build(path, func(draft string) error {
		file, err := open(draft)
		if err != nil {
			return err
		}
		defer file.Close()
		buffer := bufio.NewWriterSize(file, 64<<10)
		if unfilled = fill(buffer); unfilled != nil {
			return unfilled
		}
		return cmp.Or(buffer.Flush(), file.Sync(), file.Close())
	})
	return cmp.Or(unfilled, Explain(path, err))
}

// withDraft has a hidden file created beside path, and then named.
func withDraft(path string, create func(draft string) error, name func(draft, path string) error) error {
	if path == "" {
		return errNoName
	}
	draft := filepath.Join(filepath.Dir(path), ".ridesim-"+rand.Text()+".tmp")
	defer func() { _ = os.Remove(draft) }()
	if err := create(draft); err != nil {
		return err
	}
	return name(draft, path)
}

var errNoName = errors.New("the file name is empty: name a file to write")

// open avoids os.CreateTemp, whose files only their owner can read.
func open(draft string) (*os.File, error) {
	return os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func touch(draft string) error {
	file, err := open(draft)
	if err != nil {
		return err
	}
	return file.Close()
}

// publish gives the draft its name. A link, unlike a rename, fails if the name is
// taken; file systems without links, such as FAT, get a check and a rename.
func publish(draft, path string, link func(from, to string) error) error {
	if link(draft, path) == nil {
		return nil
	}
	if err := vacant(path); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func vacant(path string) error {
	switch _, err := os.Lstat(path); {
	case err == nil:
		return fs.ErrExist
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return nil
}

// Explain names path in place of the draft, which the user never asked for.
func Explain(path string, err error) error {
	switch {
	case err == nil || err == errNoName:
		return err
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s: %w; pick another name or remove it", path, fs.ErrExist)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s: the folder %s does not exist; create it or pick another", path, filepath.Dir(path))
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
