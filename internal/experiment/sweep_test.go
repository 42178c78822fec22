package experiment

import (
	"bytes"
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ridesim/internal/testkit"
)

func TestParseAxis(t *testing.T) {
	for text, want := range map[string]string{
		"drivers=10, 20":        "drivers|10|20",
		"Requests-Per-Day=1..3": "requests_per_day|1|2|3",
		"city=../a.toml,b.toml": "city|../a.toml|b.toml",
		"policy=stay,q:alpha=0.1,rule=sarsa,q:alpha=0.2,greedy": "policy|stay|q:alpha=0.1,rule=sarsa|q:alpha=0.2|greedy",
		`shocks.crowds=[],[{day="1",zone="a],b"}]`:              `shocks.crowds|[]|[{day="1",zone="a],b"}]`,
	} {
		axis, err := ParseAxis(text)
		if got := axis.Key + "|" + strings.Join(axis.Values, "|"); got != want || err != nil {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"drivers": "a key and its values", "drivers=": "empty", "drivers=1,,2": "empty", "drivers=1..3,2": "2 twice",
		"seed=5..1": "write 1..5", "seed=0..9223372036854775807": "at most", "seed=1..9000,10001..19000": "at most", "city=a\nb": "one line",
	} {
		if _, err := ParseAxis(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func newSweep(t *testing.T, base Arm, vary ...string) *Sweep {
	t.Helper()
	s, err := NewSweep(base.Scenario, each(vary, func(text string) Axis {
		axis, err := ParseAxis(text)
		testkit.OK(t, err)
		return axis
	}), Design{Replicates: 2, TrainDays: 1, TestDays: 1})
	testkit.OK(t, err)
	return s
}

// stopped gives up after so many jobs.
type stopped int

func (n stopped) Run(ctx context.Context, b Batch) error {
	b.Len = int(n)
	if err := (Local{}).Run(ctx, b); err != nil {
		return err
	}
	return context.Canceled
}

// A crash leaves some prefix of what was appended. Every prefix must give back just its whole rows.
func TestASweepSurvivesAnyCut(t *testing.T) {
	path, s := filepath.Join(t.TempDir(), "sweep.csv"), newSweep(t, arm(t, "q"), "policy=stay,q:alpha=0.1,rule=sarsa")
	_, err := s.Run(t.Context(), backwards{}, path)
	testkit.OK(t, err)
	whole := testkit.Read(t, path)
	for cut := bytes.IndexByte(whole, '\n'); cut < len(whole); cut++ {
		got := &table{path, s, make([]Replicate, 4), make([]bool, 4)}
		testkit.OK(t, got.read(whole[:cut]))
		if want := bytes.Count(whole[:cut+1], []byte("\n")) - 1; got.finished() != want {
			t.Fatalf("%q holds %d cells, not %d", whole[:cut], want, got.finished())
		}
	}

	for name, c := range map[string]struct {
		left []byte
		runs int
	}{
		"cut short":              {whole[:len(whole)-9], 1},
		"empty":                  {nil, 4},
		"saved by a spreadsheet": {append([]byte("\ufeff"), bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n"))...), 0},
	} {
		testkit.OK(t, os.WriteFile(path, c.left, 0o666))
		report, err := s.Run(t.Context(), Local{}, path)
		testkit.OK(t, err)
		if report.Ran != c.runs || !bytes.Equal(testkit.Read(t, path), whole) {
			t.Errorf("%s: ran %d cells, and left\n%s", name, report.Ran, testkit.Read(t, path))
		}
	}

	testkit.OK(t, os.Remove(path))
	if _, err := s.Run(t.Context(), stopped(3), path); err == nil || !strings.Contains(err.Error(), "holds 3 of 4 cells") {
		t.Errorf("got %v", err)
	}
	if report, err := s.Run(t.Context(), Local{}, path); err != nil || report.Ran != 1 || !bytes.Equal(testkit.Read(t, path), whole) {
		t.Errorf("after a stop, got %+v, %v", report, err)
	}
}

func TestASweepTakesOnlyItsOwnTable(t *testing.T) {
	path, base := filepath.Join(t.TempDir(), "sweep.csv"), arm(t, "stay")
	_, err := newSweep(t, base, "drivers=5,6").Run(t.Context(), Local{}, path)
	testkit.OK(t, err)
	whole := testkit.Read(t, path)
	for want, s := range map[string]*Sweep{
		"its columns are others": newSweep(t, base, "requests_per_day=5,6"),
		"line 4":                 newSweep(t, base, "drivers=5,7"),
		"line 2":                 newSweep(t, arm(t, "stay", "prices.commission=0.1"), "drivers=5,6"),
	} {
		if _, err := s.Run(t.Context(), Local{}, path); err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(testkit.Read(t, path), whole) {
			t.Errorf("got %v, want %q and the file untouched", err, want)
		}
	}
	report, err := newSweep(t, base, "drivers=4..6", "seed=1..3").Run(t.Context(), Local{}, path)
	if err != nil || report.Skipped != 4 || report.Ran != 5 {
		t.Errorf("a larger grid: got %+v, %v", report, err)
	}
}

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	base := arm(t, "stay")
	t.Chdir(t.TempDir())
	testkit.OK(t, os.WriteFile("=cmd.toml", base.Scenario.Model.City.Marshal(), 0o666))
	_, err := newSweep(t, base, "city==cmd.toml", "seed=1").Run(t.Context(), Local{}, "sweep.csv")
	testkit.OK(t, err)
	rows, err := csv.NewReader(bytes.NewReader(testkit.Read(t, "sweep.csv"))).ReadAll()
	if testkit.OK(t, err); !slices.Equal(rows[1][:2], []string{"'=cmd.toml", "1"}) {
		t.Errorf("got %q", rows[1])
	}
}
