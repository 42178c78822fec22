package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"ridesim/event"
)

// noise returns bytes that are skewed, as varints are.
func noise(seed, size int) []byte {
	r := rand.New(rand.NewPCG(uint64(seed), 1))
	data := make([]byte, size)
	for i := range data {
		n := r.Uint32()
		data[i] = byte(n) >> (n >> 8 & 3)
	}
	return data
}

var testHeader = event.Header{
	Model: 3, Scenario: []byte(strings.Repeat("days = 5\n", 20)), City: []byte("name = 'Here'"), Map: noise(1, 700), Plan: []byte{1},
}

// A sample is a made-up run whose blocks have about so many bytes.
type sample int

func (s sample) day(day int) []event.Block {
	blocks := []event.Block{{Kind: event.HeatBlock, Data: noise(day, int(s)/2)}}
	for part := range 5 {
		blocks = append(blocks, event.Block{Kind: event.ShiftBlock, Part: part, Data: noise(100*day+part, int(s)+part)})
	}
	return append(blocks, event.Block{Kind: event.TablesBlock, Data: noise(-day, 32)})
}

// extend appends the log's next days up to last. With flush, each is a commit.
func (s sample) extend(l *Log, last int, flush bool) error {
	link, err := l.Link(l.Days())
	for day := l.Days() + 1; day <= last && err == nil; day++ {
		blocks := s.day(day)
		link = link.Extend(day, blocks)
		if err = l.Append(day, blocks, link); err == nil && flush {
			err = l.Flush()
		}
	}
	return err
}

// write makes a log and returns its path.
func (s sample) write(t testing.TB, days int, finish bool) string {
	t.Helper()
	l := newLog(t)
	must(t, s.extend(l, days, true))
	if finish {
		must(t, l.Finish())
	}
	must(t, l.Close())
	return l.path
}

var errWrongData = errors.New("the log gave wrong data")

// compare reads the whole log.
func (s sample) compare(l *Log) error {
	if !reflect.DeepEqual(l.Header(), testHeader) {
		return errWrongData
	}
	var link event.Digest
	for day := 1; day <= l.Days(); day++ {
		want := s.day(day)
		link = link.Extend(day, want)
		err := l.Read(day, nil, func(b event.Block) error {
			if len(want) == 0 || !reflect.DeepEqual(b, want[0]) {
				return errWrongData
			}
			want = want[1:]
			return nil
		})
		if err != nil {
			return err
		}
		if got, err := l.Link(day); err != nil || got != link || len(want) > 0 {
			return errWrongData
		}
	}
	return nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLog(t testing.TB) *Log {
	t.Helper()
	l, err := Create(filepath.Join(t.TempDir(), "run.db"), testHeader)
	must(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func opened(t testing.TB, open func(string) (*Log, error), path string) *Log {
	t.Helper()
	l, err := open(path)
	must(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

// wantError demands one line that names the file and the cause.
func wantError(t testing.TB, err error, path, cause string) {
	t.Helper()
	text := fmt.Sprint(err)
	if err == nil || strings.Count(text, path) != 1 || !strings.Contains(strings.Replace(text, path, "", 1), cause) || strings.Contains(text, "\n") {
		t.Fatalf("got %q, want one line with %q and %q", text, path, cause)
	}
}

func TestWriteResumeRead(t *testing.T) {
	for _, s := range []sample{0, 20, 5000, pieceBytes - 2, 2*pieceBytes + 1} {
		path := s.write(t, 2, false)
		l := opened(t, Resume, path)
		if l.Days() != 2 || l.Complete() {
			t.Fatalf("%d days, complete %v", l.Days(), l.Complete())
		}
		must(t, s.extend(l, 4, false))
		must(t, l.Finish())
		must(t, l.Close())

		l = opened(t, Open, path)
		must(t, s.compare(l))
		if l.Days() != 4 || !l.Complete() {
			t.Fatalf("%d days, complete %v", l.Days(), l.Complete())
		}
	}
}

func TestReadWhileAppending(t *testing.T) {
	const s, days = sample(300), 300 // enough days for a tree of two levels
	l := newLog(t)
	var readers sync.WaitGroup
	for range 2 {
		readers.Go(func() {
			for !l.Complete() && !t.Failed() {
				if err := s.compare(l); err != nil {
					t.Error(err)
				}
			}
		})
	}
	if err := errors.Join(s.extend(l, 20, true), s.extend(l, days, false), l.Finish()); err != nil {
		t.Error(err)
	}
	readers.Wait()
	must(t, l.Close())
	l = opened(t, Resume, l.path)
	must(t, s.compare(l))
	if l.Days() != days {
		t.Fatalf("%d days", l.Days())
	}
}

func TestCreateNeverOverwrites(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "run.db")
	var racers sync.WaitGroup
	errs := make([]error, 8)
	for i := range errs {
		racers.Go(func() {
			var l *Log
			if l, errs[i] = Create(path, event.Header{Model: i}); errs[i] == nil {
				errs[i] = l.Close()
			}
		})
	}
	racers.Wait()
	winner := opened(t, Open, path).Header().Model
	for i, err := range errs {
		if i == winner && err != nil || i != winner && !errors.Is(err, fs.ErrExist) {
			t.Errorf("creator %d got %v, and %d won", i, err, winner)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("left %v", files)
	}
}
