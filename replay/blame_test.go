package replay

import (
	"math"
	"testing"
)

func TestBlameThatDoesNotAddUpIsRefused(t *testing.T) {
	parts := []Share{{Contribution: 166.5}, {Contribution: -47.25}}
	for value, sound := range map[float64]bool{119.25: true, 119.25 + 1e-9: true, 119.26: false, 2.3e6: false, math.NaN(): false} {
		if err := (&Blame{Value: value, Parts: parts}).checkSum(); (err == nil) != sound {
			t.Errorf("parts of 119.25 for a value of %v: got %v", value, err)
		}
	}
}
