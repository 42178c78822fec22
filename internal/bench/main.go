// Bench times the built program as its users run it, and prints Markdown tables.
// Run it in the checkout, on a quiet machine:
//
//	go run ./internal/bench [flags] [-- flags of 'ridesim city import']
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

var groups = map[string]func(*bench) error{
	"headline": (*bench).headline,
	"scale":    (*bench).scale,
	"defaults": (*bench).defaults,
	"commands": (*bench).commands,
	"python":   (*bench).python,
}

// A bench runs programs in a folder of its own.
type bench struct {
	ctx                 context.Context
	dir                 string
	ridesim, natsServer string

	sizes
	quick               bool
	repeats             int
	peerCity, peerSmall float64
	trips, interpreter  string
}

func main() {
	b := &bench{sizes: fullSizes}
	only := flag.String("only", "headline,scale,defaults,commands,python", "the `groups` to run")
	flag.StringVar(&b.ridesim, "binary", "", "the ridesim `program` to time (default: build it)")
	flag.BoolVar(&b.quick, "quick", false, "shrink everything, only to show that the benchmark runs")
	flag.IntVar(&b.repeats, "repeats", 3, "take the median of this `number` of runs")
	flag.Float64Var(&b.peerCity, "peer-city", 0, "another simulator's `requests` per CPU-second on CITY, to give ratios against")
	flag.Float64Var(&b.peerSmall, "peer-small", 0, "another simulator's `requests` per CPU-second on SMALL")
	flag.StringVar(&b.trips, "trips", "", "the `file` that the imported city comes from (default: the requests of a run)")
	flag.StringVar(&b.interpreter, "python", "python3", "a Python `program` that has Gymnasium")
	flag.Parse()
	if b.quick {
		b.sizes, b.repeats = quickSizes, 1
	}
	if err := b.runGroups(strings.Split(*only, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) runGroups(names []string) (err error) {
	switch unknown := slices.IndexFunc(names, func(name string) bool { return groups[name] == nil }); {
	case unknown >= 0:
		return fmt.Errorf("no group is named %q; the groups are %s", names[unknown], flag.Lookup("only").DefValue)
	case b.repeats < 1:
		return fmt.Errorf("-repeats is %d, and must be at least 1", b.repeats)
	case flag.NArg() > 0 && b.trips == "":
		return fmt.Errorf("%q is for the import of -trips, which is not given; -only picks groups", flag.Arg(0))
	}
	var stop context.CancelFunc
	b.ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if b.dir, err = os.MkdirTemp("", "ridesim-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	if err := b.findPrograms(); err != nil {
		return err
	}
	fmt.Printf("Measured on %s/%s with %d cores, on %s. CPU is user and system time of whole processes.\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), time.Now().Format(time.DateOnly))
	for _, name := range names {
		began := time.Now()
		if err := groups[name](b); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "%s took %v\n", name, time.Since(began).Round(time.Second))
	}
	return nil
}

func (b *bench) findPrograms() (err error) {
	if b.ridesim == "" {
		b.ridesim, err = b.build("ridesim/cmd/ridesim", "ridesim")
	} else {
		b.ridesim, err = locate(b.ridesim)
	}
	if err == nil {
		b.natsServer, err = b.build("github.com/nats-io/nats-server/v2", "nats-server")
	}
	return err
}

// locate returns a path to a program that holds from any folder.
func locate(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func (b *bench) build(pkg, name string) (program string, err error) {
	program = b.path(name + ".exe") // Windows needs the ending, and no other system minds it
	if out, err := exec.CommandContext(b.ctx, "go", "build", "-ldflags=-s -w", "-o", program, pkg).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", name, err, out)
	}
	return program, nil
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }
