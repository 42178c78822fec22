package replay_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/engine"
	"ridesim/internal/logtest"
	"ridesim/replay"
)

// small is busy enough for offers to be lost and called off.
var small = []string{"drivers=24", "requests_per_day=1500", "days=4"}

func got[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func agree(t *testing.T, what string, have, want float64) {
	t.Helper()
	if !(math.Abs(have-want) <= 1e-9*max(1, math.Abs(want))) {
		t.Errorf("%s: %v, want %v", what, have, want)
	}
}

func sum[T any](items []T, figure func(T) float64) (total float64) {
	for _, item := range items {
		total += figure(item)
	}
	return total
}

// liveValues simulates a log's run again, and returns the values that each decision was made on.
func liveValues(t *testing.T, log *replay.Log, sets []string) map[replay.DecisionID][]float64 {
	e, fleet, err := engine.Direct(logtest.Scenario(t, sets...).Setup())
	if err != nil || fleet.LoadTables(log.Header().Tables) != nil || e.Restore(t.Context(), fleet) != nil {
		t.Fatal("cannot simulate again", err)
	}
	values := map[replay.DecisionID][]float64{}
	for day := 1; day <= log.Days(); day++ {
		turns := map[event.Driver]int{}
		fleet.OnTurn = func(v *drivers.View, _ int) {
			if turns[v.Driver]++; v.Menu() != nil {
				id := replay.DecisionID{Driver: v.Driver.Number(), Day: day, N: turns[v.Driver]}
				for i := range v.Options {
					values[id] = append(values[id], v.Value(i))
				}
			}
		}
		got(e.Day(t.Context(), day))(t)
	}
	return values
}

func TestSumsAreExactForEveryLearner(t *testing.T) {
	var cases [][]string
	for _, kind := range drivers.Kinds() {
		if _, learns := kind.New().(drivers.Learner); !learns {
			continue
		}
		for _, settings := range []string{
			"rule=q-learning", "rule=sarsa,lambda=0.7", "rule=expected-sarsa,explore=softmax,rate_window=900",
			"rule=double-q,lambda=0.5,gamma=0.9", "pooled=true,lambda=0.3", "pooled=true,rule=double-q",
		} {
			cases = append(cases, []string{"policy=" + kind.Name + ":" + settings})
		}
	}
	cases = append(cases,
		[]string{"freeze_from_day=3"},
		[]string{"policy=q-textbook", "adoption=0.5", "others=q:pooled=true"},
		[]string{"policy=q:pooled=true", "drivers=600", "days=2"}, // a day of several chapters
		[]string{"market.surge_cap=2", "market.dispatch=batch", "market.rider_cancel_rate=0.05"},
	)
	for _, sets := range cases {
		t.Run(fmt.Sprint(sets), func(t *testing.T) {
			sets := slices.Concat(small, sets)
			checkRandomDecisions(t, logtest.Run(t, sets...), sets)
		})
	}
}

func TestBlameLeavesTrainedTablesAsStartingValues(t *testing.T) {
	trained := logtest.Run(t, small...)
	fold := got(trained.Fold(trained.Whole()))(t)
	if err := fold.Through(t.Context(), trained.Days()); err != nil {
		t.Fatal(err)
	}
	sets := slices.Concat(small, []string{"seed=2"})
	log := logtest.RunFrom(t, fold.Fleet.AppendTables(nil, fold.Fleet.Range), sets...)
	checkRandomDecisions(t, log, sets)
	b := got(log.Blame(t.Context(), replay.Question{Decision: replay.DecisionID{Driver: 1, Day: 1, N: 1}}))(t)
	if len(b.Parts) != 2 || b.Parts[1].Label != "starting values" || b.Parts[1].Contribution == 0 {
		t.Errorf("her first decision rests on %+v", b.Parts)
	}
}

func checkRandomDecisions(t *testing.T, log *replay.Log, sets []string) {
	live, random := liveValues(t, log, sets), rand.New(rand.NewPCG(3, 4))
	for trial := range 4 {
		shift := got(log.Shift(t.Context(), 1+random.IntN(log.Plan.Drivers()), log.Days()-trial%log.Days()))(t)
		checkShift(t, shift, live)
		valued := slices.DeleteFunc(shift.Decisions, func(d replay.Decision) bool { return d.RunnerUp == 0 })
		if len(valued) == 0 {
			continue
		}
		d := valued[random.IntN(len(valued))]
		q, want := replay.Question{Decision: d.ID}, live[d.ID][d.Chosen-1]
		if trial%2 == 0 {
			q.Against, want = "best", want-live[d.ID][d.RunnerUp-1]
		}
		checkBlame(t, got(log.Blame(t.Context(), q))(t), want)
	}
}

func checkShift(t *testing.T, s *replay.Shift, live map[replay.DecisionID][]float64) {
	agree(t, "the ledger", s.Forecast+s.ChoiceCost+s.Surprise, s.Return)
	agree(t, "the rewards", sum(s.Decisions, func(d replay.Decision) float64 { return d.Reward }), s.Net)
	credited := map[replay.DecisionID]float64{}
	for _, d := range s.Decisions {
		credited[d.ID] += d.Reward
		credited[d.CreditedTo] += d.Reward
	}
	for _, d := range s.Decisions {
		p := d.RewardParts
		agree(t, "a reward's parts", p.Fare+p.Fee+p.RunningCost+p.TripHome, d.Reward)
		for i, value := range live[d.ID] {
			if *d.Options[i].Value != value {
				t.Fatalf("%s: option %d has value %v, and had %v in the run", d.ID, i+1, *d.Options[i].Value, value)
			}
		}
		if d.Why == "best" && d.RunnerUp > 0 && d.Options[d.Chosen-1].Score() < d.Options[d.RunnerUp-1].Score()-1e-9 {
			t.Errorf("%s: value and courtesy do not explain her choice among %+v", d.ID, d.Options)
		}
		if d.ChoiceCost > 0 || d.Update != nil && s.Frozen || d.Update != nil && d.Outcome == "lost" {
			t.Errorf("%s: %+v", d.ID, d)
		}
		if u := d.Update; u != nil {
			agree(t, "the reward in an update", u.Reward, credited[d.ID])
			agree(t, "a TD error", u.Reward-u.Rate*u.Minutes+u.Discount*u.Next-u.Before, u.TDError)
		}
	}
}

func checkBlame(t *testing.T, b *replay.Blame, want float64) {
	agree(t, "the value", b.Value, want)
	agree(t, "the terms", sum(b.Terms, func(x replay.Term) float64 { return x.Contribution }), want)
	for name, shares := range map[string][]replay.Share{"parts": b.Parts, "paths": b.ByPath, "days": b.ByDay, "zones": b.ByZone} {
		agree(t, "the "+name, sum(shares, func(s replay.Share) float64 { return s.Contribution }), want)
	}
	for _, s := range b.Largest {
		agree(t, "a source", s.Weight*(s.Reward-s.TimeCharge)+s.Expectations, s.Contribution)
	}
	if len(b.History) != b.Decision.ID.Day+1 {
		t.Errorf("%s has the history %v", b.Decision.ID, b.History)
	}
	if b.Against != nil && b.History[0].Value*want < -1e-9 && b.FlipCount == 0 {
		t.Errorf("%s went from %v to %v with no flip", b.Decision.ID, b.History[0].Value, want)
	}
	if len(b.Flips) > 0 && b.Flips[0].After*want < -1e-9 {
		t.Errorf("%s last flipped to %v, and is %v", b.Decision.ID, b.Flips[0].After, want)
	}
}

func TestABaselineHasAShiftAndNoValues(t *testing.T) {
	log := logtest.Run(t, append(small, "policy=greedy")...)
	absent := log.Plan
	absent.Groups = []drivers.Group{{Policy: "not-in-this-program", Drivers: log.Plan.Drivers()}}
	for _, log := range []*replay.Log{log, log.Relearn(absent)} {
		s := got(log.Shift(t.Context(), 3, 2))(t)
		checkShift(t, s, nil)
		agree(t, "the return", s.Return, s.Net)
		if s.Learning != nil || s.Decisions[0].Options[0].Value != nil || s.Rides == 0 {
			t.Errorf("got %+v", s.Overview)
		}
	}
}

// With one-step textbook learning, α of a fare reaches the zone choice before it. Under traces it reaches further.
func TestAFaresCreditReachesEarlierDecisions(t *testing.T) {
	reached := func(lambda string) (most int) {
		log := logtest.Run(t, append(small, "days=1", "policy=q-textbook:alpha=0.25,rule=sarsa,lambda="+lambda)...)
		for driver := 1; driver <= 6; driver++ {
			for _, d := range got(log.Shift(t.Context(), driver, 1))(t).Decisions {
				most = max(most, len(d.Reached))
				if d.RewardParts.Fare > 0 && d.CreditedTo.N > 0 && !slices.ContainsFunc(d.Reached, func(r replay.Reach) bool {
					return r.Decision == d.CreditedTo && (lambda != "0" || r.Share <= 0.25)
				}) {
					t.Errorf("the fare of %s is credited to %s, and reached %v", d.ID, d.CreditedTo, d.Reached)
				}
			}
		}
		return most
	}
	if oneStep, traced := reached("0"), reached("0.9"); oneStep == 0 || traced <= oneStep {
		t.Errorf("a fare reached %d decisions, and %d with traces", oneStep, traced)
	}
}

func TestFlagsAgreeWithTheEvidence(t *testing.T) {
	log := logtest.Run(t, "drivers=150", "requests_per_day=600", "days=24", "policy=q-textbook")
	seen := map[string]int{}
	for driver := 1; driver <= 12; driver++ {
		for _, d := range got(log.Shift(t.Context(), driver, 24))(t).Decisions {
			for _, flag := range d.Flags {
				if seen[flag.Code]++; flag.Code == "untried" && *d.Options[d.Chosen-1].Value != 0 {
					t.Errorf("%s is untried, and has a value", d.ID)
				}
				if flag.Code == "lucky" && seen["lucky"] <= 3 {
					b := got(log.Blame(t.Context(), replay.Question{Decision: d.ID}))(t)
					gain := b.Largest[slices.IndexFunc(b.Largest, func(s replay.Source) bool { return s.Contribution > 0 })]
					if gain.ID != flag.Decision || gain.Outcome != "rode" || gain.Contribution <= b.Value/2 {
						t.Errorf("%s rests on %s, and blame says %+v", d.ID, flag.Decision, gain)
					}
				}
			}
		}
	}
	if len(seen) != 4 {
		t.Errorf("the flags raised were %v, want all four kinds", seen)
	}
}

func TestHighlightsAndFindAgreeWithShifts(t *testing.T) {
	log := logtest.Run(t, append(small, "adoption=0.5", "others=q:pooled=true", "drivers=10")...)
	var overviews []replay.Overview
	var occasions []replay.Occasion
	for driver := 1; driver <= 10; driver++ {
		s := got(log.Shift(t.Context(), driver, 4))(t)
		overviews = append(overviews, s.Overview)
		for _, d := range s.Decisions {
			occasions = append(occasions, d.Occasion)
		}
	}
	h := got(log.Highlights(t.Context(), replay.Scope{}, 2))(t)
	for _, o := range overviews {
		if o.NetPerHour < h.Worst[0].NetPerHour || o.NetPerHour > h.Best[0].NetPerHour || math.Abs(o.Surprise) > math.Abs(h.Surprising[0].Surprise) {
			t.Errorf("%+v was overlooked", o)
		}
	}
	hers := got(log.Highlights(t.Context(), replay.Scope{Driver: 8}, 9))(t)
	if !slices.Contains(overviews, h.Surprising[1]) || len(hers.Worst) != 4 || !slices.Contains(hers.Worst, overviews[7]) {
		t.Errorf("got %+v and %+v", h, hers)
	}

	sought := occasions[len(occasions)/2]
	found := got(log.Find(t.Context(), replay.Search{Scope: replay.Scope{Day: 4}, Zone: &sought.ZoneIndex, Time: &sought.Seconds}, 1000))(t)
	want := slices.DeleteFunc(occasions, func(o replay.Occasion) bool {
		return o.Zone != sought.Zone || max(o.Seconds-sought.Seconds, sought.Seconds-o.Seconds) > replay.SearchWindow
	})
	if len(found) != len(want) || found[0].Seconds != sought.Seconds || !slices.Contains(found, sought) {
		t.Errorf("found %v, want %v", found, want)
	}
}

func TestCompareFindsTheFirstEventThatDiffers(t *testing.T) {
	base := logtest.Run(t, small...)
	for set, want := range map[string]struct {
		what string
		day  int
	}{
		"days=3": {"end", 4}, "start_date=2026-06-02": {"date", 1}, "drivers=25": {"fleet", 1},
		"freeze_from_day=3": {"decision", 3}, "requests_per_day=90000": {"request", 1}, "prices.subscription=77": {"turn", 1},
	} {
		sets := append(slices.Clone(small), set)
		if want.what == "request" {
			sets = append(sets, "days=1")
		}
		d := got(replay.Compare(t.Context(), base, logtest.Run(t, sets...)))(t)
		if d.Same || d.First.What != want.what || d.First.Day != want.day || d.First.Events[0] == d.First.Events[1] || len(d.Settings) == 0 {
			t.Errorf("%s: %+v, first %+v", set, d, d.First)
		}
	}
	if d := got(replay.Compare(t.Context(), base, logtest.Run(t, append(small, "others=stay")...)))(t); !d.Same || d.First != nil || d.Settings[0].Key != "others" {
		t.Errorf("an idle setting gave %+v", d)
	}
}
