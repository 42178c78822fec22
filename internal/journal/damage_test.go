package journal

import (
	"bytes"
	"errors"
	"flag"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"go.etcd.io/bbolt"

	"ridesim/event"
	"ridesim/internal/testkit"
)

var everyBit = flag.Bool("every-bit", false, "flip every bit of a log, not a sample")

var openers = []func(string) (*Log, error){Open, Resume}

// wantRefusal demands that neither Open nor Resume takes the file, or changes it.
func wantRefusal(t *testing.T, path, cause string) {
	t.Helper()
	before, _ := os.ReadFile(path)
	for _, open := range openers {
		_, err := open(path)
		wantError(t, err, path, cause)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Fatal("a refused file was changed")
	}
}

// edit changes a file through bbolt itself.
func edit(t *testing.T, path string, change func(*bbolt.Tx) error) {
	t.Helper()
	db, err := bbolt.Open(path, 0o666, nil)
	testkit.OK(t, err)
	testkit.OK(t, errors.Join(db.Update(change), db.Close()))
}

func overwrite(t *testing.T, path string, r record) {
	edit(t, path, func(tx *bbolt.Tx) error { return tx.Bucket([]byte(r.bucket)).Put([]byte(r.key), r.value) })
}

func TestForeignFiles(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "run.db")
	wantRefusal(t, dir, "directory")
	for _, open := range openers {
		if _, err := open(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a missing file gave %v", err)
		}
	}
	testkit.OK(t, os.WriteFile(path, nil, 0o666))
	wantRefusal(t, path, "empty")
	for _, data := range [][]byte{[]byte("days = 5\n"), noise(1, 100_000), make([]byte, 100_000)} {
		testkit.OK(t, os.WriteFile(path, data, 0o666))
		wantRefusal(t, path, "not a ridesim log")
	}
	testkit.OK(t, os.Remove(path))
	for _, name := range []string{"users", "ridesim"} {
		edit(t, path, func(tx *bbolt.Tx) error { _, err := tx.CreateBucket([]byte(name)); return err })
		wantRefusal(t, path, "not a ridesim log")
	}
}

func TestNewerFormat(t *testing.T) {
	path := sample(10).write(t, 1, true)
	overwrite(t, path, versionRecord(2))
	wantRefusal(t, path, "format version 2")
}

func TestLocks(t *testing.T) {
	t.Parallel()
	l := newLog(t)
	for _, open := range openers {
		_, err := open(l.path)
		wantError(t, err, l.path, "a run is writing it")
	}
	testkit.OK(t, l.Close())
	opened(t, Open, l.path)
	opened(t, Open, l.path)
	_, err := Resume(l.path)
	wantError(t, err, l.path, "has it open")
}

// These records have right checksums, or lack one only for their place.
func TestWrongRecords(t *testing.T) {
	const s = sample(200)
	piece, other := pieceAddress(2, event.ShiftBlock, 1, 0), pieceAddress(2, event.ShiftBlock, 2, 0)
	forged := seal(piece, append([]byte{byte(stored)}, noise(0, int(s)+1)...))
	for cause, r := range map[string]record{
		"day 2 breaks the hash chain":      forged,
		"day 2: a checksum does not match": {other, forged.value},
		"day 2: a record is malformed":     seal(piece, zstdEncoder().EncodeAll(make([]byte, 8<<20), []byte{byte(zstandard)})),
		"day 3: a record is malformed":     seal(indexAddress(3), append(make([]byte, 37), 0xff, 0xff, 0xff, 0xff)),
		"day 999999: a record is missing":  head{days: 999999}.record(),
	} {
		path := s.write(t, 3, true)
		overwrite(t, path, r)
		l, err := Open(path)
		for day := 1; err == nil && day <= 3; day++ {
			err = l.Read(day, nil, func(event.Block) error { return nil })
		}
		if l != nil {
			testkit.OK(t, l.Close())
		}
		wantError(t, err, path, cause)
	}
}

