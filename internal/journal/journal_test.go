package journal

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ridesim/event"
	"ridesim/internal/testkit"
)

// noise returns bytes that are skewed and have short repeats, as events do.
func noise(seed, size int) []byte {
	r := rand.New(rand.NewPCG(uint64(seed), 1))
	data := make([]byte, size)
	for i := 0; i < size; i++ {
		n := r.Uint32()
		if i > 256 && n>>16%16 == 0 {
			i += copy(data[i:], data[i-8-int(n%248):][:8]) - 1
		} else {
			data[i] = byte(n) >> (n >> 8 & 3)
		}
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

// spoiling yields blocks in one buffer, as a day does.
func spoiling(blocks []event.Block) iter.Seq[event.Block] {
	return func(yield func(event.Block) bool) {
		var data []byte
		for _, b := range blocks {
			if data = append(data[:0], b.Data...); !yield(event.Block{Kind: b.Kind, Part: b.Part, Data: data}) {
				return
			}
			clear(data)
		}
	}
}

// add appends a day as if it were the first of its chain.
func add(l *Log, day int, blocks []event.Block) error {
	_, err := l.Append(day, event.Digest{}, spoiling(blocks))
	return err
}

// extend appends the log's next days up to last. With flush, each is a commit.
func (s sample) extend(l *Log, last int, flush bool) error {
	link, err := l.Link(l.Days())
	for day := l.Days() + 1; day <= last && err == nil; day++ {
		if link, err = l.Append(day, link, spoiling(s.day(day))); err == nil && flush {
			err = l.Flush()
		}
	}
	return err
}

// write makes a log and returns its path.
func (s sample) write(t testing.TB, days int, finish bool) string {
	t.Helper()
	l := newLog(t)
	testkit.OK(t, s.extend(l, days, true))
	if finish {
		testkit.OK(t, l.Finish())
	}
	testkit.OK(t, l.Close())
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
		for _, b := range want {
			link = link.Extend(day, b)
		}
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

func newLog(t testing.TB) *Log {
	t.Helper()
	l, err := Create(filepath.Join(t.TempDir(), "run.db"), testHeader)
	testkit.OK(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func opened(t testing.TB, open func(string) (*Log, error), path string) *Log {
	t.Helper()
	l, err := open(path)
	testkit.OK(t, err)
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
		testkit.OK(t, s.extend(l, 4, false))
		testkit.OK(t, l.Finish())
		testkit.OK(t, l.Close())

		l = opened(t, Open, path)
		testkit.OK(t, s.compare(l))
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
	testkit.OK(t, l.Close())
	l = opened(t, Resume, l.path)
	testkit.OK(t, s.compare(l))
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

func TestLargeHeader(t *testing.T) {
	h := event.Header{Map: make([]byte, 3*pieceBytes), Tables: bytes.Repeat(noise(1, 1001), maxQueueBytes/1000)}
	path := filepath.Join(t.TempDir(), "run.db")
	l, err := Create(path, h)
	testkit.OK(t, err)
	testkit.OK(t, l.Close())
	if l = opened(t, Open, path); !reflect.DeepEqual(l.Header(), h) {
		t.Error("the header changed")
	}
	if l.Size() >= int64(len(h.Tables)) {
		t.Errorf("%d bytes on disk: the header is not compressed", l.Size())
	}
}

func TestMisuse(t *testing.T) {
	l := newLog(t)
	path, skip := l.path, func(event.Block) error { return nil }
	wantError(t, add(l, 2, nil), path, "day 2 does not follow day 0")
	wantError(t, add(l, 1, make([]event.Block, maxBlocks+1)), path, "limits")
	testkit.OK(t, sample(10).extend(l, 1, true))
	for _, day := range []int{-1, 0, 2} {
		wantError(t, l.Read(day, nil, skip), path, "has no day")
	}
	stop := errors.New("stop")
	if err := l.Read(1, nil, func(event.Block) error { return stop }); err != stop {
		t.Errorf("visit's error became %v", err)
	}
	testkit.OK(t, errors.Join(l.Finish(), l.Finish()))
	wantError(t, add(l, 2, nil), path, "already complete")
	testkit.OK(t, errors.Join(l.Close(), l.Close()))
	wantError(t, add(l, 2, nil), path, "closed")
	wantError(t, l.Read(1, nil, skip), path, "closed")

	l = opened(t, Open, path)
	wantError(t, add(l, 2, nil), path, "reading only")
	wantError(t, l.Finish(), path, "reading only")
	testkit.OK(t, l.Close())
	wantError(t, l.Read(1, nil, skip), path, "closed")
	wantError(t, add(opened(t, Resume, path), 2, nil), path, "already complete")

	path = filepath.Join(t.TempDir(), "nowhere", "run.db")
	_, err := Create(path, testHeader)
	wantError(t, err, path, "does not exist")
}

func TestQueueIsBounded(t *testing.T) {
	l := newLog(t)
	blocks := []event.Block{{Kind: event.HeatBlock, Data: make([]byte, maxQueueBytes/2+1)}}
	stall := testkit.Must(l.store.db.Begin(true))
	testkit.OK(t, add(l, 1, blocks))
	second, queued := testkit.Must(pack(2, event.Digest{}, spoiling(blocks))), make(chan error, 1)
	go func() { queued <- l.enqueue(second) }()
	time.Sleep(50 * time.Millisecond)
	early := len(queued) > 0
	testkit.OK(t, errors.Join(stall.Rollback(), <-queued))
	if early {
		t.Error("day 2 was queued while day 1 waited for the disk")
	}
}

func TestPiecesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.OneOf(rapid.IntRange(1, 2000), rapid.IntRange(1, pieceBytes)).Draw(t, "size")
		piece, shift := noise(size, size), rapid.IntRange(0, 8).Draw(t, "shift")
		for i := range piece {
			piece[i] >>= shift
		}
		for _, c := range []codec{snappy, zstandard} {
			packed, got := appendPiece(nil, piece, c), make([]byte, size)
			if err := unpack(got, packed); err != nil || !bytes.Equal(got, piece) || len(packed) > size+1 {
				t.Fatalf("codec %d: %d bytes from %d, %v", c, len(packed), size, err)
			}
			if unpack(make([]byte, size/2), packed) == nil {
				t.Fatalf("codec %d overran its bound", c)
			}
		}
	})
}

func FuzzUnpack(f *testing.F) {
	for _, c := range []codec{snappy, zstandard} {
		f.Add(appendPiece(nil, noise(1, 2000), c), uint16(2000))
	}
	f.Fuzz(func(t *testing.T, packed []byte, size uint16) {
		if err := unpack(make([]byte, int(size)), packed); err != nil && err != errMalformed {
			t.Fatal(err)
		}
	})
}

func TestAKindIsStoredOnceAPieceOfItBarelyShrinks(t *testing.T) {
	loose, tight := make([]byte, 10_000), make([]byte, 10_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(tight[:9000])
	var got []codec
	for i, shifts := range [][][]byte{{loose, tight, loose}, {loose, loose}} {
		blocks := []event.Block{{Kind: event.RequestBlock, Data: tight}}
		for part, data := range shifts {
			blocks = append(blocks, event.Block{Kind: event.ShiftBlock, Part: part, Data: data})
		}
		for _, r := range testkit.Must(pack(1+i, event.Digest{}, spoiling(blocks))).pieces {
			got = append(got, codec(r.value[0]))
		}
	}
	if want := []codec{zstandard, snappy, snappy, stored, zstandard, snappy, snappy}; !slices.Equal(got, want) {
		t.Errorf("got codecs %v, want %v", got, want)
	}
}
