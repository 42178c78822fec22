package export

import (
	"context"
	"io"
	"math"
)

// A sheet is a table made ready for one job.
type sheet struct {
	columns []column
	// scan calls flush each time the columns hold the cells of so many new rows.
	scan     func(ctx context.Context, flush func(rows int) error) error
	firstDay int   // that scan reads
	unfit    error // why the job cannot have this table
}

// A column reads the latest batch of rows, as cells that its kind spells or else as text of its own.
// Any number of goroutines may read it at once.
type column struct {
	name, unit, doc string
	kind            kind
	optional        bool

	cells func(into []int64, first int)
	spell func(b []byte, row int) []byte
}

// blank is the cell of an optional column that has no value.
const blank = math.MinInt64

// when returns a cell if it is known, and otherwise blank.
func when[N ~int | ~int32 | ~int64 | ~uint8 | ~uint16](known bool, cell N) int64 {
	if !known {
		return blank
	}
	return int64(cell)
}

// An encoder writes batches of the columns that it was made for.
type encoder interface {
	write(rows int) error
	close() error
}

var formats = map[string]func(io.Writer, []column) encoder{".csv": newCSV, ".parquet": newParquet}

// A batch is long enough to share between cores, and is read in runs that fit a core's cache.
const batchRows, runRows = 2048, 256

// A layout collects the columns of a table whose rows are of type R.
type layout[R any] struct {
	columns []column
	batch   []R
}

func (l *layout[R]) add(name string, k kind, unit, doc string, cell func(*R) int64) {
	l.columns = append(l.columns, column{name: name, kind: k, unit: unit, doc: doc, cells: func(into []int64, first int) {
		rows := l.batch[first:][:len(into)]
		for i := range rows {
			into[i] = cell(&rows[i])
		}
	}})
}

// maybe adds a column whose cells can be blank.
func (l *layout[R]) maybe(name string, k kind, unit, doc string, cell func(*R) int64) {
	l.add(name, k, unit, doc, cell)
	l.columns[len(l.columns)-1].optional = true
}

// text adds a column that spells its own cells, in characters that are safe in any format.
func (l *layout[R]) text(name, unit, doc string, spell func([]byte, *R) []byte) {
	l.columns = append(l.columns, column{name: name, kind: freeText, unit: unit, doc: doc, spell: func(b []byte, row int) []byte {
		return spell(b, &l.batch[row])
	}})
}

// sheet completes the table with the source of its rows. What a row points to must not change after it is emitted.
func (l *layout[R]) sheet(firstDay int, source func(ctx context.Context, emit func(R) error) error) sheet {
	scan := func(ctx context.Context, flush func(int) error) error {
		return readAhead(ctx, source, func(batch []R) error {
			l.batch = batch
			return flush(len(batch))
		})
	}
	return sheet{columns: l.columns, scan: scan, firstDay: firstDay}
}
