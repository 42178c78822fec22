package portrait

import (
	"cmp"
	"slices"
	"testing"

	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/internal/logtest"
	"ridesim/internal/testkit"
	"ridesim/replay"
)

func TestAWeeklyMeanRemovesTheWeekend(t *testing.T) {
	trend := newTrend([]float64{1, 1, 1, 1, 1, 8, 8, 1, 15}, func(v float64) float64 { return v })
	for i, want := range []float64{3, 3, 5} {
		testkit.Near(t, "a weekly mean", trend.Weekly[i], want, 1e-9)
	}
}

func TestAPortraitAgreesWithEachDriversShifts(t *testing.T) {
	log := logtest.Run(t, "drivers=20", "days=17", "adoption=0.5")
	census := testkit.Must(NewCensus(log))
	for _, days := range []int{1, 13, 14, 17} {
		if err := census.Through(t.Context(), days); err != nil {
			t.Fatal(err)
		}
		portrait := census.Portrait()
		for _, period := range portrait.Periods {
			work, adopters := make([]event.Work, 20), event.Work{}
			for number := period.First; number <= period.Last; number++ {
				day, shift := testkit.Must(log.Day(number, log.Whole())), event.Shift{}
				adopters = event.Work{}
				for id := range work {
					if err := log.Decode(&shift, day, event.Driver(id)); err != nil {
						t.Fatal(err)
					}
					if work[id].Add(shift.Work()); id < 10 {
						adopters.Add(shift.Work())
					}
				}
			}
			testkit.Near(t, "the first group's last day", portrait.Groups[0].Daily[period.Last-1], adopters.NetPerHour(), 1e-9)
			i := period.Incomes
			ranked := slices.SortedFunc(slices.Values(work), func(a, b event.Work) int { return cmp.Compare(a.NetPerHour(), b.NetPerHour()) })
			for rank, earner := range map[int]Earner{1: i.Lowest, 2: i.P10, 10: i.Median, 18: i.P90, 20: i.Highest} {
				testkit.Near(t, "an income of its rank", earner.NetPerHour, ranked[rank-1].NetPerHour(), 1e-9)
				testkit.Near(t, "an income of its driver", earner.NetPerHour, work[earner.Driver-1].NetPerHour(), 1e-9)
			}
			binned := 0
			for _, n := range i.Bins {
				binned += n
			}
			testkit.Near(t, "the drivers in all bins", float64(binned), 20, 0)
			testkit.Near(t, "the share served", period.Funnel.Completed, period.ServedShare, 1e-9)
		}
	}
}

func TestTrafficCountsEveryRequestAndMove(t *testing.T) {
	log := logtest.Run(t, "drivers=24", "days=1", "policy=hotspot")
	traffic, day := testkit.Must(CountTraffic(log, 1)), testkit.Must(log.Day(1, log.Whole()))
	hourOf := func(at event.Time) *TrafficHour {
		return &traffic.Hours[slices.IndexFunc(traffic.Hours[:], func(h TrafficHour) bool { return h.Clock[:2] == at.Clock()[:2] })]
	}
	for _, r := range day.Requests {
		if hourOf(r.Time).Requests[r.Origin]--; r.Fate != event.Served {
			hourOf(r.Time).Unserved[r.Origin]--
		}
	}
	moves := 0
	for driver := 1; driver <= 24; driver++ {
		for _, d := range testkit.Must(log.Shift(t.Context(), driver, 1)).Decisions {
			if flows := hourOf(d.Seconds).Flows; d.Outcome == "moved" {
				flows[slices.IndexFunc(flows, func(f Flow) bool { return f.From == d.ZoneIndex && f.To == d.ToIndex })].Drivers--
				moves++
			}
		}
	}
	for _, h := range traffic.Hours {
		if moves == 0 || slices.ContainsFunc(append(h.Requests, h.Unserved...), func(n int32) bool { return n != 0 }) ||
			slices.ContainsFunc(h.Flows, func(f Flow) bool { return f.Drivers != 0 }) {
			t.Fatalf("at %s, some counts are not those of the day's requests and %d moves", h.Clock, moves)
		}
	}
}

func TestWorthIsHerTableLessItsMean(t *testing.T) {
	log := logtest.Run(t, "drivers=24", "requests_per_day=1500", "days=4")
	worth, fold := testkit.Must(ReadWorth(t.Context(), log, replay.One(4).Drivers, 3)), testkit.Must(log.Fold(replay.One(4)))
	if err := fold.Through(t.Context(), 3); err != nil {
		t.Fatal(err)
	}
	hour := slices.IndexFunc(worth.Hours[:], func(h WorthHour) bool { return h.Drivers == 1 })
	values := worth.Hours[hour].Values
	wait := func(zone int) float64 {
		return fold.Fleet.Appraise(4, event.Zone(zone), event.Time(hour)*event.Hour+30*event.Minute)[0].Value
	}
	for zone, value := range values {
		if gap := value - values[0] - (wait(zone) - wait(0)); max(gap, -gap) > 0.011 {
			t.Fatalf("zone %d is off by %v", zone, gap)
		}
	}
	if mean := exact.Sum(values) / float64(len(values)); max(mean, -mean) > 0.005 {
		t.Errorf("the mean is %v", mean)
	}
}
