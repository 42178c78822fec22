package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"ridesim/internal/atomicfile"
	"ridesim/internal/runner"
	"ridesim/internal/scenario"
)

// create starts a log. It refuses what it can before any wait for workers, and a wait that fails leaves no log.
func (f *runFlags) create(ctx context.Context) (*runner.Run, error) {
	s, err := f.scenario.resolve()
	if err != nil {
		return nil, err
	}
	if err := f.checkAgents(s); err != nil {
		return nil, err
	}
	tables, err := f.scenario.origin.Tables(s)
	if err != nil {
		return nil, usageError{err}
	}
	if f.log != "" {
		err = atomicfile.Check(f.log)
	}
	if err == nil {
		err = f.cluster.join(ctx, &f.options)
	}
	if err != nil {
		return nil, err
	}
	for n, named := 1, f.log != ""; ; n++ {
		if !named {
			f.log = fmt.Sprintf("run-%d.ridelog", n)
		}
		if run, err := runner.Create(f.log, s, tables); named || !errors.Is(err, fs.ErrExist) {
			return run, err
		}
	}
}

// reopen takes the scenario from the log. The flags that started the run may be given again.
func (f *runFlags) reopen(ctx context.Context) (*runner.Run, error) {
	if f.log == "" {
		return nil, usagef("--resume needs --log FILE, the log of the run to finish")
	}
	given, err := f.scenario.source()
	if err != nil {
		return nil, err
	}
	run, err := runner.Resume(f.log)
	if err != nil {
		return nil, err
	}
	if err := run.Scenario.Agrees(given); err != nil {
		return nil, cmp.Or[error](usageError{fmt.Errorf("--resume takes the scenario from the log: %w", err)}, run.Close())
	}
	// A complete log needs no workers, but an outside agent still waits for her brief.
	if err = f.checkAgents(run.Scenario); err == nil && (!run.Log.Complete() || len(run.Scenario.Plan.Agents()) > 0) {
		err = f.cluster.join(ctx, &f.options)
	}
	if err != nil {
		return nil, cmp.Or(err, run.Close())
	}
	return run, nil
}

// checkAgents matches --agent with the scenario. On a server of the user's, an agent may be listening instead.
func (f *runFlags) checkAgents(s *scenario.Scenario) error {
	if err := f.options.Agents.Check(s.Plan); err != nil && !f.cluster.wanted() {
		return usageError{err}
	}
	return checkAllDrive(f.options.Agents, s)
}

func (f *runFlags) leave() {
	if f.options.Bus != nil {
		f.options.Bus.Close()
	}
}
