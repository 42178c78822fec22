package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"ridesim/internal/agent"
	"ridesim/internal/logtest"
	"ridesim/internal/runner"
	"ridesim/replay"
)

// shiftJSON holds the keys that scripts read, and enough to pick a decision.
type shiftJSON struct {
	Return, Forecast, Surprise float64
	ChoiceCost                 float64 `json:"choice_cost"`
	Decisions                  []decisionJSON
}

type decisionJSON struct {
	ID, Time, Zone, Action string
	Reward                 float64
	Options                []optionJSON
}

type optionJSON struct {
	Action string
	Value  *float64
	Offer  struct{ Number int }
}

type forkJSON struct {
	Diverged bool
	Instead  string
	ThatDay  struct{ Driver, Others, Fleet float64 } `json:"that_day"`
}

var suggestion = regexp.MustCompile(`(?m)^  ridesim ((?:shift|blame|fork) .*?)  `)

// followSuggestions runs a command and then what it suggests, to a depth. Text must fit a terminal.
func followSuggestions(t *testing.T, depth int, args ...string) {
	t.Helper()
	if args[0] == "fork" {
		args = append(args, "--futures", "5")
	}
	text := succeed(t, args...)
	body, _, _ := strings.Cut(text, "Try next:")
	for line := range strings.Lines(body) {
		if utf8.RuneCountInString(line) > 121 || strings.Contains(line, "%!") || strings.Contains(line, "n/a") {
			t.Errorf("%v printed %q", args, line)
		}
	}
	for _, match := range suggestion.FindAllStringSubmatch(text, -1) {
		words := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(match[1], -1)
		for i := range words {
			words[i] = strings.Trim(words[i], "'")
		}
		if depth > 0 {
			followSuggestions(t, depth-1, words...)
		}
	}
}

func TestEachDebuggerCommandLeadsToTheNext(t *testing.T) {
	for _, policy := range []string{"q:lambda=0.8,rule=double-q", "q-textbook", "greedy"} {
		log := smallLog(t, "--policy", policy, "--requests-per-day", "2000", "--set", "market.surge_cap=2")
		followSuggestions(t, 3, "shift", log)
		followSuggestions(t, 0, "shift", log, "--driver", "2", "--day", "4", "--detail")
		followSuggestions(t, 1, "shift", log, "--driver", "2", "--time", result[shiftJSON](t, "shift", log, "--driver", "2", "--day", "1").Decisions[0].Time)
	}
}

func TestDebuggerJSON(t *testing.T) {
	log := smallLog(t, "--requests-per-day", "6000")
	s := result[shiftJSON](t, "shift", log, "--driver", "3", "--day", "4")
	if s.Return == 0 || math.Abs(s.Forecast+s.ChoiceCost+s.Surprise-s.Return) > 1e-9 || s.Decisions[1].ID != "3.4.2" {
		t.Fatalf("got %+v", s)
	}
	isSecond := func(o optionJSON) bool { return o.Offer.Number == 2 }
	d := s.Decisions[slices.IndexFunc(s.Decisions, func(d decisionJSON) bool { return slices.ContainsFunc(d.Options, isSecond) })]
	second := d.Options[slices.IndexFunc(d.Options, isSecond)]

	type blameJSON struct {
		Value float64
		Parts []struct {
			Label        string
			Contribution float64
		}
	}
	b, sum := result[blameJSON](t, "blame", log, "--decision", d.ID, "--option", "Offer 2", "--against", "wait"), 0.0
	for _, part := range b.Parts {
		sum += part.Contribution
	}
	if b.Value != *second.Value-*d.Options[0].Value || math.Abs(sum-b.Value) > 1e-9 {
		t.Errorf("got %+v", b)
	}

	fork := func(args ...string) forkJSON {
		return result[forkJSON](t, append(append([]string{"fork"}, args...), "--decision", d.ID, "--futures", "1")...)
	}
	if f := fork(log); f != (forkJSON{Instead: d.Action}) {
		t.Errorf("no change gave %+v", f)
	}
	for _, args := range [][]string{{log, "--accept", "2"}, {log, "--accept=2"}, {"--accept", "2", log}} {
		if f := fork(args...); f.Instead != second.Action {
			t.Errorf("%v gave %+v, want %q", args, f, second.Action)
		}
	}
	if accepted, declined := fork(log, "--accept"), fork(log, "--decline"); !accepted.Diverged && !declined.Diverged ||
		!strings.HasPrefix(accepted.Instead, "ride") || declined.Instead != "decline" {
		t.Errorf("she chose %q; accepting gave %+v, and declining %+v", d.Action, accepted, declined)
	}
	if f := fork(log, "--go", "airport"); !f.Diverged || f.ThatDay.Driver == 0 {
		t.Errorf("a drive to the airport gave %+v", f)
	}
	found := result[shiftJSON](t, "shift", log, "--zone", d.Zone, "--time", d.Time, "--driver", "3", "--day", "4")
	if found.Decisions[0].ID != d.ID {
		t.Errorf("found %+v, want %s", found, d.ID)
	}
}

