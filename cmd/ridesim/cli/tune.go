package cli

import (
	"os"
	"runtime"
	"runtime/debug"

	"ridesim/internal/worker"
)

// These fit Go's runtime to a job, unless the environment has, and return what puts it back.

// onOneCore is for work whose parts take turns, such as the market and a lone
// shard. A second core would only spin between them, and split their cache.
func onOneCore() (restore func()) {
	if os.Getenv("GOMAXPROCS") != "" {
		return func() {}
	}
	cores := runtime.GOMAXPROCS(1)
	return func() { runtime.GOMAXPROCS(cores) }
}

// fittingCores keeps a worker on one core while a lone shard is all that it has.
func fittingCores() func(worker.Load) {
	var restore func()
	return func(load worker.Load) {
		if restore != nil {
			restore()
			restore = nil
		}
		if load == (worker.Load{Shards: 1}) {
			restore = onOneCore()
		}
	}
}

// largeFleet is where memory starts to matter more than the collector's time.
const largeFleet = 50_000

// collectingSooner bounds the garbage beside a large fleet's tables.
func collectingSooner(drivers int) (restore func()) {
	if os.Getenv("GOGC") != "" || drivers < largeFleet {
		return func() {}
	}
	percent := debug.SetGCPercent(30)
	return func() { debug.SetGCPercent(percent) }
}

// A fleet of busyFleet drivers or more makes at least firstHeap bytes on its first day, and keeps most of them.
const busyFleet, firstHeap = 5000, 96 << 20

// tableBytes is about what a driver's table takes, and mostHuge bounds the room that is set aside for tables.
const tableBytes, mostHuge = 10 << 10, 1 << 30

// readyHeap prepares for a busy fleet with memory that it drops unused, and so needs no putting back.
// The ballast sets the collector's next goal, which spares it the collections that would find nothing.
// The room is where the tables will go, on huge pages: a turn then waits less to find its driver's.
func readyHeap(drivers int) {
	if drivers >= busyFleet {
		ballast, room := make([]byte, firstHeap), make([]byte, min(drivers*tableBytes, mostHuge))
		adviseHugePages(ballast)
		adviseHugePages(room)
		runtime.GC()
		runtime.KeepAlive(ballast)
	}
}
