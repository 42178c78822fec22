package experiment

import (
	"fmt"
	"strings"

	"ridesim/internal/scenario"
)

// Ladder lists the policies that are ranked when none is named.
var Ladder = []string{"q", "q-textbook", "greedy", "stay", "random", "hotspot"}

// PolicyArm returns a scenario under another policy, which may have settings: q:gamma=0.9.
func PolicyArm(s *scenario.Scenario, policy string) (Arm, error) {
	s, err := s.With("policy=" + policy)
	return Arm{policy, s}, err
}

// SettingsArm returns a scenario changed by KEY=VALUE,KEY=VALUE.
func SettingsArm(s *scenario.Scenario, text string) (Arm, error) {
	sets := splitList(text)
	for _, set := range sets {
		if key := keyOf(set); key == "seed" || key == "days" {
			return Arm{}, fmt.Errorf("%s: both sides share their %s, so that their days are paired; 'ridesim sweep' can vary it", text, key)
		}
	}
	s, err := s.With(sets...)
	return Arm{text, s}, err
}

// ScenarioArm returns another scenario, with the policy and the seeds of the baseline.
func ScenarioArm(baseline, other *scenario.Scenario) (Arm, error) {
	s, err := other.With("policy="+baseline.Policy, fmt.Sprint("seed=", baseline.Seed))
	return Arm{other.Source().Path, s}, err
}

// splitList cuts text at the commas that are outside brackets and double quotes.
func splitList(text string) (items []string) {
	depth, quoted, start := 0, false, 0
	for i, r := range text {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == '[' || r == '{':
			depth++
		case r == ']' || r == '}':
			depth--
		case r == ',' && depth == 0:
			items, start = append(items, text[start:i]), i+1
		}
	}
	return each(append(items, text[start:]), strings.TrimSpace)
}
