// Package testkit holds the few checks that the tests of many packages share.
package testkit

import (
	"math"
	"os"
	"path/filepath"
	"testing"
)

// Must returns the value of a call that cannot fail unless the test is broken.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// OK ends the test if there is an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Near fails the test if a figure is further than a tolerance from what it should be, or is NaN.
func Near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %.3g", what, got, want, tolerance)
	}
}

// Write saves a file in a folder of its own that goes when the test ends, and returns its path.
func Write[T string | []byte](t testing.TB, name string, content T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	OK(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Read returns the content of a file.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	OK(t, err)
	return data
}
