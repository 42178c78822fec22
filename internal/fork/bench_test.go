package fork

import (
	"testing"

	"ridesim/internal/engine"
	"ridesim/internal/logtest"
	"ridesim/replay"
)

// BenchmarkFork sets 100 futures from a decision at dawn, which are 200 whole
// days, beside 200 days of a plain rollout. Run it with -cpu 1 to compare work.
func BenchmarkFork(b *testing.B) {
	for _, policy := range []string{"q", "q-textbook"} {
		sets := []string{"policy=" + policy, "days=2"}
		b.Run(policy+"/100 futures", func(b *testing.B) {
			log := logtest.Run(b, sets...)
			driver := 1
			for shiftOf(b, log, driver, 2).Decisions[0].Seconds > 0 {
				driver++
			}
			for b.Loop() {
				run(b, log, Query{Decision: replay.DecisionID{Driver: driver, Day: 2, N: 1}, Change: Change{Verb: "go"}, Futures: 100})
			}
		})
		b.Run(policy+"/200 days", func(b *testing.B) {
			e, _, err := engine.Direct(logtest.Scenario(b, sets...).Setup())
			for b.Loop() {
				for day := 1; day <= 200 && err == nil; day++ {
					_, err = e.Day(b.Context(), day)
				}
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
