package experiment

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"ridesim/event"
	"ridesim/internal/engine"
	"ridesim/internal/scenario"
	"ridesim/internal/testkit"
)

// arm returns 20 drivers on a policy, or as sets say.
func arm(t testing.TB, policy string, sets ...string) Arm {
	t.Helper()
	s, err := scenario.Resolve(scenario.Source{Sets: append([]string{"drivers=20", "policy=" + policy}, sets...)})
	testkit.OK(t, err)
	return Arm{policy, s}
}

func compare(t testing.TB, runner Runner, p Design, baseline Arm, arms ...Arm) *Report {
	t.Helper()
	c := Comparison{Design: p, Baseline: baseline, Arms: arms}
	testkit.OK(t, c.Check())
	report, err := c.Run(t.Context(), runner)
	testkit.OK(t, err)
	return report
}

// backwards runs the last job first, and sends jobs and results through JSON.
type backwards struct{}

func (backwards) Run(ctx context.Context, b Batch) error {
	for i := b.Len - 1; i >= 0; i-- {
		job, err := b.Job(i)
		if err != nil {
			return err
		}
		result, err := Run(ctx, throughJSON(job))
		if err := errors.Join(err, b.Done(i, throughJSON(result))); err != nil {
			return err
		}
	}
	return nil
}

func throughJSON[T any](v T) (back T) {
	data, err := json.Marshal(v)
	if err := errors.Join(err, json.Unmarshal(data, &back)); err != nil {
		panic(err)
	}
	return back
}

func TestResultsDoNotDependOnTheRunner(t *testing.T) {
	var want *Report
	for _, runner := range []Runner{Local{Cores: 1}, Local{Cores: 7}, Local{Cores: 7, Bytes: 1}, backwards{}} {
		got := compare(t, runner, Design{Replicates: 2, TrainDays: 3, TestDays: 1}, arm(t, "greedy"), arm(t, "q"))
		if want == nil {
			want = got
		} else if !reflect.DeepEqual(got, want) {
			t.Errorf("%#v gives %+v, want %+v", runner, got, want)
		}
	}
}

// plainRun returns each driver's work on some days of a scenario that is run straight through.
func plainRun(t *testing.T, s *scenario.Scenario, first, last int) []event.Work {
	e, _, err := engine.Direct(s.Setup())
	testkit.OK(t, err)
	work := make([]event.Work, s.Drivers)
	for number := 1; number <= last; number++ {
		day, err := e.Day(t.Context(), number)
		testkit.OK(t, err)
		for i := range work {
			if number >= first {
				work[i].Add(day.Work[i])
			}
		}
	}
	return work
}

func perHour(work []event.Work) float64 { return event.SumWork(work).NetPerHour() }

// A fleet that froze on an earlier day is the slow way to read the curve and the cost of exploring.
func TestLearningAgreesWithPlainRuns(t *testing.T) {
	for _, policy := range []string{"q", "q:pooled=true", "q-textbook"} {
		a := arm(t, policy)
		c := Comparison{Design: Design{Replicates: 1, TrainDays: 3, TestDays: 2}, Baseline: a, Checkpoints: []int{2, 3, 2}}
		report, err := c.Run(t.Context(), Local{})
		testkit.OK(t, err)
		frozenAfter := func(days int) *scenario.Scenario {
			s, err := a.Scenario.With(fmt.Sprint("freeze_from_day=", days+1))
			testkit.OK(t, err)
			return s
		}
		learning := report.Baseline.Learning
		if days := each(learning.Curve, func(c Checkpoint) int { return c.Day }); !slices.Equal(days, []int{0, 2, 3}) {
			t.Fatalf("the curve has days %v", days)
		}
		for _, point := range learning.Curve {
			testkit.Near(t, fmt.Sprint(policy, " after day ", point.Day), point.NetPerHour, perHour(plainRun(t, frozenAfter(point.Day), 4, 5)), 0)
		}
		testkit.Near(t, "the gain", learning.Gain.Diff, learning.Curve[2].NetPerHour-learning.Curve[0].NetPerHour, 0)
		var frozen []event.Work
		for day := 1; day <= 3; day++ {
			frozen = append(frozen, plainRun(t, frozenAfter(day-1), day, day)...)
		}
		testkit.Near(t, "the cost of exploring", learning.ExploringCost.Mean, perHour(frozen)-perHour(plainRun(t, a.Scenario, 1, 3)), 0)
	}
}

