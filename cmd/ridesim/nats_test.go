package main

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// asServer makes the test binary behave as nats-server, with the configuration file that it names.
const asServer = "RIDESIM_TEST_AS_SERVER"

func serveNATS(config string) {
	options, err := server.ProcessConfigFile(config)
	if err != nil {
		panic(err)
	}
	s, err := server.NewServer(options)
	if err != nil {
		panic(err)
	}
	s.ConfigureLogger()
	s.Start()
	s.WaitForShutdown()
	os.Exit(0)
}

// A process runs in the background until it is killed, or its test ends.
type process struct {
	*exec.Cmd
	mu     sync.Mutex
	output bytes.Buffer
	ended  chan struct{}
}

func start(t testing.TB, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{Cmd: cmd, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = p, p
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { _ = cmd.Wait(); close(p.ended) }()
	t.Cleanup(p.kill)
	return p
}

func (p *process) kill() { _ = p.Process.Kill(); <-p.ended }

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(data)
}

func (p *process) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// await returns once the process has printed some text.
func (p *process) await(t testing.TB, text string) *process {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(p.String(), text); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%v never printed %q:\n%s", p.Args[1:], text, p)
		}
	}
	return p
}

// freeAddress returns a loopback address on which nothing listens.
func freeAddress(t testing.TB) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

// startServer starts a NATS server with its default limits.
func startServer(t testing.TB, address, config string) *process {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "nats.conf")
	if err := os.WriteFile(path, fmt.Appendf(nil, "listen: %q\nstore_dir: '%s'\n%s", address, dir, config), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := command(t)
	cmd.Env = append(os.Environ(), asServer+"="+path)
	return start(t, cmd).await(t, "Server is ready")
}

// startWorker starts a worker in an empty folder.
func startWorker(t testing.TB, url string) *process {
	t.Helper()
	cmd := command(t, "worker", "--nats", url)
	cmd.Dir = t.TempDir()
	return start(t, cmd).await(t, "waiting for work")
}

// subscribe calls handle with each message on a subject.
func subscribe(t testing.TB, url, subject string, handle nats.MsgHandler) {
	t.Helper()
	conn, err := nats.Connect(url, nats.NoReconnect())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	if _, err := conn.Subscribe(subject, handle); err != nil || conn.Flush() != nil {
		t.Fatal(err)
	}
}
