// Package table streams the rows of CSV, gzipped CSV and Parquet files as text.
// It tells the formats apart by their first bytes, not by the file's name.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
)

// Limits on input. A file past one of them is refused.
const (
	maxRowBytes = 1 << 20
	MaxColumns  = 2000
	// A compressed file may unpack to maxExpansion times its size, plus expansionSlack bytes.
	maxExpansion   = 200
	expansionSlack = 16 << 20
)

// A Table is an open file, positioned before its first row.
type Table struct {
	Header []string
	// Separator is what divides the cells of a CSV file. It is 0 for Parquet.
	Separator byte
	rows
	file *os.File
}

type rows interface {
	// Select asks for a column before the first Next. The cells of others may be blank.
	Select(column int)
	// Next moves to the next row that is not empty, and returns io.EOF after the last.
	Next() error
	// Cells returns the row's cells, without the spaces around them. The slice is
	// reused, and a cell that is kept should be cloned. It is nil if the row has
	// more or fewer cells than the header.
	Cells() []string
	// Line is the row's line in a CSV file, or its number in a Parquet file.
	Line() int
}

// Open opens a table. In a CSV file, the header is the line near the top with
// the most cells that known accepts, under the separator that gives the most.
func Open(path string, known func(name string) bool) (*Table, error) {
	// Opening a pipe would wait for its writer.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is a folder or a pipe: name the files themselves", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	t := &Table{file: file}
	if err := t.start(known); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return t, nil
}

// SelectAll selects every column.
func (t *Table) SelectAll() {
	for column := range t.Header {
		t.Select(column)
	}
}

// Close closes the file.
func (t *Table) Close() error { return t.file.Close() }

func (t *Table) start(known func(string) bool) error {
	info, err := t.file.Stat()
	if err != nil {
		return err
	}
	magic := make([]byte, 4)
	if _, err := t.file.ReadAt(magic, 0); err != nil && err != io.EOF {
		return err
	}
	switch {
	case string(magic) == "PAR1":
		return t.startParquet(t.file, info.Size())
	case string(magic) == "PK\x03\x04":
		return errors.New("this is a zip archive or a spreadsheet: unpack it, or save it as CSV")
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		unpacked, err := gzip.NewReader(t.file)
		if err != nil {
			return err
		}
		return t.startCSV(&capped{unpacked, info.Size()*maxExpansion + expansionSlack}, known)
	}
	return t.startCSV(t.file, known)
}

// capped fails once a gzip stream has given too many bytes.
type capped struct {
	source io.Reader
	left   int64
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	if c.left -= int64(n); c.left < 0 {
		return n, fmt.Errorf("it unpacks to over %d times its size: if that is right, unpack it first", maxExpansion)
	}
	if err != nil && err != io.EOF {
		err = fmt.Errorf("the gzip data is damaged or cut short (%v): fetch the file again", err)
	}
	return n, err
}
