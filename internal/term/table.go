package term

import (
	"io"
	"slices"
	"strings"
)

// A Column of a Table is made by Left or Right.
type Column struct {
	heading string
	right   bool
}

// Left returns a column for words.
func Left(heading string) Column { return Column{heading: heading} }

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
	widths := make([]int, len(t.columns))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
	}
	lines := make([]string, len(t.rows))
	for n, row := range t.rows {
		lines[n] = t.Indent
		for i, cell := range row {
			if gap := padding(cell, widths[i]); t.columns[i].right {
				lines[n] += gap + cell + "  "
			} else {
				lines[n] += cell + gap + "  "
			}
		}
	}
	return writeLines(w, lines)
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
