package city

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ridesim/event"
	"ridesim/internal/testkit"
)

func find(t *testing.T, m *Map, name string) event.Zone {
	t.Helper()
	zone, err := m.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func TestLegsOfAWorkedCase(t *testing.T) {
	m := build(t, town(t)).Map
	// At 60° north, 0.2° of longitude is 11.1195 km.
	ab := Leg{16679, 1001}
	for pair, want := range map[string]Leg{
		"ab": ab, "ba": ab, // by position, at twice the reference speed
		"aa": {1564, 188},                                       // 1.5 × 0.5214 × √4 km
		"ca": {2000, 600}, "cd": {3000, 360}, "dc": {4000, 300}, // links
		"ac": {2000, 600},                    // the link back
		"da": {6000, 900}, "ad": {6000, 900}, // a chain of links
		"db": {6000 + ab.Metres, 900 + ab.Seconds}, // and on by position
		"ea": {6000 + ab.Metres, 900 + ab.Seconds}, // no way: the longest drive
		"cc": {1000, 300},                          // half the way to the nearest
	} {
		if got := m.Leg(find(t, m, pair[:1]), find(t, m, pair[1:])); got != want {
			t.Errorf("%s is %v, want %v", pair, got, want)
		}
	}
}

func TestStraightKmMatchesTheHaversine(t *testing.T) {
	for _, p := range [][4]float64{{12.9, 77.6, 13.2, 77.7}, {60, 10, 60.5, 11}, {-17, 179.9, -17.1, -179.8}} {
		const rad = math.Pi / 180
		h := math.Pow(math.Sin((p[2]-p[0])*rad/2), 2) + math.Cos(p[0]*rad)*math.Cos(p[2]*rad)*math.Pow(math.Sin((p[3]-p[1])*rad/2), 2)
		want := 2 * 6371 * math.Asin(math.Sqrt(h))
		testkit.Near(t, "the distance", StraightKm(p[0], p[1], p[2], p[3]), want, want/1000)
	}
}

func TestPace(t *testing.T) {
	m, tenKm := build(t, Bengaluru()), Leg{10_000, 30 * event.Minute}
	for _, c := range []struct {
		date event.Date
		at   event.Time
		kmh  float64
	}{
		{monday, event.AtClock(9, 30), 17.4},
		{monday + 5, event.AtClock(9, 30), 24.8},
		{monday + 4, event.AtClock(1, 0), 32},                     // Friday night is part of Saturday.
		{monday + 6, event.DayLength + event.AtClock(7, 0), 21.8}, // Monday, after Sunday's end
	} {
		testkit.Near(t, "the speed", 10*60/m.Pace(c.date, c.at).Time(tenKm).Minutes(), c.kmh, 0.05)
	}
	if got := Pace(1000).Slowed(150).Time(tenKm); got != 45*event.Minute {
		t.Errorf("slowed by half, half an hour takes %d s", got)
	}
	if got := Pace(maxPace).Slowed(math.MaxInt32).Time(Leg{maxMetres, maxSeconds}); got != event.DayLength {
		t.Errorf("the slowest drive takes %d s", got)
	}
}

func TestFare(t *testing.T) {
	p := Bengaluru().Prices
	for _, c := range []struct {
		metres       int32
		hour, minute int
		want         event.Money
	}{{1500, 12, 0, 3600}, {7500, 21, 59, 13500}, {7500, 22, 0, 20250}, {7500, 4, 59, 20250}, {7500, 5, 0, 13500}} {
		if got := p.Fare(Leg{Metres: c.metres}, event.Hour, event.AtClock(c.hour, c.minute)); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
	p.PerMinute, p.NightFromHour, p.NightToHour = 2, 0, 6
	for hour, want := range map[int]event.Money{23: 5600, 0: 8400, 6: 5600} {
		if got := p.Fare(Leg{Metres: 100}, 10*event.Minute, event.AtClock(hour, 0)); got != want {
			t.Errorf("at %d o'clock: got %d, want %d", hour, got, want)
		}
	}
}

func TestFind(t *testing.T) {
	m := build(t, Bengaluru()).Map
	for name, want := range map[string]string{
		"Indiranagar": "Hoysala Nagar", "indira nagar": "Hoysala Nagar", "WHITEFIELD": "Whitefield", "M.G. Road": "Shantala Nagar",
		"186": "Koramangala", "１８６": "Koramangala", "HSR Layout": "Agara", "Jayanagar": "Byrasandra", "Majestic": "Gandhinagar",
		"Airport": "Kempegowda International Airport", "electronic city": "Electronic City", "Chinnaswamy Stadium": "Shantala Nagar",
	} {
		if got := m.Places[find(t, m, name)].Name; got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	for i, place := range m.Places {
		for _, name := range append([]string{place.ID, place.Name}, place.Aliases...) {
			if got := find(t, m, name); int(got) != i {
				t.Errorf("%s leads to %s", name, m.Places[got].Name)
			}
		}
	}
	for name, want := range map[string]string{"koramangla": `are "Koramangala"`, "ecoworld": `are "RMZ Ecoworld"`, "": "no place"} {
		if _, err := m.Find(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := build(t, town(t)).Find("corner"); err == nil || !strings.Contains(err.Error(), "names 2 zones") {
		t.Errorf("got %v", err)
	}
}

func TestMovesAndRegions(t *testing.T) {
	m := build(t, Bengaluru())
	if !slices.Contains(m.Moves[find(t, m.Map, "Indiranagar")], find(t, m.Map, "Domlur")) {
		t.Error("Domlur is not next to Indiranagar")
	}
	percent := make([]float64, 16)
	for zone, moves := range m.Moves {
		percent[m.Places[zone].Region] += m.City.Zones[zone].Demand
		if distinct := slices.Compact(slices.Sorted(slices.Values(moves))); len(distinct) != MaxMoves || slices.Contains(moves, event.Zone(zone)) {
			t.Errorf("zone %d has moves %v", zone, moves)
		}
	}
	if m.Regions != 16 || slices.Max(percent) > 1.6*slices.Min(percent) {
		t.Errorf("the regions' demand is %v", percent)
	}
}

func TestMapRoundTrips(t *testing.T) {
	for _, c := range []*City{Bengaluru(), town(t)} {
		m := build(t, c).Map
		if again, err := ParseMap(m.Marshal()); err != nil || !reflect.DeepEqual(m, again) {
			t.Errorf("%s changed: %v", m.Name, err)
		}
	}
	whole := build(t, town(t)).Marshal()
	for cut := range whole {
		if _, err := ParseMap(whole[:cut]); err == nil {
			t.Fatalf("a map cut to %d bytes was read", cut)
		}
	}
}

func FuzzParseMap(f *testing.F) {
	f.Add(build(f, town(f)).Marshal())
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := ParseMap(data)
		if err != nil {
			return
		}
		for from, moves := range m.Moves {
			for _, to := range moves {
				if leg := m.Leg(event.Zone(from), to); leg.Metres <= 0 || m.Pace(monday, 0).Time(leg) <= 0 {
					t.Fatalf("a move is %v", leg)
				}
			}
		}
		if _, err := ParseMap(m.Marshal()); err != nil {
			t.Fatal(err)
		}
	})
}
