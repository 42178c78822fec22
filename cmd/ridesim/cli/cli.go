// Package cli is the ridesim command line, one file to a command. A program with
// policies of its own calls drivers.Register for each, then [Main].
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"ridesim/internal/term"
	"ridesim/replay"
)

// Main runs the command that the process was started with, and exits.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	os.Exit(Execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// Execute runs one command, and returns its exit code: 0 on success, 1 on failure, 2 on bad usage.
func Execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{out: stdout, err: stderr, args: args}
	root := a.root()
	readNumbersInDecimal(root)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletion(root)
	cmd, err := root.ExecuteContextC(ctx)
	if err = cmp.Or(err, a.unsaid); err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if !a.started {
		err = usageError{fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())}
	}
	fmt.Fprintln(stderr, "ridesim:", term.Safe(err.Error()))
	if errors.As(err, new(usageError)) || errors.As(err, new(replay.QueryError)) {
		return 2
	}
	return 1
}

// A usageError is a fault in the command line or in a setting.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// An app is what all commands share.
type app struct {
	out, err      io.Writer
	args          []string
	json, verbose bool
	// started is set once the command line has been accepted.
	started bool
	// unsaid is the first error in printing a line.
	unsaid error
}

// The groups that help lists commands under.
const (
	simulateGroup = "simulate"
	debugGroup    = "debug"
	compareGroup  = "compare"
	dataGroup     = "data"
)

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "ridesim",
		Short: "Simulate a fleet of learning drivers, replay its log, and compare policies",
		Example: `  ridesim run                   1,000 drivers learn Bengaluru for 100 days
  ridesim replay run-1.ridelog  rebuild their tables and curves from the log
  ridesim shift run-1.ridelog   find a shift, and ask why it went so
  ridesim compare q             does learning pay, against a greedy driver?
  ridesim lesson track          Q-learning by hand, for a class`,
		Version:       version(),
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: a.begin,
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as one JSON object")
	root.PersistentFlags().BoolVarP(&a.verbose, "verbose", "v", false, "log each stage to stderr")
	root.AddGroup(
		&cobra.Group{ID: simulateGroup, Title: "Simulate:"},
		&cobra.Group{ID: debugGroup, Title: "Replay and debug:"},
		&cobra.Group{ID: compareGroup, Title: "Compare:"},
		&cobra.Group{ID: dataGroup, Title: "Data in and out:"},
	)
	root.AddCommand(
		a.runCommand(),
		a.scenarioCommand(),
		a.policiesCommand(),
		a.workerCommand(),
		a.episodesCommand(),
		a.replayCommand(),
		a.verifyCommand(),
		a.tableCommand(),
		a.lessonCommand(),
		a.shiftCommand(),
		a.blameCommand(),
		a.forkCommand(),
		a.diffCommand(),
		a.serveCommand(),
		a.reportCommand(),
		a.compareCommand(),
		a.adoptionCommand(),
		a.sweepCommand(),
		a.cityCommand(),
		a.exportCommand(),
		a.versionCommand(),
	)
	return root
}

func (a *app) begin(cmd *cobra.Command, _ []string) error {
	if err := cmp.Or(checkFlagValues(cmd), checkRequiredFlags(cmd), cmd.ValidateFlagGroups()); err != nil {
		return err
	}
	a.started = true
	level := zerolog.InfoLevel
	if a.verbose {
		level = zerolog.DebugLevel
	}
	var lines io.Writer = zerolog.ConsoleWriter{Out: a.err, NoColor: true, TimeFormat: time.TimeOnly}
	if a.json {
		lines = a.err
	}
	cmd.SetContext(zerolog.New(zerolog.SyncWriter(lines)).Level(level).With().Timestamp().Logger().WithContext(cmd.Context()))
	return nil
}