func TestReadTouchesOnlyWhatItWants(t *testing.T) {
	const s = sample(200)
	path, gone := s.write(t, 1, true), pieceAddress(1, event.ShiftBlock, 3, 0)
	edit(t, path, func(tx *bbolt.Tx) error { return tx.Bucket([]byte(gone.bucket)).Delete([]byte(gone.key)) })
	l := opened(t, Open, path)
	read := func(part int) (got []event.Block, err error) {
		err = l.Read(1, func(k event.Kind, p int) bool { return k == event.ShiftBlock && p == part },
			func(b event.Block) error { got = append(got, b); return nil })
		return got, err
	}
	if got, err := read(2); err != nil || len(got) != 1 || !bytes.Equal(got[0].Data, s.day(1)[3].Data) {
		t.Errorf("got %d blocks and %v", len(got), err)
	}
	_, err := read(3)
	wantError(t, err, path, "day 1: a record is missing")
}

// damageable is large enough for each day to have a branch page.
const damageable = sample(900)

// wantErrorOrTruth opens a copy of a log of so many days that may be damaged,
// and reports whether it read well.
func wantErrorOrTruth(t *testing.T, open func(string) (*Log, error), path string, days int, then func(*Log) error) bool {
	t.Helper()
	l, err := open(path)
	if err == nil {
		defer l.Close()
		if l.Days() > days || l.Complete() && l.Days() != days {
			t.Fatalf("%d days of %d, complete %v", l.Days(), days, l.Complete())
		}
		if err = damageable.compare(l); err == nil && then != nil {
			testkit.OK(t, then(l))
		}
	}
	if err != nil {
		wantError(t, err, path, "it is ")
	}
	return err == nil
}

// flipEach flips bits of a file in turn: one in every so many bytes of the
// first 128 of each page, where the structure is, and fewer beyond.
func flipEach(t *testing.T, path string, stride int, check func()) {
	clean := testkit.Read(t, path)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	testkit.OK(t, err)
	defer file.Close()
	for at := range clean {
		for bit := range 8 {
			if !*everyBit && (bit != (at+at/pageBytes)%8 || at%stride != 0 || at%pageBytes >= 128 && at%13 != 0) {
				continue
			}
			clean[at] ^= 1 << bit
			_, err := file.WriteAt(clean, 0)
			testkit.OK(t, errors.Join(err, file.Truncate(int64(len(clean)))))
			check()
			clean[at] ^= 1 << bit
		}
	}
}

func TestFlippedBits(t *testing.T) {
	path, refused := damageable.write(t, 2, true), 0
	flipEach(t, path, 1, func() {
		if !wantErrorOrTruth(t, Open, path, 2, nil) {
			refused++
		}
	})
	if refused == 0 {
		t.Error("no flip was noticed")
	}
}

// A log that Resume accepts must come to no harm by being written to.
func TestResumeAfterFlippedBits(t *testing.T) {
	path := damageable.write(t, 2, false)
	flipEach(t, path, 4, func() {
		if wantErrorOrTruth(t, Resume, path, 2, func(l *Log) error { return damageable.extend(l, 4, true) }) {
			testkit.OK(t, checkWritable(path))
			if !wantErrorOrTruth(t, Open, path, 4, nil) {
				t.Fatal("resuming damaged the log")
			}
		}
	})
}

func TestCuts(t *testing.T) {
	path := damageable.write(t, 3, true)
	size := int64(len(testkit.Read(t, path)))
	for cut := size - 1; cut > 0; cut -= 509 {
		testkit.OK(t, os.Truncate(path, cut))
		if cut < size-pageBytes { // the last page is spare
			wantRefusal(t, path, "cut short")
		} else if !wantErrorOrTruth(t, Open, path, 3, nil) {
			t.Fatalf("refused at %d bytes of %d", cut, size)
		}
	}
}

