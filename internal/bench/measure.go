package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A result is what a command cost, with the keys of its JSON that the tables use.
type result struct {
	cost
	serverCPU                     time.Duration // of a NATS server apart, and within cost
	Digest                        string
	Requests, Served, Transitions int64
	Rows                          int64
	RowsRead                      int64 `json:"rows_read"`
}

// A trial does some work once. Files that it names out.* last until the next trial.
type trial func() (result, error)

// cli is the trial of a ridesim command. Words that may hold spaces come after the line.
func (b *bench) cli(line string, words ...string) trial {
	return func() (result, error) { return b.finish(b.ridesimCommand(line, words...)) }
}

func (b *bench) ridesimCommand(line string, words ...string) *exec.Cmd {
	return b.command(b.ridesim, slices.Concat(strings.Fields(line), words, []string{"--json"})...)
}

func (b *bench) finish(cmd *exec.Cmd) (result, error) {
	p, err := b.start(cmd)
	if err != nil {
		return result{}, err
	}
	return p.result()
}

// decode runs a command to its end, and reads its JSON into a value.
func (b *bench) decode(cmd *exec.Cmd, value any) (cost, error) {
	p, err := b.start(cmd)
	if err != nil {
		return cost{}, err
	}
	return p.decode(value)
}

func (p *process) result() (r result, err error) {
	r.cost, err = p.decode(&r)
	return r, err
}

func (p *process) decode(value any) (cost, error) {
	c, err := p.wait()
	if err != nil {
		return c, err
	}
	// Another command may use one of a result's keys for another type of value.
	if err := json.Unmarshal([]byte(text(p.stdout)), value); err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
		return c, p.failure(err)
	}
	return c, nil
}

// always and brief say for how long a trial is worth repeating.
const (
	always = time.Hour
	brief  = time.Second
)

func (b *bench) briefMethod() string {
	return fmt.Sprintf("Each figure is the median by CPU time of %d runs, or of fewer once they have taken %v.", b.repeats, brief)
}

// median repeats a trial until there are enough or they have taken the time allowed,
// and returns the middle one by CPU time: of two, the slower.
func (b *bench) median(allowed time.Duration, try trial) (result, error) {
	var results []result
	for began := time.Now(); len(results) == 0 || len(results) < b.repeats && time.Since(began) < allowed; {
		if err := b.remove("out.*"); err != nil {
			return result{}, err
		}
		r, err := try()
		if err != nil {
			return r, err
		}
		results = append(results, r)
	}
	slices.SortFunc(results, func(x, y result) int { return cmp.Or(cmp.Compare(x.cpu, y.cpu), cmp.Compare(x.wall, y.wall)) })
	return results[len(results)/2], nil
}

// keeping is a trial whose output file is renamed, for later trials to read.
func (b *bench) keeping(out, name string, try trial) trial {
	return func() (result, error) {
		r, err := try()
		if err == nil {
			err = os.Rename(b.path(out), b.path(name))
		}
		return r, err
	}
}

// logged is the trial of a run whose log is kept as run.ridelog.
func (b *bench) logged(line string) trial {
	return b.keeping("out.ridelog", "run.ridelog", b.cli(line))
}

func (b *bench) remove(pattern string) error {
	names, err := fs.Glob(os.DirFS(b.dir), pattern)
	for _, name := range names {
		err = cmp.Or(err, os.Remove(b.path(name)))
	}
	return err
}

// bytes returns the size of a file, or 0 if there is none.
func (b *bench) bytes(name string) int64 {
	info, err := os.Stat(b.path(name))
	if err != nil {
		return 0
	}
	return info.Size()
}
