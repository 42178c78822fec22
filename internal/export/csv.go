package export

import (
	"encoding/csv"
	"io"
	"strings"
)

type csvEncoder struct {
	out     io.Writer
	columns []column
	cells   [][]int64 // by column
	text    []byte
}

func newCSV(w io.Writer, columns []column) encoder {
	e := &csvEncoder{out: w, columns: columns, cells: make([][]int64, len(columns))}
	for _, c := range columns {
		e.text = append(append(e.text, c.name...), ',')
	}
	e.text[len(e.text)-1] = '\n'
	return e
}

func (e *csvEncoder) write(rows int) error {
	for first := 0; first < rows; first += runRows {
		e.text = e.appendRows(e.text, first, min(first+runRows, rows))
	}
	_, err := e.out.Write(e.text)
	e.text = e.text[:0]
	return err
}

func (e *csvEncoder) appendRows(b []byte, first, end int) []byte {
	for i, c := range e.columns {
		if c.cells != nil {
			e.cells[i] = c.cells(first, end)
		}
	}
	for row := range end - first {
		for i, cells := range e.cells {
			if cells == nil {
				b = append(e.columns[i].spell(append(b, '"'), first+row), '"')
			} else if cells[row] != blank {
				b = e.columns[i].kind.csv(b, cells[row])
			}
			b = append(b, ',')
		}
		b[len(b)-1] = '\n'
	}
	return b
}

func (e *csvEncoder) close() error { return nil }

// csvField quotes text, and puts an apostrophe before what a spreadsheet would run as a formula.
func csvField(text string) string {
	if strings.IndexAny(text, "=+-@\t\r") == 0 {
		text = "'" + text
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{{text}}) // a Builder cannot fail
	return strings.TrimSuffix(line.String(), "\n")
}
