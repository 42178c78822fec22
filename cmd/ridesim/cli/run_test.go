package cli

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ridesim/internal/journal"
	"ridesim/internal/testkit"
)

type object = map[string]any

func TestReplayAndVerifyGiveTheLiveResult(t *testing.T) {
	for _, policy := range []string{
		"q", "q-textbook", "greedy", "stay", "random", "hotspot",
		"q:rule=sarsa,lambda=0.7", "q:rule=expected-sarsa,explore=softmax", "q-textbook:rule=double-q,pooled=true",
	} {
		log := filepath.Join(t.TempDir(), "x.ridelog")
		live := result[object](t, "run", "--drivers", "70", "--days", "3", "--policy", policy, "--set", "freeze_from_day=3", "--log", log)
		replayed := result[object](t, "replay", log)
		for key, want := range live {
			if !reflect.DeepEqual(replayed[key], want) {
				t.Errorf("%s: replay gives %s = %v, and the run gave %v", policy, key, replayed[key], want)
			}
		}
		if got := result[object](t, "verify", log)["digest"]; got != live["digest"] || live["complete"] != true || live["served"] == 0.0 {
			t.Errorf("%s: verify gives %v for the run %v", policy, got, live)
		}
	}
}

func TestDriversCurvesAddUpToTheFleets(t *testing.T) {
	type curve []struct {
		Return   float64
		Coverage float64
		TDError  float64 `json:"td_error"`
	}
	log := smallLog(t, "--drivers", "3", "--requests-per-day", "2000")
	fleet, sum := result[struct{ Learning curve }](t, "replay", log).Learning, 0.0
	for _, driver := range []string{"1", "2", "3"} {
		sum += result[struct{ Curve curve }](t, "replay", log, "--driver", driver).Curve[3].Return
	}
	if gap := sum/3 - fleet[3].Return; gap*gap > 1e-18 || fleet[3].Coverage <= fleet[0].Coverage || fleet[3].TDError <= 0 {
		t.Errorf("the drivers' mean return is %v, and the fleet's curve is %+v", sum/3, fleet)
	}
	refuse(t, 2, "drivers 1 to 3", "replay", log, "--driver", "4")
}

func TestTableReadsAsZoneTimeAction(t *testing.T) {
	for _, policy := range []string{"q", "q-textbook"} {
		row := result[tableRow](t, "table", smallLog(t, "--policy", policy), "--zone", "indiranagar", "--time", "6:40 pm")
		var actions []string
		for _, entry := range row.Actions {
			actions = append(actions, entry.Action)
		}
		if all := strings.Join(actions, "; "); row.Time != "18:40" || !strings.Contains(all, "wait") || !strings.Contains(all, "go to Domlur") {
			t.Errorf("%s: got %+v", policy, row)
		}
	}
	refuse(t, 2, "no Q-table", "table", smallLog(t, "--policy", "stay"), "--zone", "Domlur")
	refuse(t, 2, "Domlur", "table", smallLog(t), "--zone", "Domlor")
}

func TestALogIsNeverOverwritten(t *testing.T) {
	t.Chdir(t.TempDir())
	args := []string{"run", "--drivers", "5", "--days", "1"}
	first, second := result[object](t, args...)["log"], result[object](t, args...)["log"]
	if first != "run-1.ridelog" || second != "run-2.ridelog" {
		t.Errorf("the logs are %v and %v", first, second)
	}
	before := testkit.Read(t, "run-1.ridelog")
	refuse(t, 1, "exists", append(args, "--seed", "2", "--log", "run-1.ridelog")...)
	refuse(t, 2, "drivers is 5 there, not 6", "run", "--resume", "--log", "run-1.ridelog", "--drivers", "6")
	succeed(t, append(args, "--city", "Bengaluru", "--resume", "--log", "run-1.ridelog")...)
	if !bytes.Equal(before, testkit.Read(t, "run-1.ridelog")) {
		t.Error("the log changed")
	}
}

