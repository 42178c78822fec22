package cli

import (
	"slices"
	"strings"
	"testing"
)

func TestValuesComplete(t *testing.T) {
	for typed, want := range map[string]string{
		"run --policy": "greedy", "sweep --policy": "q-textbook", "compare q": "stay", "compare --against": "hotspot",
		"adoption": "q", "adoption --against": "stay", "compare --versus": "monsoon", "run --scenario": "monsoon",
		"run --set": "q.alpha=", "sweep --vary": "drivers=", "export log --table": "transitions", "run --messages": "json",
		"city import --date-order": "dmy", "city check --distance-unit": "mi",
	} {
		offered := succeed(t, append(strings.Fields("__completeNoDesc "+typed), "")...)
		if !slices.Contains(strings.Fields(offered), want) {
			t.Errorf("%s offers %q", typed, offered)
		}
	}
}

func TestCompletionPrintsAScript(t *testing.T) {
	if script := succeed(t, "completion", "bash"); !strings.Contains(script, "complete ") {
		t.Errorf("got %s", script)
	}
}
