package experiment

import (
	"slices"
	"strings"

	"ridesim/internal/scenario"
	"ridesim/internal/settings"
	"ridesim/internal/term"
)

// flagKeys are the scenario keys that 'ridesim run' has flags for.
var flagKeys = []string{"city", "drivers", "requests_per_day", "policy", "days", "seed"}

// command spells the 'ridesim run' of a replicate's scenario.
func (d Design) command(s *scenario.Scenario) string {
	words, source := []string{"ridesim", "run"}, s.Source()
	if d.From != nil {
		words = append(words, "--from", d.From.Path)
	}
	if source.Path != "" {
		words = append(words, "--scenario", source.Path)
	}
	for i, set := range source.Sets {
		key := keyOf(set)
		_, value, _ := strings.Cut(set, "=")
		switch {
		case slices.ContainsFunc(source.Sets[i+1:], func(later string) bool { return keyOf(later) == key }):
		case slices.Contains(flagKeys, key):
			words = append(words, "--"+strings.ReplaceAll(key, "_", "-"), value)
		default:
			words = append(words, "--set", set)
		}
	}
	for _, name := range slices.Compact(s.Plan.Agents()) {
		words = append(words, "--agent", name+"="+d.Agents.Commands[name])
	}
	return strings.Join(each(words, term.Quote), " ")
}

// keyOf returns the key of KEY=VALUE, in its usual spelling.
func keyOf(set string) string {
	key, _, _ := strings.Cut(set, "=")
	return settings.Canonical(key)
}
