//go:build unix

package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"ridesim/internal/journal"
	"ridesim/internal/term"
)

// These agents are shell scripts with one driver, who always waits.
const (
	greet  = `read -r m; echo {}; `
	answer = `echo '{"decisions":[0]}'`
	waiter = greet + `while read -r m; do ` + answer + `; done`
)

// onDayTwo is an agent who does something else at her first turn of day 2.
func onDayTwo(fault string) string {
	return greet + `while read -r m; do case "$m" in *'"day":2,'*) ` + fault + `;; *) ` + answer + `;; esac; done`
}

func agentRun(log, command string, more ...string) []string {
	return append([]string{"run", "--drivers", "10", "--days", "3", "--set", "adoption=0.1", "--set", "others=q",
		"--policy", "agent:mine", "--agent", "mine=" + command, "--log", log}, more...)
}

type digested struct{ Digest string }

func TestAFaultyAgentIsNamedAndHerRunResumes(t *testing.T) {
	want := result[digested](t, agentRun(filepath.Join(t.TempDir(), "log"), waiter)...)
	for fault, message := range map[string]string{
		`echo '{"decisions":[99]}'`: "99 is illegal",
		`echo oops`:                 `the reply "oops" is malformed`,
		`echo {}`:                   `the reply has 0 "decisions"`,
		`exit 3`:                    "ended with no reply (exit status 3)",
		`sleep 600 & kill -9 $$`:    "ended with no reply (signal: killed)",
		`sleep 600`:                 "no reply came in 2s",
		`exec >&-; sleep 600`:       "she hung up",
		`head -c 2000000 /dev/zero`: "runs past 1048576 bytes",
	} {
		t.Run(message, func(t *testing.T) {
			t.Parallel()
			log := filepath.Join(t.TempDir(), "log")
			_, stderr, code := ridesim(t, agentRun(log, onDayTwo(fault), "--agent-timeout", "2s")...)
			for _, part := range []string{"day 2: agent mine, driver 1's decision at ", message, "holds 1 of 3 days", "same --agent"} {
				if code != 1 || !strings.Contains(stderr, part) {
					t.Fatalf("exit %d with %q, want %q", code, stderr, part)
				}
			}
			if got := result[digested](t, "run", "--resume", "--log", log, "--agent", "mine="+waiter); got != want {
				t.Errorf("the resumed run has digest %s, want %s", got, want)
			}
		})
	}
}

func TestNothingThatAnAgentStartedOutlivesHerRun(t *testing.T) {
	for name, script := range map[string]string{
		"finished":    waiter,
		"lingering":   waiter + "; sleep 600",
		"failed":      onDayTwo("exit 1"),
		"interrupted": onDayTwo("echo >&3; sleep 600"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Her children inherit the write end of a named pipe, so its reader ends only when all of them have.
			fifo := filepath.Join(t.TempDir(), "fifo")
			if err := syscall.Mkfifo(fifo, 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			gone := make(chan error)
			go func() {
				f, err := os.Open(fifo)
				for err == nil {
					if _, err = f.Read(make([]byte, 1)); err == nil {
						interrupt()
					}
				}
				f.Close()
				gone <- err
			}()
			command := fmt.Sprintf("exec 3>%s; sleep 600 & %s", term.Quote(fifo), script)
			var stderr bytes.Buffer
			code := Execute(ctx, agentRun(filepath.Join(t.TempDir(), "log"), command, "--agent-timeout", "2s"), io.Discard, &stderr)
			if (code == 0) != strings.HasPrefix(script, waiter) || (name == "interrupted") != strings.HasPrefix(stderr.String(), "ridesim: interrupted") {
				t.Errorf("exit %d: %s", code, &stderr)
			}
			select {
			case err := <-gone:
				if err != io.EOF {
					t.Error(err)
				}
			case <-time.After(time.Minute):
				t.Error("a process is left")
			}
		})
	}
}

func TestOnlyAFlagStartsAnAgent(t *testing.T) {
	t.Chdir(t.TempDir())
	ridesim(t, agentRun("log", "echo a banner; : /private/path; "+onDayTwo("exit"))...)
	j, err := journal.Open("log")
	if err != nil {
		t.Fatal(err)
	}
	h := j.Header()
	j.Close()
	if text := string(h.Scenario) + string(h.Plan); !strings.Contains(text, "agent:mine") || strings.Contains(text, "private") {
		t.Errorf("the header must hold her name and not her command: %s", text)
	}
	succeed(t, "replay", "log")
	succeed(t, "shift", "log", "--driver", "1", "--day", "1")

	const missing = "add --agent 'mine=COMMAND'"
	refuse(t, 2, missing, "run", "--resume", "--log", "log")
	refuse(t, 2, missing, "run", "--policy", "agent:mine")
	refuse(t, 2, missing, "compare", "agent:mine")
	refuse(t, 2, missing, "sweep", "--vary", "policy=stay,agent:mine")
	refuse(t, 2, "an agent's name is", "run", "--policy", "agent:touch started")
	refuse(t, 2, "agent", "run", "--set", "agent=mine=touch started")
	refuse(t, 2, "who has no drivers", "run", "--agent", "mine=touch started")
	refuse(t, 2, "who has no drivers", "compare", "--agent", "mine=touch started")
	refuse(t, 2, "a plain word, = and a command", "run", "--agent", "python agent.py --rate=1")
	refuse(t, 2, "twice", "run", "--agent", "a=x", "--agent", "a=y")
	refuse(t, 2, "one agent in one run", "compare", "agent:a", "--agent", "a=-")
	if files, _ := filepath.Glob("*"); len(files) != 1 {
		t.Errorf("refusals left files: %v", files)
	}
}

func TestAComparedAgentLivesEachDayOnceAndIsToldWhenToFreeze(t *testing.T) {
	t.Chdir(t.TempDir())
	command := "tee heard | { " + waiter + "; }"
	report := result[struct {
		Results []struct {
			Runs []struct{ Digest, Command string }
		}
	}](t, "compare", "agent:mine", "--agent", "mine="+command, "--drivers", "10", "--set", "adoption=0.1", "--set", "others=q",
		"--replicates", "1", "--train-days", "2", "--test-days", "1")
	heard, err := os.ReadFile("heard")
	if err != nil {
		t.Fatal(err)
	}
	if shifts := bytes.Count(heard, []byte(`"starting"`)); shifts != 3 || !bytes.Contains(heard, []byte(`"freeze_from_day":3,`)) {
		t.Errorf("she had %d shifts, after the brief %.200s", shifts, heard)
	}
	run := report.Results[0].Runs[0]
	if want := result[digested](t, agentRun("log", waiter, "--set", "freeze_from_day=3")...); run.Digest != want.Digest {
		t.Errorf("the replicate has digest %s, and the run %s", run.Digest, want.Digest)
	}
	if !strings.HasSuffix(run.Command, "--agent "+term.Quote("mine="+command)) {
		t.Errorf("the replicate's command is %s", run.Command)
	}
}
