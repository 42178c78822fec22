package trips

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"ridesim/internal/trips/cell"
	"ridesim/internal/trips/table"
)

const (
	absent = -1
	// Columns get their roles from this many rows at the top of a file.
	headRows = 200
	// The survey keeps up to this many rows, and this much of each cell.
	sampleRows   = 40_000
	maxCellBytes = 250
	// A scan looks up from its work after this many rows.
	stride = 4096
)

// A batch is the files that share a header, and so are read in one way.
type batch struct {
	paths     []string
	header    []string
	separator byte
	layout    layout
	columns   [roles]int
	meanings  [roles]string
	sample    []row

	clock    clock
	measures [roles]measure
	fates    map[string]fate // of the outcomes in the sample
}

func (b *batch) has(r role) bool { return b.columns[r] != absent }

func (b *batch) name(r role) string {
	if !b.has(r) {
		return ""
	}
	return b.header[b.columns[r]]
}

// use says what a role's column is taken as. With no meaning, the column is dropped.
func (b *batch) use(r role, meaning string) {
	if b.meanings[r] = meaning; meaning == "" {
		b.columns[r] = absent
		for i := range b.sample {
			b.sample[i][r] = ""
		}
	}
}

// values returns a role's filled cells in the sample.
func (b *batch) values(r role) (values []string) {
	for i := range b.sample {
		if value := b.sample[i][r]; value != "" {
			values = append(values, value)
		}
	}
	return values
}

// survey groups the files into batches, and samples each.
func (s *Source) survey(ctx context.Context, paths []string) error {
	var seen []os.FileInfo
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			return fmt.Errorf("%s is named twice, which would count its trips twice", path)
		}
		seen = append(seen, info)
		if err := s.add(path); err != nil {
			return err
		}
	}
	if s.batches == nil {
		return fmt.Errorf("%s has a header and no trips", strings.Join(paths, ", "))
	}
	for _, b := range s.batches {
		sample := Sample[row]{Limit: sampleRows/len(s.batches) + 1}
		err := b.scan(ctx, &s.options, func(_ string, t *table.Table) error {
			s.Rows++
			if r := (row{}); sample.Wants() && b.pick(t.Cells(), &r) {
				for i := range r {
					r[i] = strings.Clone(r[i])
				}
				sample.Add(r)
			}
			return nil
		})
		if err != nil {
			return err
		}
		b.sample = sample.Items
		for r := end; r < roles; r++ {
			if b.has(r) && b.values(r) == nil {
				s.Warnings.Add("empty_column", "Column %q is empty, so it is not used.", b.name(r))
				b.use(r, "")
			}
		}
	}
	return nil
}

// add puts a file in its batch, unless it has no rows.
func (s *Source) add(path string) error {
	t, err := table.Open(path, s.options.knows)
	if err != nil {
		return err
	}
	defer t.Close()
	for _, b := range s.batches {
		if slices.Equal(b.header, t.Header) && b.separator == t.Separator {
			b.paths = append(b.paths, path)
			return nil
		}
	}
	b := &batch{paths: []string{path}, header: t.Header, separator: t.Separator, layout: layoutOf(t.Header)}
	head, err := readHead(t)
	if err == nil && head != nil {
		s.batches, err = append(s.batches, b), b.assign(&s.options, head)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func readHead(t *table.Table) (head [][]string, err error) {
	t.SelectAll()
	uneven := 0
	for range headRows {
		if err := t.Next(); err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		cells := slices.Clone(t.Cells())
		for i, text := range cells {
			cells[i] = strings.Clone(clip(text))
		}
		if cells == nil {
			uneven++
		} else {
			head = append(head, cells)
		}
	}
	if uneven > len(head) {
		return nil, errors.New("most rows have more or fewer cells than the header: check the header, and put quotes around cells that hold the separator")
	}
	return head, nil
}

// scan visits every row of the batch's files.
func (b *batch) scan(ctx context.Context, o *Options, visit func(path string, t *table.Table) error) error {
	for _, path := range b.paths {
		t, err := table.Open(path, o.knows)
		if err != nil {
			return err
		}
		if !slices.Equal(t.Header, b.header) {
			err = errors.New("the file changed while it was being read: try again")
		}
		for r := range roles {
			if b.has(r) && err == nil {
				t.Select(b.columns[r])
			}
		}
		for n := 0; err == nil; n++ {
			if err = t.Next(); err == nil {
				err = visit(path, t)
			}
			if n%stride == 0 && err == nil {
				err = ctx.Err()
			}
		}
		_ = t.Close() // It was only read.
		if err != io.EOF {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

// pick sorts a row's cells by role. It reports false if they do not match the header.
func (b *batch) pick(cells []string, r *row) bool {
	*r = row{}
	if cells == nil {
		return false
	}
	for i, column := range &b.columns {
		if column != absent && !cell.Blank(cells[column]) {
			r[i] = clip(cells[column])
		}
	}
	for _, s := range sides {
		if b.has(s.lat) && b.columns[s.lat] == b.columns[s.lon] {
			r[s.lat], r[s.lon], _ = cell.Point(r[s.lat])
		}
	}
	return true
}

func clip(text string) string {
	if len(text) > maxCellBytes {
		return strings.ToValidUTF8(text[:maxCellBytes], "")
	}
	return text
}
