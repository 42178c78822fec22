// Package logtest makes real logs for tests.
package logtest

import (
	"path/filepath"
	"sync"
	"testing"

	"ridesim/internal/runner"
	"ridesim/internal/scenario"
	"ridesim/replay"
)

var defaults = sync.OnceValues(func() (*scenario.Scenario, error) { return scenario.Resolve(scenario.Source{}) })

// Scenario returns the default scenario with some KEY=VALUE settings.
func Scenario(t testing.TB, sets ...string) *scenario.Scenario {
	t.Helper()
	s, err := defaults()
	if err == nil {
		s, err = s.With(sets...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Run runs the default scenario with some KEY=VALUE settings. The log is open until the test ends.
func Run(t testing.TB, sets ...string) *replay.Log {
	t.Helper()
	return RunFrom(t, nil, sets...)
}

// RunFrom is Run for drivers who start from some tables.
func RunFrom(t testing.TB, tables []byte, sets ...string) *replay.Log {
	t.Helper()
	run, err := runner.Create(filepath.Join(t.TempDir(), "test.ridelog"), Scenario(t, sets...), tables)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = run.Close() })
	if _, err := run.Finish(t.Context(), runner.Options{}); err != nil {
		t.Fatal(err)
	}
	return run.Log
}
