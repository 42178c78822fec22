package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ridesim/internal/runner"
	"ridesim/internal/scenario"
	"ridesim/replay"
)

type exported struct {
	Rows     int
	Complete bool
}

func TestExportRefusesBeforeWriting(t *testing.T) {
	log, folder := smallLog(t, "--policy", "stay"), t.TempDir()
	out := filepath.Join(folder, "out.csv")
	refuse(t, 2, "choose from requests, transitions", "export", log, "--table", "trips", "--out", out)
	refuse(t, 2, ".csv or .parquet", "export", log, "--table", "curve", "--out", filepath.Join(folder, "out.xlsx"))
	refuse(t, 2, "--out is missing", "export", log, "--table", "curve")
	refuse(t, 2, "drivers 1 to 40", "export", log, "--table", "shifts", "--out", out, "--driver", "0")
	refuse(t, 2, "days 1 to 4", "export", log, "--table", "shifts", "--out", out, "--day", "5")
	refuse(t, 2, "leave out --driver", "export", log, "--table", "heat", "--out", out, "--driver", "1")
	refuse(t, 2, "does not learn", "export", log, "--table", "q", "--out", out)
	refuse(t, 1, "does not exist", "export", log, "--table", "curve", "--out", filepath.Join(folder, "no", "out.csv"))
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("refusals left %v", left)
	}

	succeed(t, "export", log, "--table", "curve", "--out", out)
	before, _ := os.ReadFile(out)
	refuse(t, 1, "pick another name", "export", log, "--table", "shifts", "--out", out)
	if after, _ := os.ReadFile(out); len(before) == 0 || string(after) != string(before) {
		t.Error("the first export was overwritten")
	}
}

func TestExportOfADamagedLogLeavesNoFile(t *testing.T) {
	log, folder := smallLog(t, "--days", "12"), t.TempDir()
	data, _ := os.ReadFile(log)
	for i := len(data) / 2; i < len(data); i += 997 {
		data[i] ^= 1
	}
	if err := os.WriteFile(log, data, 0o666); err != nil {
		t.Fatal(err)
	}
	refuse(t, 1, "damaged", "export", log, "--table", "transitions", "--out", filepath.Join(folder, "out.csv"))
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("the failure left %v", left)
	}
}

func TestExportReadsAnIncompleteLogToItsEnd(t *testing.T) {
	for _, days := range []int{0, 2} {
		folder := t.TempDir()
		log := filepath.Join(folder, "cut.ridelog")
		s, err := scenario.Resolve(scenario.Source{Sets: []string{"drivers=2", "days=9"}})
		if err != nil {
			t.Fatal(err)
		}
		run, err := runner.Create(log, s, nil)
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		_, _ = run.Finish(ctx, runner.Options{OnDay: func(s *replay.Summary) {
			if len(s.Curve) == days {
				stop()
			}
		}})
		stop()
		run.Close()

		want := result[replay.Summary](t, "replay", log)
		for table, rows := range map[string]int{"requests": int(want.Requests), "transitions": int(want.Transitions), "shifts": 2 * days, "curve": days} {
			if got := result[exported](t, "export", log, "--table", table, "--out", filepath.Join(folder, table+".parquet")); got != (exported{Rows: rows}) {
				t.Errorf("%s after %d days: got %+v, want %d rows", table, days, got, rows)
			}
		}
		if text := succeed(t, "export", log, "--table", "q", "--out", filepath.Join(folder, "q.csv")); !strings.Contains(text, "incomplete") {
			t.Errorf("got %q", text)
		}
	}
}
