//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"
)

// interrupt starts a run on two workers, holds it still part-way through day 2
// while a fault strikes, and lets it go on.
func interrupt(t *testing.T, url, log, timeout string, fault func(), flags ...string) *process {
	t.Helper()
	if testing.Short() {
		t.Skip("it waits for timeouts")
	}
	var run *process
	var once sync.Once
	started, held := make(chan struct{}), make(chan struct{})
	subscribe(t, url, "ridesim.offers.>", func(m *nats.Msg) {
		if len(m.Data) > 1 && m.Data[0] == 't' && m.Data[1] == 2 { // a tick starts with its day
			once.Do(func() {
				<-started
				_ = run.Process.Signal(syscall.SIGSTOP)
				close(held)
			})
		}
	})
	run = start(t, command(t, smallRun(log, append(flags, "--json", "--nats", url, "--workers", "2", "--nats-timeout", timeout)...)...))
	close(started)
	select {
	case <-held:
	case <-run.ended:
		t.Fatalf("the run ended before day 2: %s", run)
	}
	fault()
	_ = run.Process.Signal(syscall.SIGCONT)
	return run
}

func wantSaid(t *testing.T, p *process, text string) {
	t.Helper()
	if !strings.Contains(p.String(), text) {
		t.Errorf("%v did not say %q:\n%s", p.Args[1:], text, p)
	}
}

func TestAnotherWorkerTakesOver(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"killed": syscall.SIGKILL, "paused": syscall.SIGSTOP, "stopped": syscall.SIGTERM} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := freeAddress(t)
			startServer(t, url, "")
			victim := startWorker(t, url)
			startWorker(t, url)
			run := interrupt(t, url, newLog(t), "2s", func() { _ = victim.Process.Signal(signal) })
			run.await(t, "lost a worker")
			_ = victim.Process.Signal(syscall.SIGCONT) // if it wakes, it answers what it was last asked
			wantEmbeddedDigest(t, outcome(t, run))
			wantSaid(t, run, fmt.Sprint("/", victim.Process.Pid))
		})
	}
}

func TestARunWithNoWorkerLeftStopsAndResumes(t *testing.T) {
	t.Parallel()
	url, log := freeAddress(t), newLog(t)
	startServer(t, url, "")
	first, second := startWorker(t, url), startWorker(t, url)
	run := interrupt(t, url, log, "1s", func() { first.kill(); second.kill() })
	<-run.ended
	wantSaid(t, run, "no workers answered")
	wantEmbeddedDigest(t, summarise(t, command(t, "run", "--resume", "--log", log)))
}

func TestARunOutlivesARestartOfTheServer(t *testing.T) {
	t.Parallel()
	url := freeAddress(t)
	server := startServer(t, url, "")
	startWorker(t, url)
	startWorker(t, url)
	run := interrupt(t, url, newLog(t), "10s", func() { server.kill(); startServer(t, url, "") })
	wantEmbeddedDigest(t, outcome(t, run))
	wantSaid(t, run, "reconnected")
}

// startCluster starts three servers, each with some more configuration.
func startCluster(t *testing.T, config string) (urls []string, nodes []*process) {
	routes := []string{freeAddress(t), freeAddress(t), freeAddress(t)}
	for i, route := range routes {
		urls = append(urls, freeAddress(t))
		nodes = append(nodes, startServer(t, urls[i], fmt.Sprintf("server_name: node%d\ncluster { name: test, listen: %q, routes: [nats://%s] }\n%s",
			i, route, strings.Join(routes, ", nats://"), config)))
	}
	return urls, nodes
}

func TestAStudyOutlivesOneNodeOfThreeAndAWorker(t *testing.T) {
	if t.Parallel(); testing.Short() {
		t.Skip("it waits for elections")
	}
	urls, nodes := startCluster(t, "jetstream: true")
	nodes[0].await(t, "metadata leader")
	victim := startWorker(t, urls[0])
	compare := strings.Fields("compare q --json --drivers 20 --train-days 20 --test-days 1")
	study := start(t, command(t, append(compare, "--nats", urls[0])...))
	victim.await(t, "running a replicate").kill()
	nodes[0].kill()
	startWorker(t, urls[1])
	want, err := command(t, compare...).Output()
	if <-study.ended; err != nil || !strings.HasSuffix(study.String(), string(want)) {
		t.Errorf("got %s, want %s (%v)", study, want, err)
	}
}

func TestARunOutlivesOneNodeOfThree(t *testing.T) {
	t.Parallel()
	urls, nodes := startCluster(t, "")
	// Each is told of one node, and learns of the others from it.
	near := startWorker(t, urls[0])
	startWorker(t, urls[1])
	run := interrupt(t, urls[0], newLog(t), "10s", nodes[0].kill)
	wantEmbeddedDigest(t, outcome(t, run))
	wantSaid(t, run, "reconnected")
	wantSaid(t, near, "reconnected")
}

// The takeover sends every driver's table through the server.
func TestAMetropolisFitsTheDefaultPayloadLimit(t *testing.T) {
	if os.Getenv("RIDESIM_HEAVY") == "" {
		t.Skip("it takes a minute and some gigabytes: set RIDESIM_HEAVY=1")
	}
	flags := strings.Fields("--drivers 100000 --requests-per-day 2000000 --days 2 --set adoption=1")
	want := summarise(t, command(t, smallRun(newLog(t), flags...)...))
	url := freeAddress(t)
	server, victim := startServer(t, url, ""), startWorker(t, url)
	startWorker(t, url)
	run := interrupt(t, url, newLog(t), "5s", victim.kill, flags...)
	if got := outcome(t, run); got.Digest != want.Digest || got.TablesDigest != want.TablesDigest {
		t.Errorf("the digest is %s, and the embedded run's is %s", got.Digest, want.Digest)
	}
	wantSaid(t, run, "lost a worker")
	if strings.Contains(server.String(), "[ERR]") {
		t.Errorf("the server complained:\n%s", server)
	}
}
