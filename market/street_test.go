package market

import (
	"math"
	"slices"
	"testing"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
)

// The street is five zones in a row, 2 km and 4 minutes apart. A drive within one is half of that.
const a, b, c, d, e = 0, 1, 2, 3, 4

const monday event.Date = 20605 // 2026-06-01

// street returns a world to work out by hand: demand and traffic are flat, and nothing is noisy.
func street(t testing.TB) Config {
	t.Helper()
	flat := slices.Repeat([]float64{30}, 24)
	town := &city.City{
		Format: city.Format, Name: "Street",
		Demand: city.Demand{WeekdayHours: flat, WeekendHours: flat, WeekendLevel: 1, ReachKm: 5},
		Travel: city.Travel{RoadFactor: 1, ReferenceKmh: 30, WeekdayKmh: flat, WeekendKmh: flat},
	}
	for i, id := range []string{"a", "b", "c", "d", "e"} {
		town.Zones = append(town.Zones, city.Zone{ID: id, Demand: 1})
		if i > 0 {
			town.Zones[i].Links = []city.Link{{To: town.Zones[i-1].ID, Km: 2}}
		}
	}
	model, err := town.Build()
	if err != nil {
		t.Fatal(err)
	}
	prices := city.Prices{BaseFare: 30, BaseKm: 2, PerKm: 10, Commission: 0.2, Subscription: 25, CostPerKm: 3}
	return Config{City: model, Prices: prices, Rules: DefaultRules(), Seed: 1, RequestsPerDay: 1}
}

// scene opens a day on which drivers work from 04:00 to 06:00, and only the given riders ask.
func scene(config Config, homes []event.Zone, riders ...city.Rider) *Market {
	config.Drivers = len(homes)
	w := NewWorld(config)
	for i, home := range homes {
		w.roster[i] = routine{home: home, length: 2 * event.Hour}
	}
	m := New(w)
	m.Open(monday)
	m.riders = slices.Clone(riders)
	for i := range m.riders {
		m.riders[i].Key = m.key.With(i)
	}
	return m
}

func rider(at event.Time, from, to event.Zone) city.Rider {
	return city.Rider{Time: at, Origin: from, Destination: to}
}

// A habit answers any turn but the last.
type habit func(*event.Turn) event.Action

func eager(t *event.Turn) event.Action {
	if len(t.Offers) > 0 {
		return event.Action{Verb: event.Take}
	}
	return event.Action{}
}

func idler(*event.Turn) event.Action { return event.Action{} }

// fickle takes, declines and moves at random, in the street.
func fickle(t *event.Turn) event.Action {
	key := exact.NewKey(int64(t.Time), "").With(int(t.Driver))
	if pick := key.Below(len(t.Offers) + 2); pick < len(t.Offers) {
		return event.Action{Verb: event.Take, Offer: uint8(pick)}
	}
	if to := event.Zone(key.With(0).Below(40)); to <= e && to != t.Zone {
		return event.Action{Verb: event.Go, Zone: to}
	}
	return event.Action{}
}

func (h habit) answer(turns []event.Turn) (decisions []event.Decision) {
	for i := range turns {
		action := event.Action{Verb: event.Rest}
		if turns[i].Stage != event.Ending {
			action = h(&turns[i])
		}
		decisions = append(decisions, event.Certain(action))
	}
	return decisions
}

// play runs the rest of the day, and returns each driver's turns.
func play(t testing.TB, m *Market, h habit) [][]event.Turn {
	t.Helper()
	byDriver := make([][]event.Turn, m.Drivers)
	for turns := m.Next(); len(turns) > 0; turns = m.Next() {
		for _, turn := range turns {
			turn.Offers = slices.Clone(turn.Offers)
			byDriver[turn.Driver] = append(byDriver[turn.Driver], turn)
		}
		if err := m.Apply(h.answer(turns)); err != nil {
			t.Fatal(err)
		}
	}
	return byDriver
}

// after returns the first turn that reports an outcome.
func after(t *testing.T, turns []event.Turn, result event.Result) event.Turn {
	t.Helper()
	at := slices.IndexFunc(turns, func(turn event.Turn) bool { return turn.Last.Result == result })
	if at < 0 {
		t.Fatalf("no turn reports %s", result)
	}
	return turns[at]
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// often holds a count of n tries to a chance, within four standard errors.
func often[N int | int64](t *testing.T, what string, count, n N, chance float64) {
	t.Helper()
	if got := float64(count) / float64(n); !(math.Abs(got-chance) <= 4*math.Sqrt(chance*(1-chance)/float64(n))) {
		t.Errorf("%s: %d of %d is %.4f, want %.4f", what, count, n, got, chance)
	}
}

// crowded has n riders ask at once to go from a to b, and a driver for each in some zone.
func crowded(config Config, n int, home event.Zone) *Market {
	config.Dispatch = Nearest
	return scene(config, slices.Repeat([]event.Zone{home}, n), slices.Repeat([]city.Rider{rider(30, a, b)}, n)...)
}
