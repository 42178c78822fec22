package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	blockBytes = 256 << 10
	// The header is looked for in this many lines.
	headerLines = 50
)

// csvRows does the job of encoding/csv, which cannot bound a row's length or
// pass over a row without splitting it, and takes several times as long.
type csvRows struct {
	source    io.Reader
	block     []byte
	afterCR   bool   // the last block ended with a carriage return
	ended     bool   // source has no more
	rest      string // text not yet read, with "\n" for every line end
	separator byte

	row         string // the current row, if it has no quotes and is not yet split
	cells       []string
	line, lines int // where the current row starts, and how many lines have been read
	// A row has as many cells as the header or as the first row, of which only
	// the named ones, up to the header's last name, may hold anything.
	named, headerWidth, firstWidth int
}

func (t *Table) startCSV(source io.Reader, known func(string) bool) error {
	c := &csvRows{source: transform.NewReader(source, unicode.BOMOverride(transform.Nop)), block: make([]byte, blockBytes)}
	if err := c.fill(); err != nil {
		return err
	}
	best, headerLine := 0, 0
	top := strings.SplitN(c.rest, "\n", headerLines+1)
	for i, line := range top[:min(len(top), headerLines)] {
		for _, separator := range []byte(",;\t|") {
			trial := csvRows{separator: separator}
			if _, err := trial.splitQuoted(line + "\n"); err != nil {
				continue
			}
			if score := headerScore(trial.cells, known); score > best {
				best, headerLine, c.separator = score, i+1, separator
			}
		}
	}
	if best == 0 {
		return errors.New("the file is empty, or has no header: it should be CSV with a row of column names, or Parquet")
	}
	for ; c.lines < headerLine-1; c.lines++ {
		_, c.rest, _ = strings.Cut(c.rest, "\n")
	}
	if err := c.Next(); err != nil {
		return err
	}
	header := c.split()
	c.headerWidth, c.firstWidth = len(header), 0
	for len(header) > 0 && header[len(header)-1] == "" {
		header = header[:len(header)-1]
	}
	switch {
	case len(header) > MaxColumns:
		return fmt.Errorf("it has over %d columns: keep only those about the trips", MaxColumns)
	case strings.Contains(strings.Join(header, ""), "\x00"):
		return errors.New("this is not UTF-8 text: save it as CSV in UTF-8, or as Parquet")
	}
	c.named = len(header)
	t.Header, t.Separator, t.rows = slices.Clone(header), c.separator, c
	return nil
}

// headerScore ranks a row by its known names, and then by its filled cells.
func headerScore(cells []string, known func(string) bool) (score int) {
	for _, name := range cells[:min(len(cells), MaxColumns)] {
		if name != "" {
			score++
			if known(name) {
				score += MaxColumns
			}
		}
	}
	return score
}

// fill adds a block to rest. At the end of the file, rest ends with a line end.
func (c *csvRows) fill() error {
	n, err := io.ReadFull(c.source, c.block)
	text := string(c.block[:n])
	endsWithCR := strings.HasSuffix(text, "\r")
	if c.afterCR {
		text = strings.TrimPrefix(text, "\n")
	}
	if c.afterCR = endsWithCR; strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	if c.ended = err == io.EOF || err == io.ErrUnexpectedEOF; c.ended {
		text, err = text+"\n", nil
	}
	c.rest += text
	return err
}

func (c *csvRows) Select(int) {}

func (c *csvRows) Line() int { return c.line }

func (c *csvRows) Next() error {
	for {
		c.line, c.row = c.lines+1, ""
		length := strings.IndexByte(c.rest, '\n') + 1
		quoted := strings.IndexByte(c.rest[:length], '"') >= 0
		if quoted {
			var err error
			if length, err = c.splitQuoted(c.rest); err != nil {
				return fmt.Errorf("line %d: %w", c.line, err)
			}
		}
		switch {
		case length > maxRowBytes, length == 0 && len(c.rest) > maxRowBytes:
			return fmt.Errorf("line %d is longer than %d MiB: look there for a quote that is never closed", c.line, maxRowBytes>>20)
		case length == 0 && c.ended && c.rest != "":
			return fmt.Errorf("line %d: %w", c.line, errOpenQuote)
		case length == 0 && c.ended:
			return io.EOF
		case length == 0:
			if err := c.fill(); err != nil {
				return err
			}
			continue
		}
		row := c.rest[:length-1]
		c.rest = c.rest[length:]
		c.lines++
		if quoted {
			c.lines += strings.Count(row, "\n")
		} else {
			c.row = row
		}
		if !c.isEmpty(row) {
			if c.firstWidth == 0 {
				c.firstWidth = len(c.split())
			}
			return nil
		}
	}
}

func (c *csvRows) isEmpty(row string) bool {
	for i := range len(row) {
		if b := row[i]; b > ' ' && b != c.separator && b != '"' {
			return false
		}
	}
	return true
}

func (c *csvRows) Cells() []string {
	cells := c.split()
	if n := len(cells); n < c.named || n != c.named && n != c.headerWidth && n != c.firstWidth {
		return nil
	}
	for _, extra := range cells[c.named:] {
		if extra != "" {
			return nil
		}
	}
	return cells[:c.named]
}

func (c *csvRows) split() []string {
	if c.row == "" {
		return c.cells
	}
	row, separator, cells, start := c.row, c.separator, c.cells[:0], 0
	for i := range len(row) {
		if row[i] == separator {
			cells, start = append(cells, trim(row[start:i])), i+1
		}
	}
	c.row, c.cells = "", append(cells, trim(row[start:]))
	return c.cells
}

// trim drops spaces and control characters from both ends.
func trim(cell string) string {
	for cell != "" && cell[0] <= ' ' {
		cell = cell[1:]
	}
	for cell != "" && cell[len(cell)-1] <= ' ' {
		cell = cell[:len(cell)-1]
	}
	return cell
}

var errOpenQuote = errors.New("a quote opens and is not closed at the end of its cell: close it or remove it")

// splitQuoted splits the first row of text into cells. It returns the row's
// length with its line end, or 0 if text stops before the row does.
func (c *csvRows) splitQuoted(text string) (int, error) {
	c.cells = c.cells[:0]
	for i := 0; ; i++ {
		for i < len(text) && text[i] == ' ' {
			i++
		}
		start, closed := i, 0
		if i < len(text) && text[i] == '"' {
			// A doubled quote closes the cell and opens it again.
			for i < len(text) && text[i] == '"' {
				length := strings.IndexByte(text[i+1:], '"')
				if length < 0 {
					return 0, nil
				}
				i += length + 2
			}
			closed = i
		}
		for i < len(text) && text[i] != c.separator && text[i] != '\n' {
			i++
		}
		if i == len(text) {
			return 0, nil
		}
		cell := text[start:i]
		switch {
		case closed > 0 && trim(text[closed:i]) == "":
			cell = strings.ReplaceAll(text[start+1:closed-1], `""`, `"`)
		case closed > 0 && strings.Contains(cell, "\n"):
			return 0, errOpenQuote // It has swallowed the rows up to another cell's quote.
		}
		c.cells = append(c.cells, trim(cell))
		if text[i] == '\n' {
			return i + 1, nil
		}
	}
}
