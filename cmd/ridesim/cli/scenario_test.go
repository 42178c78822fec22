package cli

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"ridesim/event"
	"ridesim/internal/scenario"
	"ridesim/internal/survey"
)

type funnelResult struct {
	Digest           string
	Requests, Served float64
	Funnel           event.Stages
}

func runSmall(t *testing.T, flags ...string) (r funnelResult, log string) {
	t.Helper()
	log = filepath.Join(t.TempDir(), "lever.ridelog")
	return result[funnelResult](t, append([]string{"run", "--drivers", "40", "--days", "1", "--policy", "stay", "--log", log}, flags...)...), log
}

func TestABuiltInScenarioRunsByNameOrFromItsPrintedFile(t *testing.T) {
	listed := result[struct{ Scenarios []scenario.BuiltIn }](t, "scenario").Scenarios
	if len(listed) < 7 {
		t.Fatalf("got %v", listed)
	}
	list := succeed(t, "scenario")
	for _, b := range listed {
		if b.About == "" || !strings.Contains(list, b.About) || succeed(t, "scenario", b.Name) != b.TOML {
			t.Errorf("%s is not listed and printed", b.Name)
		}
		byName, _ := runSmall(t, "--scenario", strings.ToUpper(b.Name))
		for _, text := range []string{b.TOML, succeed(t, "scenario", b.Name, "--drivers", "40")} {
			if byFile, _ := runSmall(t, "--scenario", saveScenario(t, text)); byFile != byName {
				t.Errorf("%s: its file gives %v, and its name %v", b.Name, byFile, byName)
			}
		}
	}
	if keys := result[map[string]string](t, "scenario", "--keys"); keys["market.dispatch"] != "broadcast" || keys["market.surge_cap"] != "1" {
		t.Errorf("got %v", keys)
	}
}

func TestLeversReplayAndVerifyOnAnyNumberOfShards(t *testing.T) {
	levers := []string{"--days", "2", "--policy", "rebalance", "--set", "adoption=0.5", "--set", "others=q", "--scenario", saveScenario(t, `
[market]
dispatch = "batch"
surge_cap = 2
pickup_limit_minutes = 10
rider_cancel_rate = 0.03
driver_cancel_rate = 0.03
[shocks]
downpours = [{day = 1, from = 17:00:00, to = "7pm", extra_time = 0.5}]
crowds = [{day = 2026-06-02, zone = "indiranagar", leaving = 200}]
closures = [{day = 1, last_day = "end", through = ["HSR Layout", "Bellandur"], extra_minutes = 20}]
`)}
	live, log := runSmall(t, levers...)
	if sharded, _ := runSmall(t, append(levers, "--shards", "7")...); sharded != live {
		t.Errorf("7 shards give %v, and one %v", sharded, live)
	}
	if replayed := result[funnelResult](t, "replay", log); replayed != live || result[funnelResult](t, "verify", log).Digest != live.Digest {
		t.Errorf("replay gives %v, and the run %v; or verify differs", replayed, live)
	}
	f := live.Funnel
	for what, gap := range map[string]float64{
		"quoted":    1 - f.TooDear - f.NoDriver - f.Declined - f.Quoted,
		"booked":    f.Quoted - f.TooFar - f.Booked,
		"completed": f.Booked - f.RiderCancelled - f.DriverCancelled - f.Completed,
		"served":    live.Served/live.Requests - f.Completed,
	} {
		if math.Abs(gap) > 1e-12 {
			t.Errorf("%s does not add up in %+v", what, f)
		}
	}
	text := succeed(t, "replay", log)
	for _, want := range []string{"quoted", "booked", "too dear", "no driver", "too far", "rider cancelled", "driver cancelled"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestAutosFallThroughAsOftenAsRealOnes(t *testing.T) {
	check := result[survey.Check](t, "city", "check", "--scenario", "autos", "--set", "policy=stay").Funnel
	f, observed := check.Simulated, check.Observed
	for what, gap := range map[string]float64{
		"booked, of quoted":    f.Booked/f.Quoted - observed.Booked/observed.Quoted,
		"completed, of booked": f.Completed/f.Booked - observed.Completed/observed.Booked,
		"cancelled by drivers": f.DriverCancelled/(f.Booked-f.Completed) - 0.59,
	} {
		if !(math.Abs(gap) < 0.025) {
			t.Errorf("%s is off by %.3f", what, gap)
		}
	}
}

func TestBadLeversAreRefusedBeforeTheRun(t *testing.T) {
	for set, want := range map[string]string{
		"market.dispatch=auction":                              "broadcast, nearest or batch",
		"market.surge_cap=0.5":                                 "market.surge_cap is 0.5",
		"market.surge_floor=1.5":                               "raise the cap",
		"market.rider_cancel_rate=37":                          "from 0 to 1",
		`shocks.crowds=[{day=1, zone="Whitefeld", leaving=5}]`: `"Whitefield"`,
		`shocks.crowds=[{day=1, zone="1", riders=5}]`:          "unknown setting",
		`shocks.closures=[{day=1, through=["1", "2"]}]`:        "shocks.closures[1].extra_minutes is 0",
	} {
		refuse(t, 2, want, "run", "--log", filepath.Join(t.TempDir(), "never.ridelog"), "--set", set)
	}
	refuse(t, 2, "neither a file nor built in", "scenario", "monsun")
	refuse(t, 2, "give one", "scenario", "cabs", "--scenario", "autos")
}

func TestCompareHasTheFunnelAndSwitchesTheRebalancerOn(t *testing.T) {
	type standing struct {
		Sees        string
		ServedShare float64 `json:"served_share"`
		Funnel      event.Stages
	}
	args := []string{"compare", "rebalance", "--against", "stay", "--scenario", "autos", "--drivers", "300", "--replicates", "2", "--test-days", "1"}
	report := result[struct {
		Baseline standing
		Results  []standing
	}](t, args...)
	r := report.Results[0]
	if r.Funnel.Completed != r.ServedShare || r.Funnel.DriverCancelled == 0 || !strings.Contains(succeed(t, args...), "driver cancelled") {
		t.Errorf("got %+v", r)
	}
	if r.Funnel == report.Baseline.Funnel || !strings.Contains(r.Sees, "more than a driver can") {
		t.Errorf("rebalance is %+v, and stay %+v", r, report.Baseline)
	}
}

func TestAShockOutsideTheRunGetsAWarning(t *testing.T) {
	for days, warned := range map[string]bool{"5": true, "6": false} {
		_, stderr, code := ridesim(t, "run", "--scenario", "match", "--drivers", "5", "--days", days, "--log", filepath.Join(t.TempDir(), "match.ridelog"))
		if code != 0 || strings.Contains(stderr, "shocks.crowds[2]") != warned {
			t.Errorf("run of %s days: exit %d with %q", days, code, stderr)
		}
		_, stderr, code = ridesim(t, "compare", "stay", "--versus", "match", "--drivers", "5", "--replicates", "1", "--train-days", "0", "--test-days", days)
		if code != 0 || strings.Contains(stderr, "shocks.crowds[2]") != warned {
			t.Errorf("test of %s days: exit %d with %q", days, code, stderr)
		}
	}
}
