package cli

import (
	"path/filepath"
	"testing"
)

// BenchmarkUsualWork is the work whose profile guides the compiler: see docs/speed.md.
func BenchmarkUsualWork(b *testing.B) {
	for b.Loop() {
		log := filepath.Join(b.TempDir(), "run.ridelog")
		succeed(b, "run", "--drivers", "6000", "--days", "80", "--log", log)
		succeed(b, "replay", log)
		succeed(b, "run", "--drivers", "60", "--days", "150", "--log", log+".small")
		succeed(b, "compare", "q", "--replicates", "2", "--train-days", "20")
	}
}
