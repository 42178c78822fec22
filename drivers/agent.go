package drivers

import (
	"fmt"
	"regexp"
	"strings"
)

// AgentPrefix starts the policy name of an outside agent: a program of the user's own.
const AgentPrefix = "agent:"

// An agent's name is a plain word, because it goes into logs and NATS subjects.
var agentName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,32}$`)

// AgentGroup returns the group of so many drivers whom an outside agent drives.
// They have no tables here, so their shifts replay without her code.
func AgentGroup(name string, drivers int) (Group, error) {
	if !agentName.MatchString(name) {
		return Group{}, fmt.Errorf("an agent's name is up to 32 letters, digits, - and _, as in %smine", AgentPrefix)
	}
	return Group{Policy: AgentPrefix + name, Drivers: drivers}, nil
}

// Agent returns the name of the group's outside agent, or "" if it has none.
func (g Group) Agent() string {
	if name, outside := strings.CutPrefix(g.Policy, AgentPrefix); outside {
		return name
	}
	return ""
}

// Policies returns the names of the policies whose code the plan calls for: all but outside agents.
func (p Plan) Policies() (names []string) {
	for _, g := range p.Groups {
		if g.Agent() == "" {
			names = append(names, g.Policy)
		}
	}
	return names
}

// Agents returns the name of the outside agent of each group that has one.
func (p Plan) Agents() (names []string) {
	for _, g := range p.Groups {
		if name := g.Agent(); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// CheckCode says why this program cannot make all of the plan's decisions itself, if it cannot.
func (p Plan) CheckCode() error {
	for _, g := range p.Groups {
		if _, err := g.Build(); err != nil {
			return err
		}
	}
	return nil
}