func TestBadSettingsAreNamedBeforeAnyWork(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, name := range map[string]string{
		"--drivers 0": "drivers", "--drivers -3": "drivers", "--drivers 1e12": "drivers", "--drivers many": "drivers",
		"--days 0": "days", "--requests-per-day 0": "requests_per_day", "--requests-per-day 99999999999": "requests_per_day",
		"--shards 0": "--shards", "--policy clever": "clever", "--policy q:alpha=2": "q.alpha", "--policy q:alfa=0.1": "q.alpha",
		"--set prices.per_km=NaN": "prices.per_km", "--set q.gamma=inf": "q.gamma", "--set driver=5": "drivers", "--set days": "days",
		"--set market.tick_seconds=70": "market.tick_seconds", "--set start_date=1-2-3": "start_date", "--set format=2": "format",
		"--drivers 1000000 --policy q-textbook": "drivers", "--city atlantis": "atlantis", "--scenario none.toml": "none.toml",
		"--resume": "--log",
	} {
		refuse(t, 2, name, append([]string{"run"}, strings.Fields(flags)...)...)
	}
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("refused runs left %v", left)
	}
}

func TestFlagsGoOnTopOfAScenarioFile(t *testing.T) {
	digest := func(flags ...string) any {
		return result[object](t, append([]string{"run", "--log", filepath.Join(t.TempDir(), "x")}, flags...)...)["digest"]
	}
	file := testkit.Write(t, "s.toml", []byte("\ufeffdrivers = 30\r\ndays = 9\r\ncity = 'near.toml'\r\n[prices]\r\ncommission = 0.2\r\n"))
	if err := os.WriteFile(filepath.Join(filepath.Dir(file), "near.toml"), []byte(succeed(t, "city", "show", "--toml")), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := []string{"--drivers", "30", "--days", "2", "--requests-per-day", "540"}
	if got := digest("--scenario", file, "--days", "2"); got != digest(append(flags, "--set", "prices.commission=0.2")...) || got == digest(flags...) {
		t.Error("the file and the flags do not give the same run")
	}
	if log := smallLog(t, "--scenario", file); strings.Contains(string(mustHeader(t, log)), "near.toml") {
		t.Error("the log holds a local path")
	}
}

func mustHeader(t *testing.T, path string) []byte {
	t.Helper()
	log, err := journal.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	return log.Header().Scenario
}

func TestDamagedLogsNeverGiveAWrongCurve(t *testing.T) {
	path := smallLog(t)
	whole, want := testkit.Read(t, path), result[struct{ Curve []object }](t, "replay", path).Curve
	for _, data := range [][]byte{{}, []byte("day,net\n1,2\n"), whole[:100], whole[:len(whole)/2]} {
		bad := testkit.Write(t, "bad.ridelog", data)
		for _, command := range [][]string{{"replay"}, {"verify"}, {"run", "--resume", "--log"}} {
			refuse(t, 1, "bad.ridelog", append(command, bad)...)
		}
	}
	random, caught := rand.New(rand.NewPCG(1, 2)), 0
	for range 40 {
		flipped := bytes.Clone(whole)
		flipped[random.IntN(len(flipped))] ^= 1 << random.IntN(8)
		bad := testkit.Write(t, "bad.ridelog", flipped)
		if _, stderr, code := ridesim(t, "replay", bad); code == 1 && strings.Count(stderr, "\n") == 1 {
			caught++
		} else if got := result[struct{ Curve []object }](t, "replay", bad).Curve; !reflect.DeepEqual(got, want[:len(got)]) {
			t.Errorf("a flipped bit gives the curve %v", got)
		}
	}
	if caught == 0 {
		t.Error("no flip was noticed")
	}

	writer, err := journal.Resume(path)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	refuse(t, 1, "writing", "replay", path)
}

func TestADamagedLogIsNotToldToResume(t *testing.T) {
	log := smallLog(t)
	data := testkit.Must(os.ReadFile(log))
	j := testkit.Must(journal.Open(log))
	link := testkit.Must(j.Link(1))
	testkit.OK(t, j.Close())
	testkit.OK(t, os.WriteFile(log, bytes.ReplaceAll(data, link[:], make([]byte, len(link))), 0o600))
	if _, said, code := ridesim(t, "run", "--resume", "--log", log); code != 1 || !strings.Contains(said, "day 1") || strings.Contains(said, "--resume") {
		t.Errorf("exit %d: %s", code, said)
	}
}
