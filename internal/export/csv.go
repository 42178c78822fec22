package export

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
)

type csvEncoder struct {
	out      io.Writer
	spellers [][]csvColumn // by worker
	// The runs of one batch are written while those of the next are spelled.
	ready, next [][]byte
}

// A csvColumn is one worker's view of a column.
type csvColumn struct {
	column
	run [runRows]int64
	// recent holds short fields by cell. Copying one is several times faster than spelling it.
	recent [1 << 10]csvMemo
}

const memoBytes = 23

// A csvMemo is a cell's field, with its comma.
type csvMemo struct {
	cell int64
	text [memoBytes]byte
	size uint8
}

func newCSV(w io.Writer, columns []column) encoder {
	e := &csvEncoder{out: w, spellers: make([][]csvColumn, workers), ready: make([][]byte, batchRows/runRows), next: make([][]byte, batchRows/runRows)}
	for worker := range e.spellers {
		e.spellers[worker] = make([]csvColumn, len(columns))
		for i, c := range columns {
			e.spellers[worker][i].column = c
		}
	}
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	e.ready[0] = []byte(strings.Join(names, ",") + "\n")
	return e
}

func (e *csvEncoder) write(rows int) error {
	err := shareOut(1+(rows+runRows-1)/runRows, func(worker, task int) error {
		if task == 0 {
			return e.flush()
		}
		run := task - 1
		e.next[run] = appendRows(e.next[run], e.spellers[worker], run*runRows, min(runRows, rows-run*runRows))
		return nil
	})
	e.ready, e.next = e.next, e.ready
	return err
}

func (e *csvEncoder) flush() error {
	for i, text := range e.ready {
		if _, err := e.out.Write(text); err != nil {
			return err
		}
		e.ready[i] = text[:0]
	}
	return nil
}

func (e *csvEncoder) close() error { return e.flush() }

func appendRows(b []byte, columns []csvColumn, first, rows int) []byte {
	for i := range columns {
		if c := &columns[i]; c.cells != nil {
			c.cells(c.run[:rows], first)
		}
	}
	for row := range rows {
		for i := range columns {
			c := &columns[i]
			cell := c.run[row]
			switch memo := &c.recent[scatter(cell, 10)]; {
			case memo.cell == cell && memo.size > 0 && cap(b)-len(b) >= memoBytes:
				*(*[memoBytes]byte)(b[len(b):cap(b)]) = memo.text // a copy of fixed size needs no call
				b = b[:len(b)+int(memo.size)]
			case c.spell != nil:
				b = append(c.spell(append(b, '"'), first+row), '"', ',')
			default:
				b = c.appendNew(b, cell, memo)
			}
		}
		b[len(b)-1] = '\n'
	}
	return b
}

// appendNew spells a cell and its comma, and keeps them in the memo if they fit.
func (c *csvColumn) appendNew(b []byte, cell int64, memo *csvMemo) []byte {
	start := len(b)
	if cell != blank {
		b = c.kind.csv(b, cell)
	}
	b = slices.Grow(append(b, ','), memoBytes)
	if size := len(b) - start; size <= memoBytes {
		memo.cell, memo.text, memo.size = cell, [memoBytes]byte(b[start:cap(b)]), uint8(size)
	}
	return b
}

// csvField quotes text, and puts an apostrophe before what a spreadsheet would run as a formula.
func csvField(text string) string {
	if strings.IndexAny(text, "=+-@\t\r") == 0 {
		text = "'" + text
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{{text}}) // a Builder cannot fail
	return strings.TrimSuffix(line.String(), "\n")
}
