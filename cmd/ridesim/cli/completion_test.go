package cli

import (
	"strings"
	"testing"
)

func TestCompletionHasAnExampleAndPrintsAScript(t *testing.T) {
	if help := succeed(t, "completion", "--help"); !strings.Contains(help, "Examples:") {
		t.Errorf("got %s", help)
	}
	if script := succeed(t, "completion", "bash"); !strings.Contains(script, "complete ") {
		t.Errorf("got %s", script)
	}
}
