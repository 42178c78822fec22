package cli

import (
	"runtime"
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
