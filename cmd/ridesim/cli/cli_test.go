package cli

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"ridesim/internal/testkit"
)

// ridesim runs a command in process.
func ridesim(t testing.TB, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, err bytes.Buffer
	code = Execute(t.Context(), args, &out, &err)
	return out.String(), err.String(), code
}

// succeed runs a command that must succeed, and returns what it printed.
func succeed(t testing.TB, args ...string) string {
	t.Helper()
	stdout, stderr, code := ridesim(t, args...)
	if code != 0 {
		t.Fatalf("ridesim %s: exit %d: %s", strings.Join(args, " "), code, stderr)
	}
	return stdout
}

// result runs a command with --json, and decodes what it printed.
func result[T any](t testing.TB, args ...string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, append(args[:len(args):len(args)], "--json")...)), &v); err != nil {
		t.Fatalf("ridesim %s: %v", strings.Join(args, " "), err)
	}
	return v
}

// refuse runs a command that must exit with a code and one line that holds some text.
func refuse(t testing.TB, wantCode int, wantText string, args ...string) {
	t.Helper()
	_, stderr, code := ridesim(t, args...)
	if code != wantCode || !strings.Contains(stderr, wantText) || strings.Count(stderr, "\n") != 1 {
		t.Errorf("ridesim %s: exit %d with %q, want exit %d and one line with %q", strings.Join(args, " "), code, stderr, wantCode, wantText)
	}
}

// smallLog runs 40 drivers for 4 days, or as flags say, and returns the log's path.
func smallLog(t testing.TB, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "small.ridelog")
	succeed(t, append([]string{"run", "--drivers", "40", "--days", "4", "--log", path}, flags...)...)
	return path
}

func TestBadUsageExitsWithTwo(t *testing.T) {
	refuse(t, 2, "unknown command", "fly")
	refuse(t, 2, "--nope", "run", "--nope")
	refuse(t, 2, "LOG is missing", "replay")
	refuse(t, 2, "zone", "table", smallLog(t))
}

func TestPoliciesSayWhatTheySee(t *testing.T) {
	listed := result[struct{ Policies []struct{ Name, Sees string } }](t, "policies").Policies
	if len(listed) < 6 {
		t.Fatalf("got %v", listed)
	}
	for _, p := range listed {
		if p.Sees == "" {
			t.Errorf("%s does not say what it sees", p.Name)
		}
	}
}

func saveScenario(t *testing.T, text string) string { return testkit.Write(t, "saved.toml", text) }

func saveTrips(t *testing.T, text string) string { return testkit.Write(t, "trips", text) }
