package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// clientFigures are what clients/python/bench.py prints, with an entry for each size.
type clientFigures struct {
	Batch []struct {
		Drivers int
		CPU     float64 `json:"decisions_per_second"`
		Wall    float64 `json:"decisions_per_wall_second"`
	}
	Env []struct {
		Drivers int
		CPU     float64 `json:"steps_per_second"`
		Wall    float64 `json:"steps_per_wall_second"`
		Reset   float64 `json:"reset_wall_seconds"`
	}
}

// python has the Python client time itself, on each city.
func (b *bench) python() error {
	// The script also needs the module resource, which Windows lacks.
	python, err := locate(b.interpreter)
	if err != nil || b.command(python, "-c", "import gymnasium, resource").Run() != nil {
		fmt.Printf("\nThe Python client was skipped: %s is missing, or lacks Gymnasium; -python names another.\n", b.interpreter)
		return nil
	}
	root, err := exec.CommandContext(b.ctx, "go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return fmt.Errorf("finding the checkout: %w", err)
	}
	client := filepath.Join(strings.TrimSpace(string(root)), "clients", "python")
	cities, err := b.cities()
	if err != nil {
		return err
	}
	heading("The Python client", "CPU time is that of Python and ridesim together. Each row is one run.",
		"", "drivers", "decisions per CPU-second", "per wall second", "`reset`")
	for _, c := range cities {
		cmd := b.command(python, "-B", filepath.Join(client, "bench.py"), "--city", c.flag)
		if b.quick {
			cmd.Args = append(cmd.Args, "--quick")
		}
		cmd.Env = append(cmd.Env, "GODEBUG=", "RIDESIM="+b.ridesim, "PYTHONPATH="+filepath.Join(client, "src"))
		var figures clientFigures
		if _, err := b.decode(cmd, &figures); err != nil {
			return err
		}
		for _, f := range figures.Batch {
			row("an agent with the whole fleet, on "+c.title, rounded(float64(f.Drivers)), rounded(f.CPU), rounded(f.Wall), "")
		}
		for _, f := range figures.Env {
			reset := time.Duration(f.Reset * float64(time.Second))
			row("Gymnasium with one driver, on "+c.title, rounded(float64(f.Drivers)), rounded(f.CPU), rounded(f.Wall), duration(reset))
		}
	}
	return nil
}
