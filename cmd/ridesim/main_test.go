package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// asProgram makes the test binary behave as ridesim, so that tests can start and kill real processes.
const asProgram = "RIDESIM_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if config := os.Getenv(asServer); config != "" {
		serveNATS(config)
	}
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Setenv(asProgram, "1") //nolint:errcheck // the name is valid
	os.Exit(m.Run())
}

func self(t testing.TB) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func command(t testing.TB, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), self(t), args...)
}

// A summary is the JSON that run and replay share.
type summary struct {
	Digest       string
	TablesDigest string `json:"tables_digest"`
	Complete     bool
	Requests     int
	Curve        []map[string]any
}

func summarise(t testing.TB, cmd *exec.Cmd) (s summary) {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Args, cmd.Stderr = append(cmd.Args, "--json"), &stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &s)
	}
	if err != nil {
		t.Fatalf("%v: %v: %s", cmd.Args[1:], err, &stderr)
	}
	return s
}

func newLog(t testing.TB) string { return filepath.Join(t.TempDir(), "test.ridelog") }
