package city

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/internal/testkit"
)

const monday event.Date = 20605 // 2026-06-01

// counted holds a count to its Poisson expectation.
func counted(t *testing.T, what string, got, want float64) {
	t.Helper()
	testkit.Near(t, what, got, want, 4.5*math.Sqrt(want))
}

func dry(date event.Date) *Conditions { return &Conditions{Date: date, Level: 1} }

func count(riders []Rider, match func(Rider) bool) (n float64) {
	for _, r := range riders {
		if match(r) {
			n++
		}
	}
	return n
}

func TestRidersAreOrderedAndStable(t *testing.T) {
	m := build(t, Bengaluru())
	few, many := m.Riders(nil, 1, dry(monday), 5000, 0), m.Riders(nil, 1, dry(monday), 300_000, 0)
	counted(t, "few", float64(len(few)), 5000)
	counted(t, "many", float64(len(many)), 300_000)
	if !slices.IsSortedFunc(many, func(a, b Rider) int { return cmp.Compare(a.Time, b.Time) }) || many[len(many)-1].Time >= event.DayLength {
		t.Error("riders are out of order")
	}
	byKey := map[exact.Key]Rider{}
	for _, r := range many {
		byKey[r.Key] = r
	}
	if len(byKey) != len(many) || count(few, func(r Rider) bool { return byKey[r.Key] != r }) > 0 {
		t.Error("more demand does not bring the same riders, each with a key of her own")
	}
	from := event.AtClock(9, 17) + 31
	later := m.Riders(few[:1:1], 1, dry(monday), 300_000, from)
	if later[0] != few[0] || !slices.Equal(later[1:], slices.DeleteFunc(many, func(r Rider) bool { return r.Time < from })) {
		t.Error("starting late changes the riders")
	}
}

func TestTheTideKeepsZoneAndHourShares(t *testing.T) {
	m := build(t, Bengaluru())
	for zone, want := range exact.Shares(m.City.demands()) {
		share := 0.0
		for hour := range 24 {
			share += m.Rate(event.Zone(zone), false, hour)
		}
		testkit.Near(t, "a zone's share", share, want, 1e-12)
	}
	for hour, want := range exact.Shares(m.City.Demand.WeekdayHours) {
		testkit.Near(t, "an hour's share", m.HourShares(false)[hour], want, 1e-12)
	}
	riders, park := m.Riders(nil, 1, dry(monday), 200_000, 0), find(t, m.Map, "RMZ Ecospace")
	inflow := func(hour int) float64 {
		return count(riders, func(r Rider) bool { return r.Time.ClockHour() == hour && r.Destination == park }) /
			count(riders, func(r Rider) bool { return r.Time.ClockHour() == hour && r.Origin == park })
	}
	if inflow(9) < 1.5 || inflow(18) > 0.67 {
		t.Errorf("for each rider who leaves a tech park, %.2f arrive at 09:00 and %.2f at 18:00", inflow(9), inflow(18))
	}
}

// The expected counts follow the formulas of docs/city.md, written out with package math.
func TestRidersFollowTheDeclaredRates(t *testing.T) {
	const perWeekday = 400_000
	c := town(t)
	c.Demand.Tide = make([]float64, 24)
	c.Demand.Tide[9] = 0.6
	c.Zones[0].Jobs, c.Zones[1].Jobs = 0.5, -1
	m := build(t, c)
	riders := m.Riders(nil, 1, dry(monday), perWeekday, 0)

	const meanTide, meanJobs = 0.6 / 24, (3*0.5 - 1) / 8
	for from, origin := range c.Zones[:3] {
		for _, hour := range []int{9, 10, 11} {
			tide := c.Demand.Tide[hour]
			starts := perWeekday * origin.Demand / 8 / 24 * (1 - (tide-meanTide)*(origin.Jobs-meanJobs))
			if origin.WeekdayHours != nil {
				starts = perWeekday * origin.Demand / 8 * origin.WeekdayHours[hour] / 4
			}
			weights := make([]float64, len(c.Zones))
			for to, z := range c.Zones {
				weights[to] = z.Demand * math.Exp(-m.Leg(event.Zone(from), event.Zone(to)).Km()/5)
			}
			weights = exact.Shares(weights)
			if origin.ID == "c" {
				weights[0] += 30.0 / 10
			}
			for to, z := range c.Zones {
				weights[to] *= 1 + tide*z.Jobs
			}
			for to, share := range exact.Shares(weights) {
				got := count(riders, func(r Rider) bool {
					return int(r.Origin) == from && int(r.Destination) == to && r.Time.ClockHour() == hour
				})
				counted(t, fmt.Sprintf("trips from %d to %d in hour %d", from, to, hour), got, starts*share)
			}
		}
	}

	saturday := m.Riders(nil, 1, dry(monday+5), 80_000, 0)
	counted(t, "a's Saturday", count(saturday, func(r Rider) bool { return r.Origin == 0 }), 30_000*0.5)
	counted(t, "c's Saturday", count(saturday, func(r Rider) bool { return r.Origin == 2 }), 40_000*2)
}

