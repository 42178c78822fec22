package experiment

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"ridesim/internal/atomicfile"
	"ridesim/internal/trips/cell"
)

// maxTableBytes is well above the size of the largest sweep's table.
const maxTableBytes = 1 << 30

// A table is a sweep's CSV file, which is also its record of what is done. A row
// is a cell: its settings, seed, figures, digest, command and id. The id comes
// last, so a row that has it is whole.
type table struct {
	path  string
	sweep *Sweep
	// runs and done are by cell.
	runs []Replicate
	done []bool
}

// openTable reads any table at a path, and leaves one there that rows can be added to.
func openTable(path string, s *Sweep) (*table, error) {
	t := &table{path, s, make([]Replicate, len(s.ids)), make([]bool, len(s.ids))}
	for i := range t.runs {
		_, t.runs[i].Seed = s.cell(i)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return t, atomicfile.Write(path, t.write)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxTableBytes:
		return nil, fmt.Errorf("%s is not a sweep's table; pick another --out", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := t.read(bytes.TrimPrefix(data, []byte("\ufeff"))); err != nil {
		return nil, fmt.Errorf("%s %w; it is left as it was, so pick another --out, or give the command that started it", path, err)
	}
	return t, t.rewrite()
}

func (t *table) columns() []string {
	return slices.Concat(each(t.sweep.axes, func(a Axis) string { return a.Key }), []string{"seed"},
		each(Metrics, func(m Metric) string { return m.Key }), []string{"digest", "command", "cell"})
}

func (t *table) row(i int) []string {
	values, _ := t.sweep.cell(i)
	run := &t.runs[i]
	return slices.Concat(each(values, cell.Guard), []string{fmt.Sprint(run.Seed)},
		each(Metrics, func(m Metric) string { return strconv.FormatFloat(m.Of(run.Figures), 'f', -1, 64) }),
		[]string{run.Digest.String(), run.Command, t.sweep.ids[i]})
}

// read takes in a file's rows. The last line may have been cut short by a crash.
func (t *table) read(data []byte) error {
	r := csv.NewReader(bytes.NewReader(data))
	if columns, err := r.Read(); !errors.Is(err, io.EOF) && !slices.Equal(columns, t.columns()) {
		return errors.New("is not the table of this grid: its columns are others")
	}
	cells := make(map[string]int, len(t.runs))
	for i, id := range t.sweep.ids {
		cells[id] = i
	}
	lastLine := 1 + bytes.Count(data, []byte("\n"))
	for {
		row, err := r.Read()
		var malformed *csv.ParseError
		if errors.Is(err, io.EOF) || errors.As(err, &malformed) && malformed.StartLine == lastLine {
			return nil
		} else if err != nil {
			return fmt.Errorf("is damaged: %w", err)
		}
		line, _ := r.FieldPos(0)
		id := row[len(row)-1]
		if line == lastLine && len(id) < len(t.sweep.ids[0]) {
			return nil
		}
		i, ok := cells[id]
		if !ok {
			return fmt.Errorf("is from another sweep: the cell on line %d has another grid, base scenario, number of days or model version", line)
		}
		if err := t.runs[i].read(row[len(t.sweep.axes)+1:]); err != nil {
			return fmt.Errorf("is damaged: line %d: %w", line, err)
		}
		t.done[i] = true
	}
}

// read takes a row's fields from its first figure on.
func (run *Replicate) read(fields []string) error {
	for i, m := range Metrics {
		value, err := strconv.ParseFloat(fields[i], 64)
		if err != nil || !Number(value).Exists() {
			return fmt.Errorf("%s is %.40q, which is no number", m.Key, fields[i])
		}
		*m.field(&run.Figures) = value
	}
	if run.Digest.UnmarshalText([]byte(fields[len(Metrics)])) != nil {
		return errors.New("its digest is malformed")
	}
	run.Command = fields[len(Metrics)+1]
	return nil
}

// add makes a cell's result durable.
func (t *table) add(i int, r Result) error {
	t.runs[i].Figures, t.runs[i].Digest = r.Figures, r.Digest
	file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	err = cmp.Or(csv.NewWriter(file).WriteAll([][]string{t.row(i)}), file.Sync(), file.Close())
	t.done[i] = err == nil
	return err
}

func (t *table) finished() (n int) {
	for _, done := range t.done {
		if done {
			n++
		}
	}
	return n
}

// rewrite replaces the file with the finished cells, in order.
func (t *table) rewrite() error { return atomicfile.Replace(t.path, t.write) }

func (t *table) write(w io.Writer) error {
	out := csv.NewWriter(w)
	_ = out.Write(t.columns()) // an error stays with the writer
	for i, done := range t.done {
		if done {
			_ = out.Write(t.row(i))
		}
	}
	out.Flush()
	return out.Error()
}