func TestPoliciesThatDoNotLearnMeetTheSameTestDays(t *testing.T) {
	for _, sets := range [][]string{nil, {`shocks.downpours=[{day="4", extra_time=1}]`}, {"market.surge_cap=2"}} {
		a := arm(t, "greedy", sets...)
		got := compare(t, Local{}, Design{Replicates: 1, TrainDays: 3, TestDays: 2}, a).Baseline
		work := plainRun(t, a.Scenario, 4, 5)
		testkit.Near(t, fmt.Sprint("net/hour with ", sets), got.NetPerHour, perHour(work), 0)
		testkit.Near(t, "the second lowest income of 20", got.P10PerHour, slices.Sorted(slices.Values(each(work, event.Work.NetPerHour)))[1], 0)
	}
}

func TestAdoptersAreSetAgainstThemselves(t *testing.T) {
	study, err := NewAdoption(arm(t, "random", "others=stay").Scenario, []float64{1, 0.25}, Design{Replicates: 1, TestDays: 2})
	testkit.OK(t, err)
	report, err := study.Run(t.Context(), Local{})
	testkit.OK(t, err)
	none, some, all := report.Points[0], report.Points[1], report.Points[2]
	if none.Adopters != nil || all.Others != nil || none.Fleet.Diff != 0 || some.Adopters.Drivers != 5 {
		t.Fatalf("got %+v", report.Points)
	}
	before, mixed := plainRun(t, arm(t, "stay").Scenario, 1, 2), plainRun(t, arm(t, "random", "others=stay", "adoption=0.25").Scenario, 1, 2)
	testkit.Near(t, "the adopters' change", some.Adopters.Diff, perHour(mixed[:5])-perHour(before[:5]), 0)
	testkit.Near(t, "the others' change", some.Others.Diff, perHour(mixed[5:])-perHour(before[5:]), 0)
	testkit.Near(t, "the rollout", all.Fleet.Diff, perHour(plainRun(t, arm(t, "random").Scenario, 1, 2))-perHour(before), 0)
}

func oneDay(t testing.TB, sets ...string) Job {
	p := Design{TestDays: 1}
	s, err := p.scenario(arm(t, "stay", sets...).Scenario, 0)
	testkit.OK(t, err)
	job, err := p.job("stay", s)
	testkit.OK(t, err)
	return job
}

func TestThePoolKeepsToItsMemory(t *testing.T) {
	job := oneDay(t)
	job.Bytes = 40
	var made, done atomic.Int64
	testkit.OK(t, Local{Cores: 64, Bytes: 100}.Run(t.Context(), Batch{
		Len: 8,
		Job: func(int) (Job, error) {
			if held := made.Add(1) - done.Load(); held > 3 { // two that fit, and this one
				t.Errorf("%d jobs are held at once", held)
			}
			return job, nil
		},
		Done: func(int, Result) error { done.Add(1); return nil },
	}))
	if done.Load() != 8 {
		t.Errorf("%d jobs were done", done.Load())
	}
}

func TestThePoolStopsAtTheFirstError(t *testing.T) {
	job, made := oneDay(t), 0
	job.TestDays = 2
	err := Local{Cores: 1}.Run(t.Context(), Batch{Len: 1000, Job: func(int) (Job, error) { made++; return job, nil }})
	if err == nil || !strings.HasPrefix(err.Error(), "stay, seed 1: ") || made > 3 {
		t.Errorf("got %v after %d jobs", err, made)
	}
}

// BenchmarkCores shows the gain from a second core: divide one time by the other.
func BenchmarkCores(b *testing.B) {
	baseline, learner := arm(b, "greedy", "drivers=1000"), arm(b, "q", "drivers=1000")
	for _, cores := range []int{1, 2} {
		b.Run(fmt.Sprint(cores), func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
			for range b.N {
				compare(b, Local{}, Design{Replicates: 6, TrainDays: 20, TestDays: 7}, baseline, learner)
			}
		})
	}
}

// BenchmarkReplicates reports the most memory that is live when any job ends.
func BenchmarkReplicates(b *testing.B) {
	baseline, learner := arm(b, "stay", "drivers=200"), arm(b, "q-textbook", "drivers=200")
	for _, replicates := range []int{5, 20, 80} {
		b.Run(fmt.Sprint(replicates), func(b *testing.B) {
			var pool weighed
			for b.Loop() {
				compare(b, &pool, Design{Replicates: replicates, TrainDays: 3, TestDays: 1}, baseline, learner)
			}
			b.ReportMetric(float64(pool.peak)/1e6, "peak-MB")
		})
	}
}

type weighed struct{ peak uint64 }

func (w *weighed) Run(ctx context.Context, b Batch) error {
	done := b.Done
	b.Done = func(i int, r Result) error {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		w.peak = max(w.peak, stats.HeapAlloc)
		return done(i, r)
	}
	return Local{Cores: 2}.Run(ctx, b)
}
