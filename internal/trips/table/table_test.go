package table

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// readAll returns a file's header and rows, and each row's line.
func readAll(dir string, data []byte) (rows [][]string, lines []int, err error) {
	path := filepath.Join(dir, "table")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return nil, nil, err
	}
	t, err := Open(path, func(name string) bool { return name == "a" || name == "b" })
	if err != nil {
		return nil, nil, err
	}
	defer t.Close()
	t.SelectAll()
	for rows = append(rows, t.Header); ; {
		if err := t.Next(); err == io.EOF {
			return rows, lines, nil
		} else if err != nil {
			return nil, nil, err
		}
		rows, lines = append(rows, slices.Clone(t.Cells())), append(lines, t.Line())
	}
}

func gzipped(text string) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	w.Close()
	return b.Bytes()
}

func parquetOf[T any](rows []T, options ...parquet.WriterOption) []byte {
	var b bytes.Buffer
	if err := parquet.Write(&b, rows, options...); err != nil {
		panic(err)
	}
	return b.Bytes()
}

func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		want := append([][]string{{"a", "b", "c"}}, rapid.SliceOf(rapid.SliceOfN(rapid.StringMatching(`x([x",;|\t\né ]{0,4}y)?`), 3, 3)).Draw(t, "rows")...)
		var b bytes.Buffer
		w := csv.NewWriter(&b)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		_ = w.WriteAll(want)
		if got, _, err := readAll(dir, b.Bytes()); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a\tb\r\n1\té\r\n")
	for name, text := range map[string]string{
		"no last line end": "a,b\n1,é",
		"BOM and CR":       "\ufeffa,b\r1,é\r",
		"UTF-16":           utf16,
		"gzip":             string(gzipped("a,b\n1,é\n")),
		"title":            "Trips, all of them, \"2024\n\nsep=;\na;b\n1;é\n",
		"empty rows":       "a,b\n\n , \n\"\",\"\"\n1,é\n,\n",
		"spaces":           " a , \"b\" \n 1, \"é\"\n",
		"last separator":   "a,b\n1,é,,\n",
	} {
		if got, _, err := readAll(t.TempDir(), []byte(text)); !reflect.DeepEqual(got, [][]string{{"a", "b"}, {"1", "é"}}) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestRowsThatDoNotFitTheHeaderHaveNoCells(t *testing.T) {
	rows, lines, err := readAll(t.TempDir(), []byte("a,b\n\"1\n2\",5'3\"\n\n1\n1,2,5\n1,2,\n"))
	if want := [][]string{{"a", "b"}, {"1\n2", `5'3"`}, nil, nil, nil}; !reflect.DeepEqual(rows, want) || !slices.Equal(lines, []int{2, 5, 6, 7}) {
		t.Errorf("got %q on lines %v, %v", rows, lines, err)
	}
}

func TestRowsCrossBlocks(t *testing.T) {
	const row = "\"x\"\"\r\ny\",z\r\n"
	n := blockBytes/len(row) + 2
	for shift := range len(row) {
		rows, lines, err := readAll(t.TempDir(), []byte("a,b"+strings.Repeat(" ", shift)+"\r\n"+strings.Repeat(row, n)))
		if err != nil || len(rows) != n+1 || lines[n-1] != 2*n || slices.ContainsFunc(rows[1:], func(r []string) bool { return !slices.Equal(r, []string{"x\"\ny", "z"}) }) {
			t.Fatalf("shifted by %d: %d rows, %v", shift, len(rows), err)
		}
	}
}

type typed struct {
	Local   time.Time `parquet:"local,timestamp(microsecond:local)"`
	Instant time.Time `parquet:"instant,timestamp(millisecond)"`
	Old     deprecated.Int96
	Day     int32   `parquet:"day,date"`
	Cents   int64   `parquet:"cents,decimal(2:10)"`
	Wide    [5]byte `parquet:"wide,decimal(1:10)"`
	Small   int32
	Single  float32
	Missing *float64
	Nested  []int64
	Name    string `parquet:"name,dict"`
}

func TestParquetValuesAreSpelledAsInCSV(t *testing.T) {
	at := time.Date(2024, 1, 31, 17, 45, 0, 0, time.UTC)
	rows, _, err := readAll(t.TempDir(), parquetOf([]typed{{
		Local: at, Instant: at, Old: deprecated.Int96{1e9, 0, julian1970 + 1}, Day: 19753, Cents: 1250,
		Wide: [5]byte{255, 255, 255, 255, 241}, Small: -3, Single: 1.6, Nested: []int64{1, 2}, Name: "Soho",
	}}))
	want := []string{"2024-01-31T17:45:00", "2024-01-31T17:45:00Z", "1970-01-02T00:00:01", "2024-01-31", "12.5", "-1.5", "-3", "1.6", "", "Soho"}
	if err != nil || !slices.Equal(rows[1], want) {
		t.Errorf("got %q, %v", rows, err)
	}
}

func TestParquetRowsCrossPagesAndGroups(t *testing.T) {
	type row struct {
		A int64
		B string
	}
	var written []row
	for i := range 5000 {
		written = append(written, row{int64(i), fmt.Sprint("zone ", i)})
	}
	rows, _, err := readAll(t.TempDir(), parquetOf(written, parquet.MaxRowsPerRowGroup(1500), parquet.PageBufferSize(1000)))
	if err != nil || len(rows) != 5001 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	for i, cells := range rows[1:] {
		if cells[0] != fmt.Sprint(i) || cells[1] != written[i].B {
			t.Fatalf("row %d is %q", i, cells)
		}
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	packed, columnar := gzipped("a,b\n"+strings.Repeat("1,2\n", 1000)), parquetOf(make([]typed, 3))
	for want, text := range map[string]string{
		"empty":           " \n",
		"zip":             "PK\x03\x04",
		"UTF-8":           "t\x00o\x00,\x00b\x00\n\x00",
		"line 2: a quote": "a,b\n\"1,2\n3,\"4\"\n",
		"line 3: a quote": "a,b\n1,2\n\"3,4\n",
		"longer than":     "a,b\n" + strings.Repeat("x", 2*maxRowBytes),
		"columns":         strings.Repeat("a,", MaxColumns+1),
		"unpacks to":      string(gzipped("a,b\n" + strings.Repeat(strings.Repeat(" ", 1<<16)+"\n", 1<<10))),
		"cut short":       string(packed[:len(packed)-6]),
		"Parquet":         string(columnar[:len(columnar)-9]),
		"rows for each":   string(parquetOf(make([]struct{ A bool }, 1e6), parquet.Compression(&parquet.Zstd))),
	} {
		if _, _, err := readAll(t.TempDir(), []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzTable(f *testing.F) {
	f.Add([]byte("title\na;b\r\n\"1\"\"\";2\n"))
	f.Add(gzipped("a,b\n1,2\n"))
	f.Add(parquetOf(make([]typed, 3)))
	f.Add(parquetOf([]struct{ A, B string }{{"x", "y"}}, parquet.Compression(&parquet.Snappy)))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		rows, _, _ := readAll(dir, data)
		for _, cells := range rows {
			if cells != nil && len(cells) != len(rows[0]) {
				t.Fatalf("%d cells under %d names", len(cells), len(rows[0]))
			}
		}
	})
}
