package journal

import (
	"errors"
	"path/filepath"
	"testing"

	"ridesim/event"
	"ridesim/internal/testkit"
)

// Days of about 300 KB and 15 MB, as of 4,000 and 200,000 requests.
var workloads = []struct {
	name   string
	blocks int
}{{"small", 5}, {"city", 230}}

func benchDay(blocks int) (day []event.Block) {
	for part := range blocks {
		day = append(day, event.Block{Kind: event.ShiftBlock, Part: part, Data: noise(part, 65_000)})
	}
	return day
}

func BenchmarkAppend(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			l, blocks := newLog(b), benchDay(w.blocks)
			size := len(blocks) * len(blocks[0].Data)
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				testkit.OK(b, errors.Join(add(l, l.Days()+1, blocks), l.Flush()))
			}
			b.ReportMetric(float64(l.Size())/float64(size*l.Days()), "file/raw")
		})
	}
}

func BenchmarkRead(b *testing.B) {
	blocks := benchDay(workloads[1].blocks)
	l := newLog(b)
	testkit.OK(b, errors.Join(add(l, 1, blocks), l.Close()))
	l = opened(b, Open, l.path)
	read := func(size int, want func(event.Kind, int) bool) func(*testing.B) {
		return func(b *testing.B) {
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				testkit.OK(b, l.Read(1, want, func(event.Block) error { return nil }))
			}
		}
	}
	b.Run("day", read(len(blocks)*len(blocks[0].Data), nil))
	b.Run("block", read(len(blocks[7].Data), func(_ event.Kind, part int) bool { return part == 7 }))
}

func BenchmarkShortestRun(b *testing.B) {
	for b.Loop() {
		l, err := Create(filepath.Join(b.TempDir(), "run.db"), testHeader)
		testkit.OK(b, err)
		testkit.OK(b, errors.Join(sample(2000).extend(l, 1, false), l.Finish(), l.Close()))
	}
}
