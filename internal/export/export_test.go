package export

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/logtest"
	"ridesim/internal/runner"
	"ridesim/internal/testkit"
	"ridesim/internal/trips/table"
	"ridesim/replay"
)

// simulate runs a scenario, and returns its log and summary.
func simulate(t testing.TB, sets ...string) (*replay.Log, *replay.Summary) {
	t.Helper()
	run, err := runner.Create(filepath.Join(t.TempDir(), "run.ridelog"), logtest.Scenario(t, sets...), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { run.Close() })
	return run.Log, testkit.Must(run.Finish(t.Context(), runner.Options{}))
}

func write(t testing.TB, log *replay.Log, r Query) []byte {
	t.Helper()
	var file bytes.Buffer
	testkit.Must(testkit.Must(NewJob(log, r)).Write(t.Context(), &file))
	return file.Bytes()
}

// A record is a row by column name.
type record map[string]string

func (r record) number(column string) float64 { return testkit.Must(strconv.ParseFloat(r[column], 64)) }

func records(t testing.TB, log *replay.Log, r Query) (rows []record) {
	t.Helper()
	r.Path = "table.csv"
	lines := testkit.Must(csv.NewReader(bytes.NewReader(write(t, log, r))).ReadAll())
	for _, line := range lines[1:] {
		row := record{}
		for i, name := range lines[0] {
			row[name] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func sum(rows []record, column string) (total float64) {
	for _, r := range rows {
		total += r.number(column)
	}
	return total
}

func where(rows []record, column, value string) []record {
	return slices.DeleteFunc(slices.Clone(rows), func(r record) bool { return r[column] != value })
}

func TestTotalsEqualTheRuns(t *testing.T) {
	log, summary := simulate(t, "drivers=70", "days=3", "prices.commission=0.1", "market.surge_cap=2", "market.rider_cancel_rate=0.02")
	all := replay.Sum(summary.Curve)
	tables := map[string][]record{}
	for _, name := range []string{"requests", "transitions", "shifts", "curve", "heat"} {
		tables[name] = records(t, log, Query{Table: name})
	}
	served, steps := where(tables["requests"], "outcome", "served"), tables["transitions"]
	check := func(what string, got, want float64) {
		if want == 0 || math.Abs(got/want-1) > 1e-5 {
			t.Errorf("%s: got %v, want %v", what, got, want)
		}
	}
	check("requests", float64(len(tables["requests"])), float64(summary.Requests))
	check("served", float64(len(served)), float64(summary.Served))
	check("fares", sum(served, "fare"), float64(all.Fare)/100)
	check("km", sum(served, "km"), float64(all.PaidMetres)/1000)
	check("waits", sum(served, "wait_minutes"), float64(all.WaitSeconds)/60)
	check("transitions", float64(len(steps)), float64(summary.Transitions))
	check("rewards", sum(steps, "reward"), all.Net())
	check("their parts", sum(steps, "fare")+sum(steps, "fee")+sum(steps, "running_cost")+sum(steps, "trip_home"), all.Net())
	check("durations", sum(steps, "duration"), float64(all.Seconds))
	check("episodes", float64(len(where(steps, "terminated", "true"))), 70*3)
	check("heat cells", float64(len(tables["heat"])), float64(3*288*log.Map.Zones()))
	check("cancellations", float64(len(where(steps, "outcome", "cancelled"))), float64(all.ByFate[event.RiderCancelled]))
	for _, name := range []string{"shifts", "curve"} {
		rows := tables[name]
		check(name+" net", sum(rows, "net"), all.Net())
		check(name+" parts", sum(rows, "fare")+sum(rows, "fee")+sum(rows, "running_cost"), all.Net())
		check(name+" seconds", sum(rows, "seconds"), float64(all.Seconds))
		check(name+" empty km", sum(rows, "empty_km"), float64(all.EmptyMetres)/1000)
	}
	for i, p := range summary.Curve {
		if row := tables["curve"][i]; row.number("net_per_hour") != p.NetPerHour || row.number("served_share") != p.ServedShare || row["date"] != p.Date.String() {
			t.Errorf("the curve has %v, want %+v", row, p)
		}
	}
}

func TestFiltersKeepTheSameRows(t *testing.T) {
	log, _ := simulate(t, "drivers=70", "days=3")
	driver, day := 66, 2
	for _, name := range []string{"requests", "transitions", "shifts"} {
		want := where(where(records(t, log, Query{Table: name}), "driver", "66"), "day", "2")
		if got := records(t, log, Query{Table: name, Driver: &driver, Day: &day}); len(want) == 0 || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got %d rows, want %d, or they differ", name, len(got), len(want))
		}
	}
	shift := records(t, log, Query{Table: "shifts", Driver: &driver, Day: &day})[0]
	if got := records(t, log, Query{Table: "curve", Driver: &driver, Day: &day}); len(got) != 1 || got[0]["net"] != shift["net"] || got[0]["requests"] != "" {
		t.Errorf("her curve is %v, and her shift %v", got, shift)
	}
}

func TestTransitionsAgreeWithTheDebuggerAndTheOtherTables(t *testing.T) {
	log, _ := simulate(t, "drivers=40", "days=2")
	driver, day := 7, 2
	rows := records(t, log, Query{Table: "transitions", Driver: &driver, Day: &day})
	asked, maps := records(t, log, Query{Table: "requests", Day: &day}), records(t, log, Query{Table: "heat", Day: &day})
	places := records(t, log, Query{Table: "zones"})
	shift := testkit.Must(log.Shift(t.Context(), driver, day))
	if len(rows) != len(shift.Decisions) || len(where(rows, "outcome", "rode")) == 0 {
		t.Fatalf("got %d rows for %d decisions, or no ride", len(rows), len(shift.Decisions))
	}
	for i, r := range rows {
		d := shift.Decisions[i]
		var offers [][3]float64
		var moves []int
		place := places[int(r.number("zone_index"))]
		if err := errors.Join(json.Unmarshal([]byte(r["offers"]), &offers), json.Unmarshal([]byte(place["moves"]), &moves)); err != nil {
			t.Fatal(err)
		}
		// This is the rule that docs/export.md gives for q.
		if r["may_move"] == "false" || len(offers) > 0 {
			moves = nil
		}
		if home := int(r.number("home_index")); r["may_move"] == "true" && r.number("shift_end")-r.number("seconds") < 2*3600 &&
			home != int(r.number("zone_index")) && !slices.Contains(moves, home) {
			moves = append(moves, home)
		}
		if r["decision"] != d.ID.String() || r["time"][:5] != d.Time || r["zone"] != d.Zone || place["zone"] != d.Zone ||
			math.Abs(r.number("reward")-d.Reward) > 1e-9 || math.Abs(r.number("duration")/60-d.Minutes) > 1e-9 ||
			float32(r.number("probability")) != d.Probability || (r["exploring"] == "true") != (d.Why == "exploring") ||
			r["outcome"] != d.Outcome || 1+len(moves)+len(offers) != len(d.Options) ||
			r["action"] != d.Options[d.Chosen-1].Verb || r.number("to_index") != float64(d.Options[d.Chosen-1].ToIndex) {
			t.Errorf("the row is %v, and the debugger has %+v", r, d)
		}
		if r["outcome"] == "rode" {
			request, offer := asked[int(r.number("request"))-1], offers[int(r.number("offer"))]
			if request["driver"] != "7" || request["fare"] != r["fare"] || request["origin_id"] != places[int(offer[0])]["zone_id"] || offer[2] != r.number("fare") {
				t.Errorf("the row is %v, and its request %v", r, request)
			}
		}
		seen := maps[min(int(r.number("seconds"))/300, 287)*len(places)+int(r.number("zone_index"))]
		for column, cell := range r {
			if name, ok := strings.CutPrefix(column, "heat_"); ok && seen[name] != cell {
				t.Errorf("%s has %s %s, and the heat table %s", d.ID, column, cell, seen[name])
			}
			if name, ok := strings.CutPrefix(column, "next_"); ok && i+1 < len(rows) && rows[i+1][name] != cell {
				t.Errorf("%s has %s %s, and the next row %s", d.ID, column, cell, rows[i+1][name])
			}
		}
		if (r["terminated"] == "true") != (i == len(rows)-1) {
			t.Errorf("%s has terminated %s", d.ID, r["terminated"])
		}
	}
}

func TestQIsTheTableAfterTheDay(t *testing.T) {
	for _, policy := range []string{"q", "q-textbook", "q:pooled=true,rule=double-q"} {
		log, _ := simulate(t, "drivers=6", "requests_per_day=2000", "days=3", "policy="+policy)
		driver, day := 4, 2
		rows, fold := records(t, log, Query{Table: "q", Driver: &driver, Day: &day}), testkit.Must(log.Fold(log.Whole()))
		if err := fold.Through(t.Context(), day); err != nil {
			t.Fatal(err)
		}
		if sum(rows, "visits") == 0 {
			t.Errorf("%s: %d rows have no visits", policy, len(rows))
		}
		states := 0
		for ; len(rows) > 0; states++ {
			want := fold.Fleet.Appraise(3, event.Zone(rows[0].number("zone_index")), testkit.Must(event.ParseClock(rows[0]["time"])))
			for i, w := range want {
				if r := rows[i]; r["to"] != log.Map.Places[w.To].Name || math.Abs(r.number("value")-w.Value) > 0.00051 || r["day"] != "2" {
					t.Fatalf("%s: got %v, want %+v", policy, r, w)
				}
			}
			rows = rows[len(want):]
		}
		if states%log.Map.Zones() != 0 || states < 4*log.Map.Zones() {
			t.Errorf("%s: %d states do not cover each zone through a shift", policy, states)
		}
	}
}

// awkward names need quotes, or would run as formulas.
var awkward = []string{"=1+1", "+91 Nagar", "-x", "@home", `say "hi", twice`, "ಇಂದಿರಾನಗರ"}

func awkwardLog(t *testing.T) *replay.Log {
	c, path := city.Bengaluru(), filepath.Join(t.TempDir(), "city.toml")
	for i, name := range awkward {
		c.Zones[i].Name = name
	}
	if err := os.WriteFile(path, c.Marshal(), 0o666); err != nil {
		t.Fatal(err)
	}
	log, _ := simulate(t, "drivers=3", "requests_per_day=1500", "days=1", "city="+path)
	return log
}

func TestFormulasStayText(t *testing.T) {
	rows := records(t, awkwardLog(t), Query{Table: "zones"})
	for i, want := range []string{"'=1+1", "'+91 Nagar", "'-x", "'@home", awkward[4], awkward[5]} {
		if rows[i]["zone"] != want {
			t.Errorf("got %q, want %q", rows[i]["zone"], want)
		}
	}
	for text, want := range map[string]string{"\tx": "'\tx", "\rx": "\"'\rx\"", "a=b": "a=b", "": ""} {
		if got := csvField(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestParquetHoldsWhatCSVDoes(t *testing.T) {
	log := awkwardLog(t)
	for _, each := range Tables {
		path := filepath.Join(t.TempDir(), "table.parquet")
		if err := os.WriteFile(path, write(t, log, Query{Table: each.Name, Path: path}), 0o666); err != nil {
			t.Fatal(err)
		}
		file := testkit.Must(table.Open(path, nil))
		defer file.Close()
		file.SelectAll()
		lines := testkit.Must(csv.NewReader(bytes.NewReader(write(t, log, Query{Table: each.Name, Path: "table.csv"}))).ReadAll())
		if !slices.Equal(file.Header, lines[0]) {
			t.Fatalf("%s: the columns are %v and %v", each.Name, file.Header, lines[0])
		}
		for _, line := range lines[1:] {
			if err := file.Next(); err != nil {
				t.Fatalf("%s: %v", each.Name, err)
			}
			for i, got := range file.Cells() {
				if !sameCell(lines[0][i], got, line[i]) {
					t.Fatalf("%s, row %d: %s is %q in Parquet and %q in CSV", each.Name, file.Line(), lines[0][i], got, line[i])
				}
			}
		}
		if err := file.Next(); err != io.EOF {
			t.Errorf("%s: after the last row came %v", each.Name, err)
		}
	}
}

func sameCell(column, inParquet, inCSV string) bool {
	if slices.Contains(awkward[:4], inParquet) {
		return "'"+inParquet == inCSV
	}
	a, errA := strconv.ParseFloat(inParquet, 64)
	b, errB := strconv.ParseFloat(inCSV, 64)
	return inParquet == inCSV || errA == nil && errB == nil && (a == b || column == "probability" && float32(a) == float32(b))
}

func TestParquetComesInBoundedGroups(t *testing.T) {
	log, _ := simulate(t, "drivers=2", "days=5")
	data := write(t, log, Query{Table: "heat", Path: "heat.PARQUET"})
	file := testkit.Must(parquet.OpenFile(bytes.NewReader(data), int64(len(data))))
	if rows := int64(5 * 288 * log.Map.Zones()); file.NumRows() != rows || len(file.RowGroups()) != int(rows/groupRows)+1 {
		t.Errorf("got %d rows in %d groups", file.NumRows(), len(file.RowGroups()))
	}
}

func TestNumbersAreSpelledAsFmtWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64Range(-1e14, 1e14).Draw(t, "n")
		got := fmt.Sprintf("%s %s %s", integer.csv(nil, n), hundredths.csv(nil, n), thousandths.csv(nil, n))
		if want := fmt.Sprintf("%d %.2f %.3f", n, float64(n)/100, float64(n)/1000); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		day, at := event.Date(rapid.IntRange(0, 1e6).Draw(t, "date")), event.Time(rapid.IntRange(0, 3*86400).Draw(t, "time"))
		got = fmt.Sprintf("%s %s", timestamp.csv(nil, timestampCell(day, at)), clock.csv(nil, int64(at)))
		if want := day.At(at).Format("2006-01-02T15:04:05 15:04:05"); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestFailuresAreReported(t *testing.T) {
	log, _ := simulate(t, "drivers=3", "days=2")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, each := range Tables {
		for extension := range formats {
			r := Query{Table: each.Name, Path: extension}
			if _, err := testkit.Must(NewJob(log, r)).Write(t.Context(), fullDisk{}); !errors.Is(err, io.ErrShortWrite) {
				t.Errorf("%s%s on a full disk gave %v", each.Name, extension, err)
			}
			if _, err := testkit.Must(NewJob(log, r)).Write(cancelled, io.Discard); !errors.Is(err, context.Canceled) && !each.anyDay {
				t.Errorf("%s%s, interrupted, gave %v", each.Name, extension, err)
			}
		}
	}
}

func BenchmarkExport(b *testing.B) {
	log, _ := simulate(b, "days=10")
	for _, name := range []string{"requests", "transitions"} {
		for _, format := range []string{"csv", "parquet"} {
			b.Run(name+"/"+format, func(b *testing.B) {
				b.ReportAllocs()
				rows := 0
				for b.Loop() {
					rows += testkit.Must(testkit.Must(NewJob(log, Query{Table: name, Path: "." + format})).Write(b.Context(), io.Discard))
				}
				b.ReportMetric(float64(rows)/b.Elapsed().Seconds(), "rows/s")
			})
		}
	}
}
