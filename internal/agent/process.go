package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"time"

	"ridesim/internal/protocol"
)

// A process is a link to a command. Her standard error is this process's own.
type process struct {
	*pipe
	name          string
	cmd           *exec.Cmd
	stdin, stdout *os.File
	patience      time.Duration
	kill          context.CancelFunc
	exited        chan struct{}
	failed        bool
}

func start(ctx context.Context, name, command string, patience time.Duration) (protocol.Link, error) {
	herIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer herIn.Close()
	stdout, herOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer herOut.Close()

	ctx, kill := context.WithCancel(ctx)
	cmd := shell(ctx, command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = herIn, herOut, os.Stderr
	cmd.Cancel = func() error { return killTree(cmd.Process) }
	if err := cmd.Start(); err != nil {
		kill()
		return nil, errors.Join(fmt.Errorf("agent %s: %w", name, err), stdin.Close(), stdout.Close())
	}
	p := &process{
		pipe: newPipe(stdout, stdin), name: name, cmd: cmd, stdin: stdin, stdout: stdout,
		patience: cmp.Or(patience, math.MaxInt64), kill: kill, exited: make(chan struct{}),
	}
	p.skip = p.banner
	go func() {
		_ = cmd.Wait()            // ProcessState tells the same
		_ = killTree(cmd.Process) // fails if she left nothing running
		close(p.exited)
	}()
	return p, nil
}

// banner passes on what she prints before her first reply: libraries do so as
// they load, before any client can take her standard output away from them.
func (p *process) banner(line []byte) bool {
	var reply struct{ Error, Decisions any }
	strict := json.NewDecoder(bytes.NewReader(line))
	strict.DisallowUnknownFields()
	if bytes.HasPrefix(line, []byte("{")) && strict.Decode(&reply) == nil {
		p.skip = nil
		return false
	}
	if len(line) > 0 {
		fmt.Fprintf(os.Stderr, "%s\n", line)
	}
	return true
}

var errSilent = errors.New("silent")

func (p *process) Receive(ctx context.Context) ([]byte, error) {
	bounded, cancel := context.WithTimeoutCause(ctx, p.patience, errSilent)
	defer cancel()
	reply, err := p.pipe.Receive(bounded)
	if errors.Is(err, errHungUp) {
		select {
		case <-p.exited:
			err = fmt.Errorf("her command ended with no reply (%v)", p.cmd.ProcessState)
		case <-bounded.Done():
		}
	} else if errors.Is(err, errSilent) {
		err = fmt.Errorf("no reply came in %v (she must end each with a newline and flush it, and --agent-timeout gives her longer)", p.patience)
	}
	if p.failed = err != nil; p.failed {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return reply, nil
}

// Close ends her input, and gives her time to save her work and exit. How she
// exits is her own matter: every decision is in by then.
func (p *process) Close() (err error) {
	defer p.stdout.Close()
	if err = p.stdin.Close(); p.failed {
		p.kill()
	}
	select {
	case <-p.exited:
	case <-time.After(p.patience):
		fmt.Fprintf(os.Stderr, "ridesim: agent %s was killed, %v after her input ended\n", p.name, p.patience)
	}
	p.kill()
	<-p.exited
	return err
}
