package replay_test

import (
	"testing"

	"ridesim/internal/logtest"
	"ridesim/replay"
)

// BenchmarkDebugger sets each question about a log's last day beside a full replay.
func BenchmarkDebugger(b *testing.B) {
	for _, workload := range []struct {
		name string
		sets []string
	}{
		{"default", nil},
		{"city", []string{"drivers=10000", "days=10"}},
		{"textbook", []string{"policy=q-textbook"}},
		{"pooled", []string{"policy=q:pooled=true", "days=20"}},
	} {
		b.Run(workload.name, func(b *testing.B) {
			log, ctx := logtest.Run(b, workload.sets...), b.Context()
			id := replay.DecisionID{Driver: 500, Day: log.Days(), N: 10}
			step := got(log.Step(id))(b)
			measure := func(name string, ask func() (any, error)) {
				b.Run(name, func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						got(ask())(b)
					}
				})
			}
			measure("replay", func() (any, error) { return nil, got(log.Fold(log.Whole()))(b).Through(ctx, log.Days()) })
			measure("shift", func() (any, error) { return log.Shift(ctx, id.Driver, id.Day) })
			measure("blame", func() (any, error) { return log.Blame(ctx, replay.Question{Decision: id, Against: "best"}) })
			measure("find", func() (any, error) { return log.Find(ctx, replay.Search{Zone: &step.Zone, Time: &step.Time}, 5) })
			measure("highlights", func() (any, error) { return log.Highlights(ctx, replay.Scope{}, 5) })
		})
	}
}
