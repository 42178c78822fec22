package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ridesim/city"
	"ridesim/internal/experiment"
	"ridesim/replay"
)

// briefly adds the flags of a small study, which its own flags override.
func briefly(command string, args ...string) []string {
	return append([]string{command, "--drivers", "20", "--test-days", "2"}, args...)
}

// reproduces runs a replicate's command over NATS, and checks its digest.
func reproduces(t *testing.T, run experiment.Replicate) {
	t.Helper()
	args := strings.Fields(run.Command)[1:]
	path := filepath.Join(t.TempDir(), "again.ridelog")
	if got := result[replay.Summary](t, append(args, "--log", path)...); got.Digest != run.Digest {
		t.Errorf("%s gives %s, not %s", run.Command, got.Digest, run.Digest)
	}
}

func TestCompareRanksTheLadder(t *testing.T) {
	args := briefly("compare", "--train-days", "2", "--replicates", "2")
	report := result[experiment.Report](t, args...)
	names := each(report.Results, func(c experiment.Contender) string { return c.Policy })
	if report.Baseline.Policy != "greedy" || !slices.Equal(names, []string{"q", "q-textbook", "stay", "random", "hotspot"}) {
		t.Fatalf("got %v against %s", names, report.Baseline.Policy)
	}
	for _, c := range report.Results[:3] {
		if c.Verdict != experiment.NoVerdict || c.Sees == "" || (c.Learning != nil) != strings.HasPrefix(c.Policy, "q") {
			t.Errorf("got %+v", c)
		}
		reproduces(t, c.Runs[1])
	}
	for line := range strings.Lines(succeed(t, args...)) {
		if len([]rune(line)) > 101 {
			t.Errorf("this is over 100 columns: %s", line)
		}
	}
}

func TestAPolicyAgainstItselfDiffersByZero(t *testing.T) {
	for _, args := range [][]string{{"greedy"}, {"q", "--against", "q", "--train-days", "2"}, {"q", "--against", "Q", "--train-days", "0"}} {
		c := result[experiment.Report](t, briefly("compare", args...)...).Results[0]
		if c.Judgement != (experiment.Judgement{PValue: 1, Verdict: experiment.Inconclusive}) || c.NetPerHour == 0 {
			t.Errorf("%v: got %+v", args, c)
		}
	}
}

func TestOneReplicateHasNoInterval(t *testing.T) {
	args := briefly("compare", "q", "--replicates", "1", "--train-days", "1")
	if out := succeed(t, append(args, "--json")...); !strings.Contains(out, `"ci_low_pct":null`) {
		t.Errorf("got %s", out)
	}
	if out := succeed(t, args...); strings.Contains(out, "NaN") || !strings.Contains(out, "A verdict needs --replicates 5") {
		t.Errorf("got %s", out)
	}
}

func TestCompareScenarios(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("dear.toml", []byte("seed = 9\npolicy = 'random'\n[prices]\ncommission = 0.25\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	report := result[experiment.Report](t, briefly("compare", "stay", "--versus", "dear.toml", "--versus", "prices.commission=0.25, drivers=20")...)
	file, sets := report.Results[0], report.Results[1]
	if file.Policy != "stay" || file.Verdict != experiment.Worse || file.Judgement != sets.Judgement || file.Differences["fees_per_day"].Low <= 0 {
		t.Errorf("got %+v and %+v", file, sets)
	}
	reproduces(t, file.Runs[2])
}

func TestStudiesRefuseBadSettingsFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	for want, command := range map[string]string{
		`no policy named "best"`:        "compare best",
		"q.gamma":                       "compare q:gamma=2",
		"--replicates is 0":             "compare --replicates 0",
		"--test-days is 0":              "compare --test-days 0",
		"--train-days is -1":            "compare --train-days -1",
		"--checkpoints has 101":         "compare --checkpoints 5,101",
		"must be at most":               "compare --seed 9223372036854775807",
		"holds one policy fixed":        "compare q stay --versus drivers=5",
		"share their seed":              "compare --versus seed=2",
		"gone.toml":                     "compare --versus gone.toml",
		`--shares has "25"`:             "adoption --shares 25",
		"same number of the 20 drivers": "adoption --drivers 20 --shares 1%",
		"drivers=0 policy=stay":         "sweep --vary drivers=5,0 --vary policy=stay",
		`unknown setting "driver"`:      "sweep --vary driver=5",
		"names drivers twice":           "sweep --vary drivers=5 --vary drivers=6",
		"give one of them":              "sweep --vary seed=1,2 --replicates 3",
		"split it":                      "sweep --vary drivers=1..200 --vary days=1..200",
	} {
		refuse(t, 2, want, strings.Fields(command)...)
	}
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("the refusals left %v", left)
	}
}