func TestSpellsScaleDemandAndTravel(t *testing.T) {
	m := build(t, Bengaluru())
	from, to := event.AtClock(9, 0), event.AtClock(9, 30)
	c := &Conditions{Date: monday, Level: 1.5, Spells: []Spell{m.City.Rain.Spell(from, to), {from, from + event.Minute, 200, 1}}}
	riders := m.Riders(nil, 1, c, 200_000, 0)
	counted(t, "riders in the rain", count(riders, func(r Rider) bool { return from <= r.Time && r.Time < to }), 200_000*0.119/2*1.5*1.2)
	counted(t, "riders after it", count(riders, func(r Rider) bool { return to <= r.Time && r.Time < from+event.Hour }), 200_000*0.119/2*1.5)
	for at, want := range map[event.Time]int32{from - 1: 100, from: 226, to - 1: 113, to: 100} {
		if got := c.Slowdown(at); got != want {
			t.Errorf("at %s the slowdown is %d, want %d", at.Clock(), got, want)
		}
	}
}

func TestConditionsFollowTheDeclaredFrequencies(t *testing.T) {
	const years = 400
	m := build(t, Bengaluru())
	rainy, starts := make([]float64, 12), make([]float64, 24)
	var levels, minutes []float64
	for day := range years * 365 {
		date := monday + event.Date(day%365)
		c := m.Conditions(exact.Key(1).With(day), date)
		levels = append(levels, c.Level)
		for _, spell := range c.Spells {
			rainy[date.At(0).Month()-1]++
			starts[spell.From.ClockHour()]++
			minutes = append(minutes, (spell.To - spell.From).Minutes())
		}
	}
	for month, days := range m.City.Rain.Days {
		counted(t, "rainy days", rainy[month], years*days)
	}
	for hour, share := range exact.Shares(m.City.Rain.StartHours) {
		counted(t, "showers that start in an hour", starts[hour], share*float64(len(minutes)))
	}
	testkit.Near(t, "the mean shower", stat.Mean(minutes, nil), 120, 4)
	mean, spread := stat.MeanStdDev(levels, nil)
	testkit.Near(t, "the mean level", mean, 1, 0.001)
	testkit.Near(t, "its spread", spread, 0.08, 0.001)
}

func TestNoiseAndHomes(t *testing.T) {
	const draws = 200_000
	m := build(t, Bengaluru())
	homes, logs, mean := make([]float64, m.Zones()), make([]float64, draws), 0.0
	for i := range draws {
		key := exact.Key(1).With(i)
		homes[m.Home(key)]++
		logs[i], mean = math.Log(m.Noise(key)), mean+m.Noise(key)/draws
	}
	testkit.Near(t, "the mean noise", mean, 1, 0.002)
	testkit.Near(t, "its spread", stat.StdDev(logs, nil), 0.2, 0.002)
	for zone, share := range exact.Shares(m.City.column(func(z *Zone) float64 { return z.Population })) {
		counted(t, "homes", homes[zone], share*draws)
	}
}

// A stored seed must keep its riders, on every processor and in every release.
func TestTheModelIsTheSameEverywhere(t *testing.T) {
	digest := sha256.New()
	for _, c := range []*City{Bengaluru(), town(t)} {
		m := build(t, c)
		digest.Write(m.Marshal())
		fmt.Fprint(digest, m.hours, m.destinations, m.homes, m.noise)
		for day := range 30 {
			conditions := m.Conditions(exact.Key(1).With(day), monday+event.Date(day))
			fmt.Fprint(digest, conditions, m.Riders(nil, exact.Key(2).With(day), &conditions, 500, 0))
		}
	}
	if got, want := fmt.Sprintf("%.8x", digest.Sum(nil)), "d2b1132871685e18"; got != want {
		t.Errorf("the digest is %s, want %s", got, want)
	}
}

func BenchmarkBuild(b *testing.B) {
	largest := Bengaluru()
	for i := len(largest.Zones); i < MaxZones; i++ {
		z := largest.Zones[i%243]
		z.ID, z.Lat = fmt.Sprint("copy ", i), z.Lat+float64(i)/1e4
		largest.Zones = append(largest.Zones, z)
	}
	for _, c := range []*City{Bengaluru(), largest} {
		b.Run(fmt.Sprint(len(c.Zones), " zones"), func(b *testing.B) {
			for b.Loop() {
				build(b, c)
			}
		})
	}
}

func BenchmarkRiders(b *testing.B) {
	m := build(b, Bengaluru())
	for _, perWeekday := range []float64{100, 18_000, 1_800_000} {
		b.Run(fmt.Sprint(int(perWeekday)), func(b *testing.B) {
			var riders []Rider
			total := 0
			for b.Loop() {
				riders = m.Riders(riders[:0], exact.Key(total), dry(monday), perWeekday, 0)
				total += len(riders)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(total), "ns/rider")
		})
	}
}
