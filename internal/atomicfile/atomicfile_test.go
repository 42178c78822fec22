package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

// wantFolder checks that the folder holds one file for each of contents, and no more.
func wantFolder(t *testing.T, folder string, contents ...string) {
	t.Helper()
	files, err := os.ReadDir(folder)
	if err != nil || len(files) != len(contents) {
		t.Fatalf("folder holds %v (%v), want %d files", files, err, len(contents))
	}
	for i, file := range files {
		if got, _ := os.ReadFile(filepath.Join(folder, file.Name())); string(got) != contents[i] {
			t.Errorf("%s holds %q, want %q", file.Name(), got, contents[i])
		}
	}
}

func TestWriteMakesAnOrdinaryFile(t *testing.T) {
	folder := t.TempDir()
	a, b := filepath.Join(folder, "a"), filepath.Join(folder, "b")
	if err := errors.Join(Check(a), Write(a, text("one")), os.WriteFile(b, []byte("two"), 0o666)); err != nil {
		t.Fatal(err)
	}
	wantFolder(t, folder, "one", "two")
	got, _ := os.Stat(a)
	want, _ := os.Stat(b)
	if got.Mode() != want.Mode() {
		t.Errorf("mode %v, want %v", got.Mode(), want.Mode())
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out")
	overtaken := Write(path, func(io.Writer) error { return Write(path, text("first")) })
	upFront := Write(path, func(io.Writer) error { return errors.New("fill ran") })
	for _, err := range []error{overtaken, upFront, Check(path)} {
		if !errors.Is(err, fs.ErrExist) || !strings.Contains(err.Error(), "pick another name") {
			t.Errorf("got %v, want a refusal", err)
		}
	}
	wantFolder(t, folder, "first")
}

func TestFailedFillLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	err := Write(filepath.Join(folder, "out"), func(w io.Writer) error {
		return errors.Join(text(strings.Repeat("x", 1<<17))(w), io.ErrUnexpectedEOF)
	})
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v, want fill's error", err)
	}
	wantFolder(t, folder)
}

func TestMissingFolderIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "nowhere", "out")
	for _, err := range []error{Check(path), Write(path, text(""))} {
		if err == nil || !strings.Contains(err.Error(), "nowhere does not exist") {
			t.Errorf("got %v", err)
		}
	}
}

func TestPublishWithoutHardLinks(t *testing.T) {
	noLinks := func(string, string) error { return errors.ErrUnsupported }
	dir := t.TempDir()
	draft, path := filepath.Join(dir, "draft"), filepath.Join(dir, "run.db")
	if err := os.WriteFile(draft, []byte("first"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := publish(draft, path, noLinks); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(draft, []byte("second"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := publish(draft, path, noLinks)
	if got, _ := os.ReadFile(path); !errors.Is(err, fs.ErrExist) || string(got) != "first" {
		t.Fatalf("got %v, and the file says %q", err, got)
	}
}
