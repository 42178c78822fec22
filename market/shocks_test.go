package market

import (
	"math"
	"slices"
	"strings"
	"testing"

	"ridesim/city"
	"ridesim/event"
)

func shocked(t *testing.T, shocks Shocks) Config {
	t.Helper()
	config := street(t)
	var err error
	if config.Calendar, err = shocks.Calendar(config.City.Map, monday); err != nil {
		t.Fatal(err)
	}
	return config
}

// extraRiders returns those whom shocks add to a day of 24,000, all of whom must still be there.
func extraRiders(t *testing.T, shocks Shocks, day int) []city.Rider {
	t.Helper()
	riders := func(config Config) []city.Rider {
		config.RequestsPerDay = 24_000
		m := New(NewWorld(config))
		m.Open(monday + event.Date(day-1))
		return m.riders
	}
	usual, all := map[city.Rider]bool{}, riders(shocked(t, shocks))
	for _, r := range riders(street(t)) {
		usual[r] = true
	}
	equal(t, "in order", slices.IsSortedFunc(all, func(a, b city.Rider) int { return int(a.Time - b.Time) }), true)
	count, extra := len(all), slices.DeleteFunc(all, func(r city.Rider) bool { return usual[r] })
	equal(t, "usual riders", count-len(extra), len(usual))
	return extra
}

// about holds a count to its Poisson mean.
func about(t *testing.T, what string, got int, mean float64) {
	t.Helper()
	if math.Abs(float64(got)-mean) > 4*math.Sqrt(mean) {
		t.Errorf("%s: got %d, want about %v", what, got, mean)
	}
}

func within(t *testing.T, riders []city.Rider, from, to event.Time) {
	t.Helper()
	equal(t, "within the shock's hours", riders[0].Time >= from && riders[len(riders)-1].Time < to, true)
}

func TestADownpourSlowsDrivesAndAddsRiders(t *testing.T) {
	shocks := Shocks{Downpours: []Downpour{{When{Day: "1", From: "04:30", To: "5:30am"}, 0.5, 2}}}
	m := scene(shocked(t, shocks), []event.Zone{a, a, a}, rider(28*60, a, c), rider(29*60, a, c), rider(89*60, a, c))
	play(t, m, eager)
	for i, want := range []event.Time{8, 12, 8} {
		equal(t, "a trip booked at 04:29, 04:30 and 05:30", m.Requests()[i].Trip, want*event.Minute)
	}
	equal(t, "the heat map", m.Heat()[6].Slowdown, 150)

	extra := extraRiders(t, shocks, 1)
	about(t, "twice an hour's riders", len(extra), 2000)
	within(t, extra, 30*60, 90*60)
	equal(t, "riders on the next day", len(extraRiders(t, shocks, 2)), 0)
}

func TestACrowdComesOnTop(t *testing.T) {
	match := Crowd{When{Day: "2026-06-03", From: "22:00", To: "01:00"}, "C", 1000, 3000}
	extra := extraRiders(t, Shocks{Crowds: []Crowd{match}}, 3)
	within(t, extra, event.AtClock(22, 0), event.AtClock(1, 0))
	var arriving, leaving, firstHour int
	for _, r := range extra {
		switch {
		case r.Origin != c && r.Destination != c:
			t.Fatalf("%v is no part of the crowd", r)
		case r.Origin != c:
			arriving++
		case r.Destination != c:
			leaving++
		}
		if r.Time.ClockHour() == 22 {
			firstHour++
		}
	}
	about(t, "riders", len(extra), 4000)
	often(t, "those who leave", leaving, arriving+leaving, 0.75)
	often(t, "those in the first hour", firstHour, len(extra), 1.0/3)

	other := Crowd{When{Day: "3"}, "a", 0, 100}
	more := extraRiders(t, Shocks{Crowds: []Crowd{other, match, match}}, 3)
	unique := map[city.Rider]bool{}
	for _, r := range more {
		unique[r] = true
	}
	about(t, "different riders of three crowds", len(unique), 8100)
	equal(t, "other crowds change this one", slices.ContainsFunc(extra, func(r city.Rider) bool { return !unique[r] }), false)
}

