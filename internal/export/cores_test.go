package export

import (
	"bytes"
	"context"
	"io"
	"strconv"
	"testing"
)

// counting is a job whose rows count from 0, and whose source ends with the given error.
func counting(rows int, end error) *Job {
	var l layout[int]
	l.add("n", integer, "", "", func(n *int) int64 { return int64(*n) })
	return &Job{format: newCSV, sheet: l.sheet(1, func(_ context.Context, emit func(int) error) error {
		for n := range rows {
			if err := emit(n); err != nil {
				return err
			}
		}
		return end
	})}
}

func TestRowsKeepTheirOrderAcrossBatches(t *testing.T) {
	for _, rows := range []int{0, 1, runRows, batchRows - 1, batchRows, batchRows + 1, 3*batchesInFlight*batchRows + runRows + 1} {
		want := []byte("n\n")
		for n := range rows {
			want = append(strconv.AppendInt(want, int64(n), 10), '\n')
		}
		var got bytes.Buffer
		if n, err := counting(rows, nil).Write(t.Context(), &got); err != nil || n != rows || !bytes.Equal(got.Bytes(), want) {
			t.Errorf("%d rows: got %d and error %v, or the text differs", rows, n, err)
		}
	}
}

func TestALateReadErrorIsReported(t *testing.T) {
	if _, err := counting(3*batchesInFlight*batchRows, io.ErrUnexpectedEOF).Write(t.Context(), io.Discard); err != io.ErrUnexpectedEOF {
		t.Errorf("got %v", err)
	}
}
