package city

import (
	"slices"
	"testing"
)

func TestInboundTransposesLegs(t *testing.T) {
	legs := []Leg{{1, 1}, {2, 2}, {3, 3}, {2, 2}, {5, 5}, {6, 6}, {7, 7}, {8, 8}, {9, 9}}
	m := Map{Places: make([]Place, 3), Legs: slices.Clone(legs)}
	want := []Leg{{1, 1}, {2, 2}, {7, 7}, {2, 2}, {5, 5}, {8, 8}, {3, 3}, {6, 6}, {9, 9}}
	if got := m.Inbound(); !slices.Equal(got, want) || !slices.Equal(m.Legs, legs) {
		t.Errorf("got %v, and the map's legs are now %v", got, m.Legs)
	}
}
