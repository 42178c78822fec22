package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A cost is what some work took. Memory is in bytes, and 0 where it is not known.
type cost struct {
	wall, cpu time.Duration
	// resident is the most that the system held for the process, mapped pages of logs included.
	resident int64
	// heap is the most that Go's collector saw, garbage included.
	heap int64
}

// A process is a started program. It writes to files, so that no reader competes with it.
type process struct {
	*exec.Cmd
	stdout, stderr string
	began          time.Time
	ended          chan struct{}
	wall           time.Duration
	err            error
}

// command prepares a program to run in the bench's folder, without the user's own NATS settings.
func (b *bench) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Dir = b.dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "NATS_") })
	cmd.Env = append(cmd.Env, "GODEBUG=gctrace=1")
	return cmd
}

func (b *bench) start(cmd *exec.Cmd) (*process, error) {
	stdout, err := os.CreateTemp(b.dir, "stdout")
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	stderr, err := os.CreateTemp(b.dir, "stderr")
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	cmd.Stdout, cmd.Stderr = stdout, stderr
	p := &process{Cmd: cmd, stdout: stdout.Name(), stderr: stderr.Name(), began: time.Now(), ended: make(chan struct{})}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.err = cmd.Wait()
		p.wall = time.Since(p.began)
		close(p.ended)
	}()
	return p, nil
}

// await returns the pattern's first group, once one of the process's two files matches it.
func (p *process) await(file, pattern string) (string, error) {
	wanted, limit := regexp.MustCompile(pattern), time.After(time.Minute)
	for ended := false; ; {
		if match := wanted.FindStringSubmatch(text(file)); match != nil {
			return match[1], nil
		} else if ended {
			return "", p.failure(fmt.Errorf("it ended before it wrote %q", pattern))
		}
		select {
		case <-p.ended:
			ended = true
		case <-limit:
			return "", p.failure(fmt.Errorf("it did not write %q in a minute", pattern))
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// wait returns what the process cost, once it has ended by itself.
func (p *process) wait() (cost, error) {
	if <-p.ended; p.err != nil {
		return cost{}, p.failure(p.err)
	}
	return p.stop(), nil
}

// stop kills the process if it still runs, and returns what it cost.
func (p *process) stop() cost {
	_ = p.Process.Kill()
	<-p.ended
	state := p.ProcessState
	c := cost{wall: p.wall, cpu: state.UserTime() + state.SystemTime(), resident: peakResident(state)}
	for _, match := range collection.FindAllStringSubmatch(text(p.stderr), -1) {
		mebibytes, _ := strconv.ParseInt(match[1], 10, 64)
		c.heap = max(c.heap, mebibytes<<20)
	}
	return c
}

// collection matches a line of gctrace, and the heap's size as that collection ended.
var collection = regexp.MustCompile(`gc \d+ @.* \d+->(\d+)->\d+ MB.*\n`)

func (p *process) failure(err error) error {
	said := strings.TrimSpace(collection.ReplaceAllString(text(p.stderr), ""))
	return fmt.Errorf("%s %s: %w\n%s", filepath.Base(p.Path), strings.Join(p.Args[1:], " "), err, said)
}

func text(file string) string {
	content, _ := os.ReadFile(file) // start made it
	return string(content)
}
