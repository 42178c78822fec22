package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		eachCommand(sub, visit)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	root := new(app).root()
	addCompletion(root)
	eachCommand(root, func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
	})
}

// The examples name decisions and options of the log that a bare run makes, so a change of the model can spoil them.
func TestTheDebuggersExamplesWorkOnTheDefaultLog(t *testing.T) {
	if os.Getenv("RIDESIM_DOCS") != "all" {
		t.Skip("it takes a full run: set RIDESIM_DOCS=all")
	}
	t.Chdir(t.TempDir())
	succeed(t, "run")
	for _, name := range []string{"shift", "blame", "fork", "table"} {
		cmd, _, _ := new(app).root().Find([]string{name})
		for line := range strings.Lines(cmd.Example) {
			succeed(t, strings.Fields(line)[1:]...)
		}
	}
}
