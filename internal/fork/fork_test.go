package fork

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/logtest"
	"ridesim/replay"
)

func shiftOf(t testing.TB, log *replay.Log, driver, day int) *replay.Shift {
	t.Helper()
	s, err := log.Shift(t.Context(), driver, day)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func run(t testing.TB, log *replay.Log, q Query) *Result {
	t.Helper()
	r, err := Run(t.Context(), log, q)
	if err != nil {
		t.Fatalf("%s: %v", q.Decision, err)
	}
	return r
}

func TestNoChangeReproducesTheDayFromEveryDecision(t *testing.T) {
	log := logtest.Run(t, "drivers=3", "requests_per_day=900", "days=2", "market.shift_hours_min=2", "market.shift_hours_max=2",
		"policy=q:epsilon=0.4,explore=epsilon,lambda=0.5", "adoption=0.67", "others=q-textbook:pooled=true")
	explored := 0
	for driver := 1; driver <= 3; driver++ {
		for day := 1; day <= 2; day++ {
			for _, d := range shiftOf(t, log, driver, day).Decisions {
				r := run(t, log, Query{Decision: d.ID})
				if that := r.ThatDay; r.Diverged || that.Driver != 0 || that.Others != 0 || r.Decision != d.Occasion || !reflect.DeepEqual(that.Logged, that.Forked) {
					t.Fatalf("%s: %+v", d.ID, r)
				}
				if d.Why == "exploring" {
					explored++
				}
			}
		}
	}
	if explored == 0 {
		t.Error("no decision was exploring")
	}
}

// Both sides of a future write on the same tables in turn, so any write that is not undone shows as a difference.
func TestNoChangeMakesNoDifferenceInAnyFuture(t *testing.T) {
	for _, sets := range [][]string{
		{"policy=q:alpha=0.5,rule=double-q"}, {"policy=q-textbook:lambda=0.8"}, {"policy=q:pooled=true"}, {"freeze_from_day=2"},
		{"policy=greedy", "market.dispatch=batch", "market.surge_cap=2"},
	} {
		log := logtest.Run(t, append(sets, "drivers=60", "days=2")...)
		r := run(t, log, Query{Decision: replay.DecisionID{Driver: 5, Day: 2, N: 3}, Futures: 5})
		for _, s := range []Spread{r.Futures.Driver, r.Futures.Others} {
			if r.Diverged || !slices.Equal(s.Differences, make([]float64, 5)) || s.WinRate != 0 {
				t.Errorf("%v: %+v", sets, s)
			}
		}
	}
}

func TestAChangeIsFollowedThrough(t *testing.T) {
	log := logtest.Run(t, "drivers=80", "days=2")
	s := shiftOf(t, log, 7, 2)
	d := s.Decisions[0]
	other := d.Options[slices.IndexFunc(d.Options, func(o replay.Option) bool { return o.Verb == "go" && o.Number != d.Chosen })]
	q := Query{Decision: d.ID, Change: Change{Verb: "go", Zone: other.ToIndex}, Futures: 7}
	r := run(t, log, q)
	that := r.ThatDay
	if !r.Diverged || that.Logged.Net != s.Net || that.Forked.Decisions[1].Zone != other.To ||
		math.Abs(that.Forked.Net-s.Net-that.Driver) > 1e-9 || math.Abs(that.Driver+that.Others-that.Fleet) > 1e-9 {
		t.Errorf("got %+v", r)
	}
	if want := *other.Value - *d.Options[d.Chosen-1].Value; *r.Predicted != want {
		t.Errorf("her table predicted %v, want %v", *r.Predicted, want)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(r.Futures.Driver.Differences))); len(distinct) < 5 {
		t.Errorf("the futures are not fresh: %v", r.Futures.Driver.Differences)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 5} {
		if runtime.GOMAXPROCS(cores); !reflect.DeepEqual(run(t, log, q), r) {
			t.Errorf("%d cores give another result", cores)
		}
	}
}

func TestSheCanGoWhereHerTableHasNoCell(t *testing.T) {
	log := logtest.Run(t, "drivers=20", "days=1", "policy=q-textbook")
	d := shiftOf(t, log, 1, 1).Decisions[0]
	far := event.Zone(0)
	for far == d.ZoneIndex || slices.Contains(log.Map.Moves[d.ZoneIndex], far) {
		far++
	}
	r := run(t, log, Query{Decision: d.ID, Change: Change{Verb: "go", Zone: far}})
	if r.Predicted != nil || r.ThatDay.Forked.Decisions[1].ZoneIndex != far {
		t.Errorf("got %+v", r)
	}
}

func TestSaysWhyItCannotRun(t *testing.T) {
	log := logtest.Run(t, "drivers=30", "days=2", "policy=greedy")
	q := Query{Decision: replay.DecisionID{Driver: 2, Day: 2, N: 1}}
	with := func(policy string) *replay.Log {
		plan := log.Plan
		plan.Groups = []drivers.Group{{Policy: policy, Settings: []byte("{}"), Drivers: 30}}
		return log.Relearn(plan)
	}
	if _, err := Run(t.Context(), with("random"), q); !errors.Is(err, errDeparted) {
		t.Errorf("other code behind the log gave %v", err)
	}
	if _, err := Run(t.Context(), with("absent"), q); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("a policy with no code gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	q.Futures, q.OnFuture = MaxFutures, cancel
	if _, err := Run(ctx, log, q); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
}
