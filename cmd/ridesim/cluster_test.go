package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go"
)

// smallRun is a run whose learners have tables to lose, pooled and not.
func smallRun(log string, flags ...string) []string {
	return append([]string{"run", "--log", log, "--drivers", "24", "--days", "3", "--set", "adoption=0.6", "--set", "others=q:pooled=true"}, flags...)
}

var embedded struct {
	sync.Once
	summary
}

func wantEmbeddedDigest(t *testing.T, got summary) {
	t.Helper()
	embedded.Do(func() { embedded.summary = summarise(t, command(t, smallRun(newLog(t))...)) })
	if got.Digest == "" || got.Digest != embedded.Digest || got.TablesDigest != embedded.TablesDigest {
		t.Errorf("the digest is %q, and the embedded run's is %q", got.Digest, embedded.Digest)
	}
}

// failure runs a command that must exit with 1, and returns what it printed.
func failure(t *testing.T, want string, args ...string) string {
	t.Helper()
	cmd := command(t, args...)
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), want) {
		t.Errorf("%v: exit %d with %q, want exit 1 with %q", args, cmd.ProcessState.ExitCode(), out, want)
	}
	return string(out)
}

func TestRunsThatShareWorkersGiveTheEmbeddedDigest(t *testing.T) {
	t.Parallel()
	url := freeAddress(t)
	startServer(t, url, "")
	var workers []*process
	for range 4 {
		workers = append(workers, startWorker(t, url))
	}
	var readable atomic.Bool
	subscribe(t, url, "ridesim.offers.>", func(m *nats.Msg) {
		if !readable.Load() && bytes.Contains(m.Data, []byte(`"from_name":"`)) && json.Valid(m.Data) {
			readable.Store(true)
		}
	})
	var runs []*process
	for _, flags := range []string{"", "--workers 1", "--workers 2", "--workers all --shards 5", "--workers 4", "--workers 1 --messages json"} {
		runs = append(runs, start(t, command(t, smallRun(newLog(t), strings.Fields("--json --nats "+url+" "+flags)...)...)))
	}
	for _, run := range runs {
		wantEmbeddedDigest(t, outcome(t, run))
	}
	for i, w := range workers {
		if !strings.Contains(w.String(), "hosting a shard") {
			t.Errorf("worker %d hosted nothing", i+1)
		}
	}
	if !readable.Load() {
		t.Error("a subscriber saw no offer in JSON")
	}
}

func TestAWorkerServesOneRunAfterAnotherOnTheirOwnServers(t *testing.T) {
	t.Parallel()
	address := freeAddress(t)
	run := func() *process {
		cmd := command(t, smallRun(newLog(t), "--json", "--nats-listen", address, "--nats-timeout", "2s", "--workers", "1")...)
		cmd.Env = append(cmd.Environ(), "NATS_TOKEN=s3cret")
		return start(t, cmd)
	}
	first := run().await(t, "still waiting for workers")
	failure(t, "refused the credentials", "worker", "--nats", address)
	worker := startWorker(t, "s3cret@"+address)
	wantEmbeddedDigest(t, outcome(t, first))
	wantEmbeddedDigest(t, outcome(t, run()))
	if said := worker.String(); strings.Count(said, "hosting a shard") < 2 || strings.Contains(said+first.String(), "s3cret") {
		t.Errorf("the worker said %s", said)
	}
}

func TestARunRefusesMistakesBeforeItWaitsForWorkers(t *testing.T) {
	t.Parallel()
	taken := newLog(t)
	summarise(t, command(t, smallRun(taken)...))
	for want, flags := range map[string][]string{
		"exists":             {"--log", taken},
		"needs --log":        {"--resume"},
		"nope.ridelog":       {"--resume", "--log", "nope.ridelog"},
		"no policy":          {"--policy", "nope"},
		"not both":           {"--nats", "127.0.0.1:1"},
		"number to wait for": {"--workers", "all"},
		`"complete": true`:   {"--resume", "--log", taken, "--json"},
	} {
		said, _ := command(t, append([]string{"run", "--nats-listen", "127.0.0.1:0", "--workers", "1"}, flags...)...).CombinedOutput()
		if text := strings.ReplaceAll(string(said), `":true`, `": true`); !strings.Contains(text, want) || strings.Contains(text, "waiting") {
			t.Errorf("%v: got %s, want %q", flags, said, want)
		}
	}
}

// outcome waits for a run with --json, and returns its last line.
func outcome(t testing.TB, run *process) (s summary) {
	t.Helper()
	<-run.ended
	lines := slices.Collect(strings.Lines(run.String()))
	if !run.ProcessState.Success() || json.Unmarshal([]byte(lines[len(lines)-1]), &s) != nil {
		t.Fatalf("%v: %s", run.Args[1:], run)
	}
	return s
}

