package cli

import (
	"os"
	"runtime"
	"runtime/debug"

	"ridesim/internal/runner"
)

// largeFleet is where memory starts to matter more than the collector's time.
const largeFleet = 50_000

// tuneRuntime fits Go's scheduler and collector to a run, wherever the
// environment has not, and returns what puts them back.
func tuneRuntime(o runner.Options, drivers int, serving bool) (restore func()) {
	cores, garbage := runtime.GOMAXPROCS(0), -1
	// The market and a lone shard take turns, so a second core would only spin between messages.
	if os.Getenv("GOMAXPROCS") == "" && !serving && o.ShardsHere(drivers) <= 1 {
		runtime.GOMAXPROCS(1)
	}
	if os.Getenv("GOGC") == "" && drivers >= largeFleet {
		garbage = debug.SetGCPercent(30)
	}
	return func() {
		if runtime.GOMAXPROCS(cores); garbage >= 0 {
			debug.SetGCPercent(garbage)
		}
	}
}
