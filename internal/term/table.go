package term

import (
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// A Column of a Table is made by Left, Names or Right.
type Column struct {
	heading        string
	right, elastic bool
}

// Left returns a column for words.
func Left(heading string) Column { return Column{heading: heading} }

// Names returns a column for words that may be cut short to fit a terminal.
func Names(heading string) Column { return Column{heading: heading, elastic: true} }

// Right returns a column for numbers.
func Right(heading string) Column { return Column{heading: heading, right: true} }

// A Table lines up rows of text.
type Table struct {
	Indent  string // starts every line
	columns []Column
	rows    [][]string
}

// NewTable starts a table. If every heading is empty it has no heading line.
func NewTable(columns ...Column) *Table {
	t := &Table{columns: columns}
	headings := make([]string, len(columns))
	for i, column := range columns {
		headings[i] = column.heading
	}
	if strings.Join(headings, "") != "" {
		t.Row(headings...)
	}
	return t
}

// Row adds a line of at most one cell for each column, and makes the cells Safe.
func (t *Table) Row(cells ...string) {
	row := slices.Clone(cells)
	for i, cell := range row {
		row[i] = Safe(cell)
	}
	t.rows = append(t.rows, row)
}

// Write prints the table.
func (t *Table) Write(w io.Writer) error {
	room := math.MaxInt
	if file, ok := w.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil {
			room = columns
		}
	}
	return writeLines(w, t.lines(room))
}

func (t *Table) lines(room int) []string {
	widths := make([]int, len(t.columns))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
	}
	widths = t.fit(widths, room)
	lines := make([]string, len(t.rows))
	for n, row := range t.rows {
		lines[n] = t.Indent
		for i, cell := range row {
			cell = Clip(cell, widths[i])
			if gap := padding(cell, widths[i]); t.columns[i].right {
				lines[n] += gap + cell + "  "
			} else {
				lines[n] += cell + gap + "  "
			}
		}
	}
	return lines
}

// fit narrows the widest columns of names until a line fits the room. If it never would, it narrows none.
func (t *Table) fit(widths []int, room int) []int {
	const narrowest = 10
	total := width(t.Indent) - 2
	for _, w := range widths {
		total += w + 2
	}
	fitted := slices.Clone(widths)
	for ; total > room; total-- {
		widest, most := -1, narrowest
		for i, w := range fitted {
			if t.columns[i].elastic && w > most {
				widest, most = i, w
			}
		}
		if widest < 0 {
			return widths
		}
		fitted[widest]--
	}
	return fitted
}

// writeLines prints lines without their trailing spaces.
func writeLines(w io.Writer, lines []string) error {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}
