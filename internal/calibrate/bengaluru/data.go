package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io/fs"
	"slices"
	"strconv"

	"ridesim/internal/exact"
)

// A folder reads tables. It keeps its first fault, and yields zeros after it.
type folder struct {
	files fs.FS
	err   error
}

type table struct {
	folder *folder
	name   string
	header []string
	rows   [][]string
}

func (f *folder) fail(name string, err error) {
	if f.err == nil && err != nil {
		f.err = fmt.Errorf("%s: %w", name, err)
	}
}

func (f *folder) table(name string) table {
	text, err := fs.ReadFile(f.files, "bengaluru/"+name)
	f.fail(name, err)
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	f.fail(name, err)
	if len(rows) == 0 {
		return table{folder: f, name: name}
	}
	return table{f, name, rows[0], rows[1:]}
}

// where returns the rows that have one of the given values in a column.
func (t table) where(column string, values ...string) table {
	cells, all := t.texts(column), t.rows
	t.rows = nil
	for i, cell := range cells {
		if slices.Contains(values, cell) {
			t.rows = append(t.rows, all[i])
		}
	}
	if len(t.rows) == 0 {
		t.folder.fail(t.name, fmt.Errorf("no row has %s %q", column, values))
	}
	return t
}

func (t table) texts(column string) []string {
	cells, at := make([]string, len(t.rows)), slices.Index(t.header, column)
	if at < 0 {
		t.folder.fail(t.name, fmt.Errorf("no column %q", column))
		return cells
	}
	for i, row := range t.rows {
		cells[i] = row[at]
	}
	return cells
}

func (t table) numbers(column string) []float64 {
	numbers := make([]float64, len(t.rows))
	for i, cell := range t.texts(column) {
		var err error
		numbers[i], err = strconv.ParseFloat(cell, 64)
		t.folder.fail(t.name, err)
	}
	return numbers
}

func (t table) sum(column string) float64 { return exact.Sum(t.numbers(column)) }