func TestALastingChangeLasts(t *testing.T) {
	for lastDay, want := range map[string][]float64{"": {0, 500, 0, 0}, "2026-06-04": {0, 500, 500, 0}, "End": {0, 500, 500, 500}} {
		mall := Shocks{Crowds: []Crowd{{When{Day: "3", LastDay: lastDay}, "e", 0, 500}}}
		for i, day := range []int{2, 3, 4, 400} {
			about(t, "riders until "+lastDay, len(extraRiders(t, mall, day)), want[i])
		}
	}
}

func TestAClosureDelaysTheDrivesThatUseIt(t *testing.T) {
	config := shocked(t, Shocks{Closures: []Closure{{When{Day: "1", To: "05:00"}, []string{"b", "c", "d"}, 15}}})
	for _, drive := range []struct {
		city.Rider
		minutes event.Time
	}{
		{rider(0, a, b), 4}, {rider(0, c, c), 2}, {rider(0, d, e), 4},
		{rider(0, b, c), 4 + 15}, {rider(0, d, c), 4 + 15}, {rider(0, a, e), 16 + 15},
		{rider(event.Hour-1, a, e), 16},
	} {
		m := scene(config, []event.Zone{drive.Origin}, drive.Rider)
		play(t, m, eager)
		equal(t, "trip", m.Requests()[0].Trip, drive.minutes*event.Minute)
	}
	m := scene(config, []event.Zone{b}, rider(0, c, c))
	play(t, m, eager)
	equal(t, "pickup", m.Requests()[0].Pickup, (4+15)*event.Minute)
}

func TestBadShocksNameTheCause(t *testing.T) {
	first := When{Day: "1"}
	rain := func(whens ...When) (s Shocks) {
		for _, when := range whens {
			s.Downpours = append(s.Downpours, Downpour{When: when, ExtraTime: 1})
		}
		return s
	}
	for want, shocks := range map[string]Shocks{
		`downpours[1]: day is ""`:         rain(When{}),
		`day is "0"`:                      rain(When{Day: "0"}),
		`day is "03/06/2026"`:             rain(When{Day: "03/06/2026"}),
		`last_day is "soon"`:              rain(When{Day: "1", LastDay: "soon"}),
		"before its first day":            rain(When{Day: "5", LastDay: "4"}),
		`"noon" is not a time`:            rain(When{Day: "1", From: "noon"}),
		"runs from 04:00 to 04:00":        rain(When{Day: "1", From: "02:00", To: "06:00"}),
		"[2] overlap on 2026-06-09":       rain(When{Day: "1", LastDay: "end", To: "18:00"}, When{Day: "9", From: "17:59"}),
		"may have 1000":                   rain(make([]When, 1001)...),
		"changes nothing":                 {Downpours: []Downpour{{When: first}}},
		"give zone":                       {Crowds: []Crowd{{first, "", 1, 0}}},
		"give arriving":                   {Crowds: []Crowd{{first, "a", 0, 0}}},
		`crowds[2]: Street has no place`:  {Crowds: []Crowd{{first, "a", 1, 0}, {first, "f", 1, 0}}},
		"the limit is 10000000":           {Crowds: []Crowd{{first, "a", 5e6, 5e6}, {first, "b", 1, 0}}},
		"from 2 to 100 places, not 1":     {Closures: []Closure{{first, []string{"a"}, 5}}},
		"name places in different zones":  {Closures: []Closure{{first, []string{"a", "A"}, 5}}},
		"closures[1]: Street has no plac": {Closures: []Closure{{first, []string{"a", "z"}, 5}}},
	} {
		if _, err := shocks.Calendar(street(t).City.Map, monday); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	shocked(t, rain(When{Day: "1", To: "18:00"}, When{Day: "1", From: "18:00", To: "24:00"}, When{Day: "2"}))
}
