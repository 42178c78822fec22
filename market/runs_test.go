package market_test

import (
	"fmt"
	"slices"
	"testing"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/engine"
	"ridesim/internal/exact"
	"ridesim/internal/referee"
	"ridesim/internal/scenario"
	"ridesim/market"
)

const (
	downpour = `shocks.downpours=[{day=1, from="08:32", to="11:00", extra_time=0.8, extra_demand=0.5}]`
	crowd    = `shocks.crowds=[{day=1, from="08:00", to="23:00", zone="Chinnaswamy Stadium", arriving=100, leaving=300}]`
	closure  = `shocks.closures=[{day=1, through=["Koramangala", "HSR Layout", "Bellandur"], extra_minutes=20}]`
)

var everyLever = []string{
	"policy=rebalance", "adoption=0.5", "others=random", "market.dispatch=batch", "market.surge_cap=2", "market.surge_floor=0.8",
	"market.pickup_limit_minutes=10", "market.rider_cancel_rate=0.03", "market.driver_cancel_rate=0.03", downpour, crowd, closure,
}

var base, baseErr = scenario.Resolve(scenario.Source{Sets: []string{"drivers=150", "policy=random"}})

func with(t testing.TB, sets ...string) *scenario.Scenario {
	t.Helper()
	if baseErr != nil {
		t.Fatal(baseErr)
	}
	s, err := base.With(sets...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func simulate(t testing.TB, s *scenario.Scenario, numbers ...int) (last *engine.Report) {
	t.Helper()
	e, _, err := engine.Direct(s.Setup())
	for i := 0; i < len(numbers) && err == nil; i++ {
		last, err = e.Day(t.Context(), numbers[i])
	}
	if err != nil {
		t.Fatal(err)
	}
	return last
}

func judge(s *scenario.Scenario) *referee.Referee {
	return &referee.Referee{Map: s.Model.Map, Prices: s.Prices, Rules: s.Market}
}

func TestTheRefereePassesRandomLevers(t *testing.T) {
	choices := [][]string{
		{"policy=random", "policy=greedy", "policy=q", "policy=rebalance"},
		{"adoption=1", "adoption=0.5"},
		{"drivers=1", "drivers=60", "drivers=200", "drivers=200"},
		{"requests_per_day=500", "requests_per_day=4000"},
		{"market.dispatch=broadcast", "market.dispatch=nearest", "market.dispatch=batch"},
		{"market.surge_cap=1", "market.surge_cap=1.555", "market.surge_cap=10"},
		{"market.surge_floor=1", "market.surge_floor=0.5"},
		{"market.surge_slope=0.25", "market.surge_slope=10"},
		{"market.pickup_limit_minutes=0", "market.pickup_limit_minutes=8"},
		{"market.rider_cancel_rate=0", "market.rider_cancel_rate=0.05", "market.rider_cancel_rate=1"},
		{"market.driver_cancel_rate=0", "market.driver_cancel_rate=0.05"},
		{"market.tick_seconds=60", "market.tick_seconds=20", "market.tick_seconds=300"},
		{"market.patience_minutes=5", "market.patience_minutes=0", "market.patience_minutes=30"},
		{"market.max_pickup_km=4", "market.max_pickup_km=0", "market.max_pickup_km=12"},
		{"market.max_offers=3", "market.max_offers=1", "market.max_offers=7"},
		{"market.shift_hours_max=11", "market.shift_hours_max=24"},
		{"market.shift_hours_min=8", "market.shift_hours_min=0.25"},
		{"prices.commission=0", "prices.commission=0.23"},
		{"prices.per_minute=0", "prices.per_minute=1.5"},
		{"start_date=2026-06-01", "start_date=2026-08-07"},
		{"shocks.downpours=[]", downpour}, {"shocks.crowds=[]", crowd}, {"shocks.closures=[]", closure},
	}
	var all event.Funnel
	for seed := range int64(80) {
		sets := []string{fmt.Sprint("seed=", seed)}
		for i, values := range choices {
			sets = append(sets, values[exact.NewKey(seed, "levers").With(i).Below(len(values))])
		}
		s := with(t, sets...)
		day := simulate(t, s, 1)
		if err := judge(s).Check(&day.Day); err != nil {
			t.Fatalf("%q: %v", sets, err)
		}
		all.Add(day.Totals.Funnel)
	}
	if slices.Min(all.ByFate[event.Open+1:]) < 100 {
		t.Errorf("some fate was hardly tried: %v", all.ByFate)
	}
}

func TestIncomeDoesNotDependOnId(t *testing.T) {
	// Riders are scarce and shifts start together, so that nearly every ride is contested.
	for _, set := range []string{"market.dispatch=broadcast", "market.dispatch=nearest", "market.dispatch=batch", "policy=rebalance"} {
		s := with(t, "drivers=3000", "requests_per_day=15000", "policy=stay", "market.shift_hours_min=24", "market.shift_hours_max=24", "market.reconsider_minutes=120", set)
		day := simulate(t, s, 1)
		if err := judge(s).Fair(&day.Day); err != nil {
			t.Errorf("%s: %v", set, err)
		}
	}
}

// wishes returns what riders asked for, apart from what came of it.
func wishes(requests []event.Request) (asked []event.Request) {
	for _, r := range requests {
		asked = append(asked, event.Request{Time: r.Time, Origin: r.Origin, Destination: r.Destination})
	}
	return asked
}

func TestOtherPoliciesAndRulesMeetTheSameRiders(t *testing.T) {
	want := simulate(t, with(t), 1).Requests
	for _, set := range []string{
		"policy=stay", "policy=rebalance", "market.dispatch=nearest", "market.dispatch=batch", "market.surge_cap=3",
		"market.pickup_limit_minutes=5", "market.driver_cancel_rate=0.1", closure,
	} {
		got := simulate(t, with(t, set), 1).Requests
		if !slices.Equal(wishes(got), wishes(want)) || slices.Equal(got, want) {
			t.Errorf("%s: want the same riders with other fates", set)
		}
	}
	if slices.Equal(wishes(simulate(t, with(t, "seed=2"), 1).Requests), wishes(want)) {
		t.Error("another seed has the same riders")
	}
}

func TestADayOwesNothingToTheOneBefore(t *testing.T) {
	s := with(t, everyLever...)
	for _, days := range [][]int{{1, 2}, {2, 1}} {
		if simulate(t, s, days...).Link(event.Digest{}) != simulate(t, s, days[1]).Link(event.Digest{}) {
			t.Errorf("day %d differs after day %d", days[1], days[0])
		}
	}
}

// A branch is a day under way, with turns to answer.
type branch struct {
	market *market.Market
	fleet  *drivers.Fleet
	turns  []event.Turn
}

// run answers turns until a moment, and returns them with their answers.
func (b *branch) run(t *testing.T, until event.Time) (tape event.Tape) {
	t.Helper()
	for ; len(b.turns) > 0 && b.turns[0].Time < until; b.turns = b.market.Next() {
		decisions := make([]event.Decision, len(b.turns))
		if err := b.fleet.Answer(&event.Tick{Day: 1, Date: base.StartDate, Heat: b.market.Heat(), Turns: b.turns}, decisions); err != nil {
			t.Fatal(err)
		}
		for i := range b.turns {
			tape = new(event.Pen).Append(tape, &b.turns[i], &decisions[i])
		}
		if err := b.market.Apply(decisions); err != nil {
			t.Fatal(err)
		}
	}
	return tape
}

func TestCloneAndRekeyCarryEveryLever(t *testing.T) {
	const fork, dusk = 5 * event.Hour, 3 * event.DayLength
	for _, sets := range [][]string{nil, everyLever} {
		s := with(t, sets...)
		fleet, err := drivers.NewFleet(s.Model.Map, s.Plan, s.Plan.Everyone())
		if err != nil {
			t.Fatal(err)
		}
		trunk := &branch{market: market.New(s.Setup().World), fleet: fleet}
		trunk.market.Open(s.StartDate)
		trunk.turns = trunk.market.Next()
		trunk.run(t, fork)
		past := len(trunk.market.Requests())

		// Each branch runs to its end before the trunk goes on, and would spoil any memory that they shared.
		future := func(number int) (event.Tape, []event.Request) {
			b := &branch{trunk.market.Clone(), trunk.fleet.Clone(), trunk.turns}
			if number > 0 {
				b.market.Rekey(number)
			}
			return b.run(t, dusk), b.market.Requests()
		}
		cloneTape, cloneRequests := future(0)
		firstTape, first := future(1)
		againTape, _ := future(1)
		_, second := future(2)
		tape, want := trunk.run(t, dusk), simulate(t, s, 1).Requests

		if !slices.Equal(tape, cloneTape) || !slices.Equal(cloneRequests, want) || !slices.Equal(trunk.market.Requests(), want) {
			t.Error("a clone and its original do not both finish the day as it would have gone")
		}
		if !slices.Equal(firstTape, againTape) {
			t.Error("one future went two ways")
		}
		if !slices.Equal(wishes(first[:past]), wishes(want[:past])) || !slices.IsSortedFunc(first, func(a, b event.Request) int { return int(a.Time - b.Time) }) {
			t.Error("a future changed the past")
		}
		stadium, _ := s.Model.Find("Chinnaswamy Stadium")
		repeated, fans := 0, 0
		for _, r := range wishes(first[past:]) {
			if slices.ContainsFunc(second, func(o event.Request) bool {
				return o.Time == r.Time && o.Origin == r.Origin && o.Destination == r.Destination
			}) {
				repeated++
			}
			if r.Origin == stadium {
				fans++
			}
		}
		if repeated > 2 || (fans > 200) != (sets != nil) {
			t.Errorf("two futures share %d riders, and %d leave the stadium", repeated, fans)
		}
	}
}

// BenchmarkCity is a day of 10,000 drivers and 200,000 requests, without NATS or a log.
func BenchmarkCity(b *testing.B) {
	for _, levers := range [][]string{
		{"market.dispatch=broadcast"}, {"market.dispatch=nearest"}, {"market.dispatch=batch"},
		{"market.dispatch=batch", "market.surge_cap=2"}, {"policy=rebalance"},
	} {
		b.Run(fmt.Sprint(levers), func(b *testing.B) {
			e, _, err := engine.Direct(with(b, append([]string{"drivers=10000", "requests_per_day=200000", "policy=q"}, levers...)...).Setup())
			if err != nil {
				b.Fatal(err)
			}
			requests := 0
			for day := 1; b.Loop(); day++ {
				report, err := e.Day(b.Context(), day)
				if err != nil {
					b.Fatal(err)
				}
				requests += len(report.Requests)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(requests), "ns/request")
		})
	}
}

func TestDriversSeeThePrice(t *testing.T) {
	for _, policy := range []string{"greedy", "q"} {
		s := with(t, "policy="+policy)
		dear := s.Model.Moves[100][0]
		goers := func(price int32) (n int) {
			each := func(value int32) []int32 { return slices.Repeat([]int32{value}, s.Model.Zones()) }
			heat := event.Heat{Requests: each(5), Free: each(1), Surge: each(100), Slowdown: 100, TypicalPay: 15000, TypicalMetres: 8000}
			heat.Surge[dear] = price
			fleet, err := drivers.NewFleet(s.Model.Map, s.Plan, s.Plan.Everyone())
			if err != nil {
				t.Fatal(err)
			}
			fleet.Dawn(1, s.StartDate, slices.Repeat([]event.Heat{heat}, 100))
			for id := range event.Driver(s.Drivers) {
				d, err := fleet.Decide(&event.Turn{Driver: id, Time: 8 * event.Hour, Stage: event.Starting, Zone: 100, ShiftEnd: 17 * event.Hour})
				if err != nil {
					t.Fatal(err)
				}
				if d.Action == (event.Action{Verb: event.Go, Zone: dear}) {
					n++
				}
			}
			return n
		}
		if flat, surged := goers(100), goers(1000); 2*flat > s.Drivers || 2*surged < s.Drivers {
			t.Errorf("%s: %d drivers go next door at the tariff, and %d at ten times that", policy, flat, surged)
		}
	}
}