func TestCutWhileOpen(t *testing.T) {
	path := damageable.write(t, 2, true)
	l := opened(t, Open, path)
	if os.Truncate(path, 0) != nil {
		t.Skip("this system does not cut a mapped file")
	}
	wantError(t, damageable.compare(l), path, "damaged")
}

func TestCutWhileWriting(t *testing.T) {
	for _, left := range []int64{0, 12 * pageBytes} {
		l := newLog(t)
		testkit.OK(t, damageable.extend(l, 10, true))
		if os.Truncate(l.path, left) != nil {
			t.Skip("this system does not cut a mapped file")
		}
		wantError(t, damageable.compare(l), l.path, "it is ")
		testkit.OK(t, add(l, 11, nil))
		wantError(t, l.Close(), l.path, "cut short")
	}
}

func TestPageCycle(t *testing.T) {
	path := damageable.write(t, 1, false)
	var branch int
	edit(t, path, func(tx *bbolt.Tx) error { branch = int(tx.Bucket([]byte(dayBucket(1))).Root()); return nil })
	data := testkit.Read(t, path)
	page := data[branch*pageBytes:]
	if page[8] != branchPage {
		t.Fatal("the day has no branch page")
	}
	le.PutUint64(page[pageHeaderBytes+8:], uint64(branch)) // its own first child
	testkit.OK(t, os.WriteFile(path, data, 0o666))
	wantRefusal(t, path, "a page is malformed")
}

// Meta pages have checksums, which flips never get past.
func TestWrongMetaPages(t *testing.T) {
	path := damageable.write(t, 2, true)
	clean := testkit.Read(t, path)
	for _, field := range []int{24, 32, 48, 56, 64} { // page size, root, free list, pages, commit
		for _, n := range []uint64{0, 1, 17, 1 << 20, 1 << 31, 1 << 51, 1<<64 - 1} {
			data := bytes.Clone(clean)
			for _, meta := range [][]byte{data, data[pageBytes:]} {
				le.PutUint64(meta[field:], n)
				sum := fnv.New64a()
				sum.Write(meta[16:72])
				le.PutUint64(meta[72:], sum.Sum64())
			}
			for _, open := range openers {
				testkit.OK(t, os.WriteFile(path, data, 0o666))
				wantErrorOrTruth(t, open, path, 2, nil)
			}
		}
	}
}

// bbolt's own checker and cursors are the oracle for the tree.
func TestTreeAgreesWithBbolt(t *testing.T) {
	l := newLog(t)
	testkit.OK(t, errors.Join(sample(10).extend(l, 100, false), l.Flush()))
	many := make([]event.Block, 1500)
	for i := range many {
		many[i] = event.Block{Kind: event.ShiftBlock, Part: i, Data: noise(i, 2000)}
	}
	testkit.OK(t, errors.Join(add(l, 101, many), l.Flush(), l.store.view(tree.audit)))
	testkit.OK(t, l.store.db.View(func(tx *bbolt.Tx) error {
		for err := range tx.Check() {
			t.Error(err)
		}
		return tx.ForEach(func(bucket []byte, b *bbolt.Bucket) error {
			return b.ForEach(func(key, want []byte) error {
				var got []byte
				err := l.store.opened.at(tx).get(address{string(bucket), string(key)}, &got)
				if !bytes.Equal(got, want) {
					t.Errorf("%x %x differs", bucket, key)
				}
				return err
			})
		})
	}))
}

func TestACompleteLogSurvivesDamageToEitherMetaPage(t *testing.T) {
	for page := range 2 {
		path := sample(10).write(t, 3, true)
		data, err := os.ReadFile(path)
		testkit.OK(t, err)
		data[page*pageBytes+64] ^= 1 // the transaction's id
		testkit.OK(t, os.WriteFile(path, data, 0o666))
		if l := opened(t, Open, path); l.Days() != 3 || !l.Complete() {
			t.Errorf("with meta page %d damaged, the log has %d days and complete is %v", page, l.Days(), l.Complete())
		}
	}
}
