package learner

import (
	"bytes"
	"testing"
)

func TestRewindUndoesAllThatWasLearnedSinceTheFirstCall(t *testing.T) {
	s := Textbook(0.5, 0.9, 0)
	s.RateWindow = 100
	a, _ := watchedAgent(t, s, Shape{Cells: 5, Parts: 1})
	learn := func(cells ...int) {
		a.Begin(Training)
		for _, cell := range cells {
			menu := Menu{Options: []Estimate{Cell(cell)}}
			a.Act(&menu, a.Choose(&menu, 1).Option)
			a.Observe(7, 2)
		}
		a.End()
	}
	learn(0, 1)
	want := a.Table.Clone()
	a.Table.Rewind()
	for range 2 {
		learn(1, 4, 1, 0)
		if a.Table.Digest() == want.Digest() {
			t.Fatal("nothing was learned")
		}
		a.Table.Rewind()
		if !bytes.Equal(a.Table.Append(nil), want.Append(nil)) || a.Table.Digest() != want.Digest() || a.Table.Coverage() != want.Coverage() {
			t.Fatalf("got %+v, want %+v", a.Table, want)
		}
	}
}
