package drivers

import (
	"testing"
	"unsafe"

	"ridesim/internal/warm"
)

func TestEachDriverFillsWholePairsOfCacheLines(t *testing.T) {
	if size := unsafe.Sizeof(driver{}); size%(2*warm.LineBytes) != 0 {
		t.Errorf("it takes %d bytes: change its padding", size)
	}
}
