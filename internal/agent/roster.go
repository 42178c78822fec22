// Package agent reaches outside agents over standard streams, with one JSON
// message or reply to a line.
//
// A scenario or a log holds only an agent's name. What starts her is in a
// [Roster], which only a command line fills, so no file can start a program.
package agent

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"ridesim/drivers"
	"ridesim/internal/protocol"
)

// Caller is the command of an agent who started ridesim herself, and holds its standard input and output.
const Caller = "-"

// A Roster says how to reach agents. The zero Roster has none.
type Roster struct {
	// Commands holds a shell command, or Caller, by agent's name.
	Commands map[string]string
	// Patience bounds the wait for a command's reply, and for its exit; 0 is no bound.
	Patience time.Duration
	// In and Out lead to the Caller.
	In  io.Reader
	Out io.Writer
}

// Names returns the agents' names, in order.
func (r Roster) Names() []string { return slices.Sorted(maps.Keys(r.Commands)) }

// Has reports whether the roster can reach an agent.
func (r Roster) Has(name string) bool { return r.Commands[name] != "" }

// Check says which of a plan's agents the roster cannot reach, if any.
func (r Roster) Check(plan drivers.Plan) error {
	names := plan.Agents()
	for i, name := range names {
		if !r.Has(name) {
			return absent(name)
		}
		if r.Commands[name] == Caller && slices.Contains(names[:i], name) {
			return fmt.Errorf("agent %s has two groups of drivers, and standard input serves one; set adoption=1", name)
		}
	}
	return nil
}

func absent(name string) error {
	return fmt.Errorf("nothing says how to start agent %s; add --agent '%s=COMMAND'", name, name)
}

// Start returns a link to an agent. Closing it, or the end of the context, ends any process that it started.
func (r Roster) Start(ctx context.Context, name string) (protocol.Link, error) {
	switch command := r.Commands[name]; command {
	case "":
		return nil, absent(name)
	case Caller:
		return newPipe(r.In, r.Out), nil
	default:
		return start(ctx, name, command, r.Patience)
	}
}