func TestAdoptionAndSweepAgreeWithCompare(t *testing.T) {
	t.Chdir(t.TempDir())
	study := func(command string, args ...string) []string {
		return briefly(command, append(args, "--replicates", "2", "--set", "days=2")...)
	}
	compared := result[experiment.Report](t, study("compare", "q")...).Results[0]
	points := result[experiment.AdoptionReport](t, study("adoption", "q", "--shares", "50%,1")...).Points
	if points[2].Fleet.Difference != compared.Difference || points[1].Share != 0.5 {
		t.Errorf("a full rollout gives %+v, and compare %+v", points[2].Fleet, compared.Difference)
	}
	reproduces(t, points[1].Runs[1])
	swept := result[experiment.SweepReport](t, study("sweep", "--vary", "days=1,2")...).Combinations
	if swept[1].Figures["net_per_hour"].Mean != compared.NetPerHour {
		t.Errorf("the sweep gives %+v, and compare %v", swept[1].Figures, compared.NetPerHour)
	}
	reproduces(t, swept[0].Runs[1])
	if out := succeed(t, study("sweep", "--vary", "days=1,2")...); !strings.Contains(out, "0 run now, 4 kept") {
		t.Errorf("got %s", out)
	}
}

func TestAMixedRunSaysWhatEachGroupEarned(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mixed.ridelog")
	live := result[replay.Summary](t, "run", "--drivers", "20", "--days", "2", "--set", "adoption=0.25", "--log", path).Curve[1]
	if replayed := result[replay.Summary](t, "replay", path).Curve[1]; len(live.Groups) != 2 || !slices.Equal(live.Groups, replayed.Groups) {
		t.Fatalf("the run has %+v, and its replay %+v", live, replayed)
	}
	if q, greedy := live.Groups[0], live.Groups[1]; q.Drivers != 5 || (q.NetPerHour-live.NetPerHour)*(greedy.NetPerHour-live.NetPerHour) >= 0 {
		t.Errorf("the fleet's earnings do not lie between its groups': %+v", live)
	}
	if out := succeed(t, "replay", path); !strings.Contains(out, "5 on q  15 on greedy") {
		t.Errorf("got %s", out)
	}
}

func TestARunGoesOnFromAnotherLog(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, flags := range [][]string{
		{"--seed", "7", "--set", `shocks.downpours=[{day="2", last_day="3", extra_time=1}]`},
		{"--policy", "q:pooled=true", "--set", "adoption=0.5", "--set", "others=q-textbook"},
	} {
		whole := result[replay.Summary](t, "replay", smallLog(t, flags...))
		half := smallLog(t, append(flags, "--days", "2")...)
		if rest := result[replay.Summary](t, "run", "--from", half); rest.TablesDigest != whole.TablesDigest {
			t.Errorf("%v: two days and two more give other tables than four", flags)
		}
	}
	trained := smallLog(t)
	if frozen := result[replay.Summary](t, "run", "--from", trained, "--frozen"); frozen.TablesDigest != result[replay.Summary](t, "replay", trained).TablesDigest {
		t.Error("frozen tables changed")
	}
}

// writeChangedCity writes Bengaluru with a change, and returns the file's name.
func writeChangedCity(t *testing.T, name string, change func(*city.City)) string {
	c, err := city.Parse(city.Bengaluru().Marshal())
	if err == nil {
		change(c)
		err = os.WriteFile(name, c.Marshal(), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return name
}

func TestATrainedFleetMovesToAChangedCity(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "run", "--drivers", "20", "--days", "2", "--policy", "q-textbook", "--log", "trained.ridelog")
	changed := writeChangedCity(t, "changed.toml", func(c *city.City) { c.Zones[0].Demand = 100 * c.Zones[0].Demand }) // this moves hubs and regions
	moved := result[replay.Summary](t, "run", "--from", "trained.ridelog", "--city", changed, "--log", "moved.ridelog")
	for _, command := range []string{"replay", "verify"} {
		if got := result[replay.Summary](t, command, "moved.ridelog"); got.Digest != moved.Digest {
			t.Errorf("%s gives another digest", command)
		}
	}
	report := result[experiment.Report](t, "compare", "--from", "trained.ridelog", "--city", changed, "--replicates", "2", "--test-days", "1")
	runs := report.Results[0].Runs
	if report.TrainDays != 0 || runs[0].Seed != runs[1].Seed || runs[0].Digest == runs[1].Digest {
		t.Errorf("got %+v", report)
	}
	reproduces(t, runs[1])
	reproduces(t, report.Baseline.Runs[1])

	swapped := writeChangedCity(t, "swapped.toml", func(c *city.City) { c.Zones[0], c.Zones[1] = c.Zones[1], c.Zones[0] })
	for want, flags := range map[string]string{
		"for policy q-textbook, not q": "--policy q",
		"drivers 1 to 20":              "--drivers 21",
		"cells":                        "--policy q-textbook:slot_hours=6",
		"needs":                        "--policy q-textbook:rule=double-q",
		"pooled is false":              "--policy q-textbook:pooled=true",
		"must keep the log's zones":    "--city " + swapped,
	} {
		refuse(t, 2, want, strings.Fields(fmt.Sprint("run --from trained.ridelog ", flags))...)
	}
	refuse(t, 2, "not q", "compare", "q", "--from", "trained.ridelog")
	refuse(t, 1, "has no Q-tables", "run", "--from", smallLog(t, "--policy", "stay"))
}
