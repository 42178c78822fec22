package export

import (
	"io"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

// groupRows bounds a row group, which is held in memory until it is written.
const groupRows = 1 << 17

type parquetEncoder struct {
	writer  *parquet.GenericWriter[any]
	columns []parquetColumn
	pending int // rows of the open group
}

type parquetColumn struct {
	column
	run    [runRows]int64
	values [runRows]parquet.Value
	text   []byte
	// recent holds values by cell. Copying one is several times faster than making it.
	recent [1 << 11]struct {
		cell  int64
		value parquet.Value
	}
}

// ordered keeps a group's fields in the order given. A plain group sorts them by name.
type ordered struct {
	parquet.Group
	fields []parquet.Field
}

func (o ordered) Fields() []parquet.Field { return o.fields }

// quickSnappy compresses faster than the library's Snappy, for slightly larger files.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) ([]byte, error) { return s2.EncodeSnappy(dst, src), nil }

func newParquet(w io.Writer, columns []column) encoder {
	e, root := &parquetEncoder{columns: make([]parquetColumn, len(columns))}, ordered{Group: parquet.Group{}}
	options := []parquet.WriterOption{parquet.Compression(quickSnappy{&parquet.Snappy}), parquet.PageBufferSize(64 << 10)}
	for i, c := range columns {
		if root.Group[c.name] = c.kind.node; c.optional {
			root.Group[c.name] = parquet.Optional(c.kind.node)
		}
		root.fields = append(root.fields, parquet.Group{c.name: root.Group[c.name]}.Fields()...)
		if c.kind.name == freeText.name { // the least and greatest text are slow to find, and help few queries
			options = append(options, parquet.SkipPageBounds(c.name), parquet.SkipPageStatistics(c.name))
		}
		e.columns[i].column = c
		for slot := range e.columns[i].recent {
			e.columns[i].recent[slot].cell = blank // whose value, null, is the zero one
		}
	}
	e.writer = parquet.NewGenericWriter[any](w, append(options, parquet.NewSchema("ridesim", root))...)
	return e
}

// write fills the columns side by side, which the library allows.
func (e *parquetEncoder) write(rows int) error {
	outs := e.writer.ColumnWriters()
	err := shareOut(len(outs), func(_, i int) (err error) {
		for first := 0; first < rows && err == nil; first += runRows {
			_, err = outs[i].WriteRowValues(e.columns[i].read(first, min(first+runRows, rows)))
		}
		return err
	})
	if e.pending += rows; e.pending < groupRows || err != nil {
		return err
	}
	e.pending = 0
	return e.writer.Flush()
}

func (e *parquetEncoder) close() error { return e.writer.Close() }

func (c *parquetColumn) read(first, end int) []parquet.Value {
	values := c.values[:end-first]
	if c.spell != nil {
		c.text = c.text[:0]
		for i := range values {
			start := len(c.text)
			c.text = c.spell(c.text, first+i)
			values[i] = parquet.ByteArrayValue(c.text[start:])
		}
		return values
	}
	cells := c.run[:len(values)]
	c.cells(cells, first)
	for i, cell := range cells {
		slot := &c.recent[scatter(cell, 11)]
		if slot.cell != cell {
			slot.cell, slot.value = cell, c.value(cell)
		}
		values[i] = slot.value
	}
	return values
}

func (c *parquetColumn) value(cell int64) parquet.Value {
	switch {
	case !c.optional:
		return c.kind.value(cell)
	case cell == blank:
		return parquet.NullValue()
	}
	return c.kind.value(cell).Level(0, 1, 0)
}
