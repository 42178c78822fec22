package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// Limits on what a Parquet file may ask to be allocated or repeated.
const (
	maxPageBytes   = 128 << 20
	maxPageValues  = 16 << 20
	maxRowsPerByte = 100
	batchRows      = 1024
)

// parquetRows reads the selected columns side by side, a batch at a time.
// Nested columns are left out of the header.
type parquetRows struct {
	source  io.ReaderAt
	file    *parquet.File
	leaves  []*parquet.Column
	columns []parquetColumn

	group       int   // the next row group
	left        int64 // rows of this group not yet in a batch
	at, batched int
	line        int
	cells       []string
	text        []byte
}

type parquetColumn struct {
	position int
	spell    speller
	values   parquet.ColumnChunkValueReader
	batch    []parquet.Value
	end      int // of its cell in text
}

func (t *Table) startParquet(source io.ReaderAt, size int64) (err error) {
	defer explainDamage(&err)
	file, err := parquet.OpenFile(source, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return err
	}
	var rows float64
	for _, group := range file.Metadata().RowGroups {
		rows += float64(max(group.NumRows, 0))
	}
	if rows > float64(size*maxRowsPerByte) {
		return fmt.Errorf("it claims over %d rows for each of its bytes", maxRowsPerByte)
	}
	p := &parquetRows{source: source, file: file}
	for _, column := range file.Root().Columns() {
		if column.Leaf() && !column.Repeated() {
			p.leaves, t.Header = append(p.leaves, column), append(t.Header, trim(column.Name()))
		}
	}
	if len(p.leaves) > MaxColumns {
		return fmt.Errorf("it has over %d columns", MaxColumns)
	}
	p.cells, t.rows = make([]string, len(p.leaves)), p
	return nil
}

// explainDamage words the library's errors, and its panics on damaged files, for users.
func explainDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
	if *err != nil {
		*err = fmt.Errorf("the Parquet data is damaged or past a limit (%v): fetch or write the file again", *err)
	}
}

func (p *parquetRows) Select(column int) {
	p.columns = append(p.columns, parquetColumn{position: column})
}

func (p *parquetRows) Line() int { return p.line }

func (p *parquetRows) Next() error {
	p.line++
	for p.at++; p.at >= p.batched; p.at = 0 {
		if p.left <= 0 && p.group == len(p.file.RowGroups()) {
			return io.EOF
		}
		if err := p.readBatch(); err != nil {
			return err
		}
	}
	return nil
}

func (p *parquetRows) readBatch() (err error) {
	defer explainDamage(&err)
	if p.left <= 0 {
		if err := p.openGroup(); err != nil {
			return err
		}
	}
	p.batched = int(max(0, min(p.left, batchRows)))
	p.left -= int64(p.batched)
	for _, c := range p.columns {
		for filled := 0; filled < p.batched; {
			n, err := c.values.ReadValues(c.batch[filled:p.batched])
			if n == 0 {
				return errors.Join(errors.New("a column ends early"), err)
			}
			// Text points into its page, which the next read may release.
			for end := filled + n; filled < end; filled++ {
				c.batch[filled] = c.batch[filled].Clone()
			}
		}
	}
	return nil
}

func (p *parquetRows) openGroup() error {
	group := p.file.RowGroups()[p.group]
	for i := range p.columns {
		c := &p.columns[i]
		leaf := p.leaves[c.position]
		if err := checkPages(p.source, &p.file.Metadata().RowGroups[p.group].Columns[leaf.Index()].MetaData); err != nil {
			return err
		}
		if c.batch == nil {
			c.batch, c.spell = make([]parquet.Value, batchRows), spellerOf(leaf.Type())
		}
		c.values = parquet.NewColumnChunkValueReader(group.ColumnChunks()[leaf.Index()])
	}
	p.group, p.left = p.group+1, group.NumRows()
	return nil
}

// checkPages reads a chunk's page headers, because the library allocates whatever they ask for.
func checkPages(source io.ReaderAt, chunk *format.ColumnMetaData) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	pages := bufio.NewReader(io.NewSectionReader(source, start, chunk.TotalCompressedSize))
	decoder := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages))
	for {
		if _, err := pages.Peek(1); err == io.EOF {
			return nil
		}
		var page format.PageHeader
		if err := decoder.Decode(&page); err != nil {
			return err
		}
		values := max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues, page.DictionaryPageHeader.V.NumValues)
		if page.UncompressedPageSize > maxPageBytes || values > maxPageValues {
			return fmt.Errorf("a page holds over %d MiB or %d values", maxPageBytes>>20, maxPageValues)
		}
		if _, err := pages.Discard(int(page.CompressedPageSize)); err != nil {
			return err
		}
	}
}

func (p *parquetRows) Cells() []string {
	p.text = p.text[:0]
	for i := range p.columns {
		c := &p.columns[i]
		if value := c.batch[p.at]; !value.IsNull() {
			p.text = c.spell(p.text, value)
		}
		c.end = len(p.text)
	}
	text, start := string(p.text), 0
	for i := range p.columns {
		c := &p.columns[i]
		p.cells[c.position], start = trim(text[start:c.end]), c.end
	}
	return p.cells
}
