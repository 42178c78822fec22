//go:build unix

package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

var crashRun = []string{"run", "--drivers", "60", "--days", "24"}

// checkRecovery requires that a stopped run's log replays as a prefix of the
// whole run, says that it is incomplete, and resumes to the whole run.
func checkRecovery(t *testing.T, log string, whole summary) {
	t.Helper()
	part := summarise(t, command(t, "replay", log))
	if days := len(part.Curve); !reflect.DeepEqual(part.Curve, whole.Curve[:days]) || part.Complete && days < len(whole.Curve) {
		t.Errorf("the stopped log replays as %+v", part)
	}
	if resumed := summarise(t, command(t, "run", "--resume", "--log", log)); !reflect.DeepEqual(resumed, whole) {
		t.Errorf("resumed after %d days to %s, want %s", len(part.Curve), resumed.Digest, whole.Digest)
	}
	if replayed := summarise(t, command(t, "replay", log)); !reflect.DeepEqual(replayed, whole) {
		t.Errorf("the resumed log replays as %s, want %s", replayed.Digest, whole.Digest)
	}
}

// stopAfter starts a run, signals it some time after it reports a day done, and returns the rest of its stderr.
func stopAfter(t *testing.T, cmd *exec.Cmd, days int, pause time.Duration, signal os.Signal) (string, error) {
	t.Helper()
	cmd.Args = append(cmd.Args, "--verbose")
	stderr, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("cannot start the run")
	}
	lines := bufio.NewReader(stderr)
	for days > 0 {
		line, err := lines.ReadString('\n')
		if err != nil {
			t.Fatalf("the run ended early: %s", line)
		}
		days -= strings.Count(line, "day done")
	}
	time.Sleep(pause)
	_ = cmd.Process.Signal(signal)
	rest, _ := io.ReadAll(lines)
	return string(rest), cmd.Wait()
}

func TestStoppedRunsResumeToTheSameDigest(t *testing.T) {
	for _, policy := range []string{"q", "q:pooled=true,rule=double-q,lambda=0.5"} {
		args := append(slices.Clone(crashRun), "--policy", policy, "--log")
		run := func(log string) *exec.Cmd { return command(t, append(slices.Clone(args), log)...) }
		whole := summarise(t, run(newLog(t)))

		t.Run("kill "+policy, func(t *testing.T) {
			for i, days := range []int{1, 7, 16} {
				log := newLog(t)
				_, _ = stopAfter(t, run(log), days, time.Duration(i)*1700*time.Microsecond, os.Kill)
				checkRecovery(t, log, whole)
			}
		})
		t.Run("Ctrl-C "+policy, func(t *testing.T) {
			log := newLog(t)
			said, err := stopAfter(t, run(log), 2, 0, os.Interrupt)
			checkStopped(t, err, said, "interrupted")
			if part := summarise(t, command(t, "replay", log)); part.Complete || len(part.Curve) < 2 {
				t.Errorf("the log has %d days, and complete is %v", len(part.Curve), part.Complete)
			}
			checkRecovery(t, log, whole)
		})
		t.Run("full disk "+policy, func(t *testing.T) {
			log := newLog(t)
			// The limit is in blocks of 512 bytes, and leaves room for the header and a few days.
			limited := exec.Command("sh", append([]string{"-c", `ulimit -f 1400 && exec "$@"`, "sh"}, run(log).Args...)...)
			said, err := limited.CombinedOutput()
			checkStopped(t, err, string(said), log)
			checkRecovery(t, log, whole)
		})
	}
}

func checkStopped(t *testing.T, err error, said, cause string) {
	t.Helper()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 || !strings.Contains(said, cause) || !strings.Contains(said, "--resume") {
		t.Errorf("the run ended with %v, and said %q", err, said)
	}
}