func TestStudiesOnWorkersGiveTheLocalResults(t *testing.T) {
	t.Parallel()
	address, dir := freeAddress(t), t.TempDir()
	url := "nats://asha:s3cret@" + address
	startServer(t, address, "jetstream: true\nmax_payload: 65536\nauthorization { user: asha, password: s3cret }")
	worker := startWorker(t, url)
	for _, study := range []string{"compare q --replicates 2 --html", "sweep --vary drivers=8,12 --replicates 2 --out"} {
		var printed [2][]byte
		var files [2]string
		for i, where := range [][]string{nil, {"--nats", url}} {
			cmd := command(t, slices.Concat(strings.Fields(study+" result --json --drivers 10 --train-days 1 --test-days 1"), where)...)
			cmd.Dir = filepath.Join(dir, fmt.Sprint(study[:5], i))
			if err := os.Mkdir(cmd.Dir, 0o700); err != nil {
				t.Fatal(err)
			}
			printed[i], _ = cmd.CombinedOutput()
			file, err := os.ReadFile(filepath.Join(cmd.Dir, "result"))
			if files[i] = string(file); err != nil {
				t.Fatalf("%s: %s", study, printed[i])
			}
		}
		if !bytes.Equal(printed[0], printed[1]) || files[0] != files[1] {
			t.Errorf("%s on a worker differs:\n%s\n%s", study, printed[0], printed[1])
		}
	}
	if jobs := strings.Count(worker.String(), "running a replicate"); jobs < 8 {
		t.Errorf("the worker ran %d of 8 replicates", jobs)
	}
}

func TestEachSetbackHasItsOwnMessageAndTellsNoSecret(t *testing.T) {
	t.Parallel()
	address, log := freeAddress(t), newLog(t)
	url, said := "nats://s3cret@"+address, ""
	run := func(want, url string, flags ...string) {
		t.Helper()
		said += failure(t, want, smallRun(log, append(flags, "--nats", url, "--nats-timeout", "500ms")...)...)
		if _, err := os.Stat(log); err == nil {
			t.Fatalf("%s: a log was left behind", want)
		}
	}
	server := startServer(t, address, "authorization { token: s3cret }")
	run("refused the credentials", "nats://s3cretly@"+address)
	run("no workers answered", url, "--workers", "1")
	worker := startWorker(t, url)
	run("only 1 of 2 workers", url, "--workers", "2")
	subscribe(t, url, "ridesim.roll", func(m *nats.Msg) { _ = m.Respond([]byte(`{"id": "w", "name": "attic/7", "protocol": 99}`)) })
	run("worker attic/7 speaks protocol version 99", url, "--workers", "2")
	said += failure(t, "has no JetStream", "compare", "q", "--nats", url)

	cmd := command(t, smallRun(newLog(t), "--workers", "1", "--json", "-v")...)
	cmd.Env = append(os.Environ(), "NATS_URL="+url)
	good := start(t, cmd)
	wantEmbeddedDigest(t, outcome(t, good))
	file, err := os.ReadFile(cmd.Args[3])
	if err != nil {
		t.Fatal(err)
	}
	worker.kill()
	server.kill()
	run("no NATS server answers at "+address, url)
	if said += good.String() + worker.String() + string(file); strings.Contains(said, "s3cret") {
		t.Error("the token was printed or logged")
	}
}

func TestAnAgentOnNATSWhoFailsLeavesAResumableLog(t *testing.T) {
	t.Parallel()
	url := freeAddress(t)
	startServer(t, url, "")
	var fault atomic.Pointer[string] // her reply on day 2
	subscribe(t, url, "ridesim.offers.agent-mine.>", func(m *nats.Msg) {
		var tick struct {
			Day   int
			Turns []struct{ Options []struct{ Action string } }
		}
		_ = json.Unmarshal(m.Data, &tick)
		decisions := make([]int, len(tick.Turns))
		for i, turn := range tick.Turns {
			decisions[i] = max(0, slices.IndexFunc(turn.Options, func(o struct{ Action string }) bool { return o.Action == "take" }))
		}
		reply, _ := json.Marshal(map[string]any{"decisions": decisions})
		if bad := fault.Load(); bad != nil && tick.Day == 2 {
			reply = []byte(*bad)
		}
		if len(reply) > 0 {
			_ = m.Respond(reply)
		}
	})
	run := func(log string) []string {
		return []string{"run", "--log", log, "--nats", url, "--nats-timeout", "2s", "--drivers", "10", "--days", "2", "--policy", "agent:mine", "--set", "adoption=0.1"}
	}
	whole := newLog(t)
	want := summarise(t, command(t, run(whole)...))
	if replayed := summarise(t, command(t, "replay", whole)); replayed.Digest != want.Digest {
		t.Errorf("replay gives %s, and the run gave %s", replayed.Digest, want.Digest)
	}
	failure(t, "cannot be verified or forked", "verify", whole)
	for reply, cause := range map[string]string{`{"decisions": [99]}`: "99 is illegal", "oops": "malformed", "": "no reply"} {
		log := newLog(t)
		fault.Store(&reply)
		if said := failure(t, cause, run(log)...); !strings.Contains(said, "day 2: agent mine, driver 1's decision at ") {
			t.Errorf("%q names no agent or decision", said)
		}
		fault.Store(nil)
		if got := summarise(t, command(t, append(run(log), "--resume")...)); got.Digest != want.Digest {
			t.Errorf("after %q the resumed run gives %s, want %s", reply, got.Digest, want.Digest)
		}
	}
}
