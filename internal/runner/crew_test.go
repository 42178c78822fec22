package runner

import (
	"fmt"
	"testing"

	"ridesim/drivers"
)

func TestShardsSplitAtTheBordersOfAgents(t *testing.T) {
	q, greedy, mine := drivers.Group{Policy: "q", Drivers: 5}, drivers.Group{Policy: "greedy", Drivers: 1}, drivers.Group{Policy: "agent:mine", Drivers: 3}
	for want, groups := range map[string][]drivers.Group{
		"[{0 3} {3 6}]":       {q, greedy},
		"[{0 3}]":             {mine},
		"[{0 3} {3 6} {6 7}]": {mine, mine, greedy},
		"[{0 3} {3 5} {5 8}]": {mine, q},
		"[{0 2} {2 5} {5 8}]": {q, mine},
	} {
		if got := fmt.Sprint(partition(drivers.Plan{Groups: groups}, 2)); got != want {
			t.Errorf("%v: got %s, want %s", groups, got, want)
		}
	}
}
