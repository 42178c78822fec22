package reuse

import (
	"slices"
	"testing"
)

func TestAListKeepsItsItemsAndItsMemory(t *testing.T) {
	var list []int
	for i := range 5 {
		*Extend(&list) = i
	}
	first := &list[0]
	if got := Resize(&list, 2); !slices.Equal(got, []int{0, 1}) || len(list) != 2 {
		t.Errorf("cut short, it is %v", got)
	}
	if *Extend(&list) != 2 || &list[0] != first {
		t.Error("it did not use its memory again")
	}
	if got := Resize(&list, 100); len(got) != 100 || !slices.Equal(got[:6], []int{0, 1, 2, 3, 4, 0}) {
		t.Errorf("grown, it is %v", got)
	}
}