func TestDebuggerSaysWhatWouldBeValid(t *testing.T) {
	log := smallLog(t, "--set", "adoption=0.5")
	for want, args := range map[string]string{
		"no driver 41: this log has drivers 1 to 40": "shift --driver 41 --day 1",
		"no driver 0":                        "shift --driver 0",
		"no day 5: this log has days 1 to 4": "blame --decision 1.5.1",
		"has decisions 1.1.1 to 1.1.":        "fork --decision 1.1.9999",
		"no decision 1.1.0":                  "shift --decision 1.1.0",
		"DRIVER.DAY.N":                       "blame --decision 7",
		`"Domlur"`:                           "fork --decision 1.1.1 --go Domlor",
		"nearest names":                      "shift --zone Atlantis",
		"not a time":                         "shift --time noonish",
		"has options 1 to":                   "blame --decision 1.1.1 --against 99",
		"needs two options":                  "blame --decision 1.1.1 --option wait --against wait",
		"has no Q-table":                     "blame --decision 40.1.1",
		"must be from 0 to":                  "fork --decision 1.1.1 --futures -1",
		"an offer's number":                  "fork --decision 1.1.1 --accept=0",
		"offer":                              "fork --decision 1.1.1 --accept 7",
		"alpha":                              "replay --set alpha=7",
		"no setting of a learner":            "replay --set market.surge_cap=2",
	} {
		words := strings.Fields(args)
		refuse(t, 2, want, slices.Insert(words, 1, log)...)
	}
}

func TestAnIncompleteLogCanBeDebuggedToItsEnd(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cut.ridelog")
	run, err := runner.Create(path, logtest.Scenario(t, "drivers=20", "days=50"), nil)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	_, err = run.Finish(ctx, runner.Options{OnDay: func(s *replay.Summary) {
		if len(s.Curve) == 2 {
			stop()
		}
	}})
	if stop(); err == nil || run.Close() != nil {
		t.Fatal("the run was not cut short")
	}
	followSuggestions(t, 2, "shift", path)
	refuse(t, 2, "days 1 to 2", "shift", path, "--day", "3")
}

func TestDiff(t *testing.T) {
	log, other := smallLog(t), smallLog(t, "--set", "q.alpha=0.9")
	if d := result[replay.Diff](t, "diff", log, log); !d.Same {
		t.Errorf("a log differs from itself: %+v", d)
	}
	if d := result[replay.Diff](t, "diff", log, other); d.Same || len(d.Settings) != 1 || d.Settings[0].Key != "q.alpha" || d.Settings[0].Values[1] != "0.9" {
		t.Errorf("got %+v", d)
	}
	if text := succeed(t, "diff", log, other); !strings.Contains(text, "part on day 1") {
		t.Error(text)
	}
}

func TestReplayWithAnotherLearner(t *testing.T) {
	log := smallLog(t, "--policy", "q-textbook")
	logged := result[replay.Summary](t, "replay", log)
	for set, changes := range map[string]bool{"alpha=0.1": false, "alpha=0.2": true, "q-textbook.gamma=0.5": true, "rule=double-q": true, "pooled=true": true} {
		r := result[replay.Summary](t, "replay", log, "--set", set)
		if r.Digest != logged.Digest || (r.TablesDigest != logged.TablesDigest) != changes || fmt.Sprint(r.Curve) != fmt.Sprint(logged.Curve) {
			t.Errorf("%s gave %+v", set, r)
		}
	}
	if text := succeed(t, "replay", log, "--set", "rule=sarsa", "--driver", "2"); !strings.Contains(text, "Same data, different learner") {
		t.Error(text)
	}
	refuse(t, 2, "nothing to relearn", "replay", smallLog(t, "--policy", "stay"), "--set", "alpha=0.2")
}

// A wanderer is an outside agent that starts with a drive off its menu, and then always takes the last option.
type wanderer struct{ bytes.Buffer }

func (w *wanderer) Write(message []byte) (int, error) {
	var tick struct {
		Turns []struct {
			Stage   string
			Zone    int
			Options []any
		}
	}
	if err := json.Unmarshal(message, &tick); err != nil {
		return 0, err
	}
	var decisions []string
	for _, turn := range tick.Turns {
		decision := fmt.Sprint(len(turn.Options) - 1)
		if turn.Stage == "starting" {
			decision = fmt.Sprintf(`{"go": %d}`, (turn.Zone+100)%200)
		}
		decisions = append(decisions, decision)
	}
	fmt.Fprintf(&w.Buffer, "{\"decisions\": [%s]}\n", strings.Join(decisions, ","))
	return len(message), nil
}

func TestAnOutsideAgentsShiftShowsButCannotBeForked(t *testing.T) {
	path := filepath.Join(t.TempDir(), "agent.ridelog")
	run, err := runner.Create(path, logtest.Scenario(t, "drivers=5", "requests_per_day=900", "days=1", "policy=agent:mine"), nil)
	if err != nil {
		t.Fatal(err)
	}
	w := &wanderer{}
	_, err = run.Finish(t.Context(), runner.Options{Agents: agent.Roster{Commands: map[string]string{"mine": agent.Caller}, In: w, Out: w}})
	if err := errors.Join(err, run.Close()); err != nil {
		t.Fatal(err)
	}
	s := result[shiftJSON](t, "shift", path, "--driver", "2", "--day", "1")
	if s.Return == 0 || math.Abs(s.Forecast+s.ChoiceCost+s.Surprise-s.Return) > 1e-9 || !strings.HasPrefix(s.Decisions[0].Action, "go to") {
		t.Errorf("got %+v", s)
	}
	followSuggestions(t, 2, "shift", path)
	refuse(t, 1, "outside program", "fork", path, "--decision", "2.1.1")
}

func TestAShiftShowsAdviceAndCancellations(t *testing.T) {
	log := smallLog(t, "--policy", "rebalance", "--days", "1", "--requests-per-day", "1500", "--set", "market.rider_cancel_rate=0.1")
	var text string
	for driver := range 10 {
		text += succeed(t, "shift", log, "--driver", fmt.Sprint(driver+1), "--day", "1", "--detail")
	}
	for _, want := range []string{"the platform suggested", "called off", ", cancelled"} {
		if !strings.Contains(text, want) {
			t.Errorf("no shift says %q", want)
		}
	}
}
