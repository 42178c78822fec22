package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ridesim/drivers"
	"ridesim/internal/agent"
	"ridesim/internal/scenario"
)

// agentFlags are the only way to have ridesim start a program.
type agentFlags struct {
	cmd      *cobra.Command
	commands []string
	timeout  time.Duration
}

func addAgentFlags(cmd *cobra.Command) *agentFlags {
	f := &agentFlags{cmd: cmd}
	cmd.Flags().StringArrayVar(&f.commands, "agent", nil, "start the policy agent:NAME with a shell command, as `NAME=COMMAND`; repeatable")
	cmd.Flags().DurationVar(&f.timeout, "agent-timeout", time.Minute, "how long an agent's command may take over a reply; 0 is for ever")
	return f
}

// roster reads the flags. So many agents may be the caller: one for a run, and none for a study of many.
func (f *agentFlags) roster(callers int) (agent.Roster, error) {
	r := agent.Roster{Commands: map[string]string{}, Patience: f.timeout, In: f.cmd.InOrStdin(), Out: f.cmd.OutOrStdout()}
	if f.timeout < 0 {
		return r, usagef("--agent-timeout is %v, and must be 0 or more", f.timeout)
	}
	for _, text := range f.commands {
		name, command, _ := strings.Cut(text, "=")
		name, command = strings.TrimPrefix(strings.TrimSpace(name), drivers.AgentPrefix), strings.TrimSpace(command)
		if _, err := drivers.AgentGroup(name, 1); err != nil || command == "" {
			return r, usagef("--agent is %q, and must be a plain word, = and a command, as in --agent 'mine=python agent.py'", text)
		}
		if r.Has(name) {
			return r, usagef("--agent names %s twice", name)
		}
		if r.Commands[name] = command; command == agent.Caller {
			callers--
		}
	}
	if callers < 0 {
		return r, usagef("standard input serves one agent in one run; give --agent a command in place of %s", agent.Caller)
	}
	return r, nil
}

// reminder goes after a command that needs these flags again, since no log keeps them.
func (f *agentFlags) reminder() string {
	if len(f.commands) == 0 {
		return ""
	}
	return " with the same --agent"
}

// checkAllDrive refuses an --agent that would be ignored.
func checkAllDrive(r agent.Roster, scenarios ...*scenario.Scenario) error {
	for _, name := range r.Names() {
		if !slices.ContainsFunc(scenarios, func(s *scenario.Scenario) bool { return slices.Contains(s.Plan.Agents(), name) }) {
			return usagef("--agent names %s, who has no drivers; give %s%s as a policy", name, drivers.AgentPrefix, name)
		}
	}
	return nil
}
