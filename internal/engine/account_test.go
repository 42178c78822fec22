package engine

import (
	"testing"
	"unsafe"

	"ridesim/internal/warm"
)

func TestEachAccountFillsWholePairsOfCacheLines(t *testing.T) {
	if size := unsafe.Sizeof(account{}); size%(2*warm.LineBytes) != 0 {
		t.Errorf("it takes %d bytes: change its padding", size)
	}
}
