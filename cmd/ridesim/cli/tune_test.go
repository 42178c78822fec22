package cli

import (
	"runtime"
	"runtime/debug"
	"testing"

	"ridesim/internal/worker"
)

func TestAWorkerKeepsToOneCoreOnlyForALoneShard(t *testing.T) {
	t.Setenv("GOMAXPROCS", "")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	fit := fittingCores()
	for _, step := range []struct{ shards, jobs, want int }{{1, 0, 1}, {1, 1, 3}, {1, 0, 1}, {2, 0, 3}, {1, 0, 1}, {0, 0, 3}} {
		fit(worker.Load{Shards: step.shards, Jobs: step.jobs})
		if got := runtime.GOMAXPROCS(0); got != step.want {
			t.Errorf("%+v: got %d cores", step, got)
		}
	}
}

func TestOnlyABusyFleetsFirstCollectionIsPutOff(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	goal := func() uint64 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.NextGC
	}
	readyHeap(busyFleet)
	first := goal()
	runtime.GC()
	readyHeap(busyFleet - 1)
	if later := goal(); first < later+firstHeap {
		t.Errorf("the first goal is %d bytes, and the next %d", first, later)
	}
}
