package city

import (
	"bytes"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// flat is a list of 24 equal figures.
var flat = "[" + strings.Repeat("20, ", 24) + "]"

// townFile uses each way to place a zone: a and b have positions, and c, d, e and f only links.
var townFile = `format = 1
name = "Town"
[demand]
weekday_hours = ` + flat + `
weekend_hours = ` + flat + `
weekend_level = 0.5
reach_km = 5
gravity_trips = 10
[travel]
road_factor = 1.5
reference_kmh = 30
weekday_kmh = ` + flat + `
weekend_kmh = ` + flat + `
[[landmarks]]
name = "The Pier"
zone = "b"
[[zones]]
id = "a"
name = "Corner"
lat = 60
lon = 10
area_km2 = 4
demand = 3
outline = [[[10, 60], [10.1, 60], [10, 60.1]]]
[[zones]]
id = "b"
name = "Corner"
lat = 60
lon = 10.2
demand = 1
speedup = 2
[[zones]]
id = "c"
demand = 4
weekend_level = 2
weekday_hours = [0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
links = [{to = "a", trips = 30, km = 2, minutes = 10}, {to = "d", km = 3}]
[[zones]]
id = "d"
demand = 0
links = [{to = "c", km = 4, minutes = 5}]
[[zones]]
id = "e"
demand = 0
links = [{to = "f", km = 1}]
[[zones]]
id = "f"
demand = 0
`

func town(t testing.TB) *City {
	t.Helper()
	c, err := Parse([]byte(townFile))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func build(t testing.TB, c *City) *Model {
	t.Helper()
	m, err := c.Build()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMarshalRoundTrips(t *testing.T) {
	awkward := town(t)
	awkward.Name, awkward.Zones[0].Demand, awkward.Zones[1].Demand = `It's "=1+1" \ ಬೆಂಗಳೂರು`, 1e12/3, 5e-324
	for _, c := range []*City{Bengaluru(), awkward} {
		if again, err := Parse(c.Marshal()); err != nil || !reflect.DeepEqual(c, again) {
			t.Errorf("%s changed: %v", c.Name, err)
		}
	}
}

func TestFilesSavedOnWindows(t *testing.T) {
	crlf := bytes.ReplaceAll(Bengaluru().Marshal(), []byte("\n"), []byte("\r\n"))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	for name, file := range map[string][]byte{"CRLF": crlf, "BOM": append([]byte("\ufeff"), crlf...), "UTF-16": utf16} {
		if c, err := Parse(file); err != nil || !reflect.DeepEqual(c, Bengaluru()) {
			t.Errorf("%s gave another city: %v", name, err)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{townFile, "", "not a city file"},
		{"format = 1", "format = 2\nnovelty = 1", "format = 2 is newer"},
		{`name = "Town"`, "", "name is missing"},
		{`"Town"`, `"To\u001bwn"`, "name must be one line"},
		{`"Town"`, "\"Z\xfcrich\"", "UTF-8"},
		{"reach_km", "reach", `line 7: unknown key "demand.reach"; the keys here are weekday_hours`},
		{"trips = 30", "trip = 30", `unknown key "zones.links.trip"`},
		{"reach_km = 5", "", "demand.reach_km must be from 0.01"},
		{"reach_km = 5", `reach_km = "5"`, `line 7, "reach_km = \"5\""`},
		{"road_factor = 1.5", "road_factor = 1,5", `line 10, "road_factor = 1,5"`},
		{"demand = 3", "demand = nan", `zones["a"].demand must be from 0 to 1e+12, not NaN`},
		{"demand = 3", "demand = -1", `zones["a"].demand must be from 0`},
		{"km = 2,", "km = inf,", `zones["c"].links[1].km must be`},
		{"weekday_kmh = [20, ", "weekday_kmh = [", "travel.weekday_kmh must list 24 values, not 23"},
		{"weekday_kmh = [20, ", "weekday_kmh = [0, ", "travel.weekday_kmh[1] must be from 1"},
		{flat, strings.ReplaceAll(flat, "20", "0"), "demand.weekday_hours needs an hour above 0"},
		{`id = "f"`, `id = "a"`, `two zones have the id "a"`},
		{`id = "a"`, "", "zones[1].id is missing"},
		{`to = "f"`, `to = "g"`, `zones["e"].links: no zone has the id "g"`},
		{`to = "d"`, `to = "a"`, `two lead to "a"`},
		{"km = 4, ", "", "needs km too"},
		{`"f", km = 1`, `"f", trips = 1`, `zones["e"] needs lat and lon, or a link with km`},
		{"[10.1, 60]", "[10.1]", `zones["a"].outline must be`},
		{`zone = "b"`, `zone = "z"`, `landmarks["The Pier"].zone`},
		{"[[landmarks]]", "[[sources]]\nbasis = 'guessed'\n[[landmarks]]", "sources[1].basis must be"},
		{"[[zones]]", strings.Repeat("[[zones]]\n", MaxZones), "zones: a city may have at most 3000"},
		{`"Town"`, strings.Repeat("[", 20_000), "nested"},
		{"name", strings.Repeat("a.", MaxMarks), "too many figures"},
		{"name", strings.Repeat(" ", MaxFileBytes), "at most 32 MiB"},
	} {
		_, err := Parse([]byte(strings.Replace(townFile, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) || !plain(err.Error()) {
			t.Errorf("%.30q: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestEveryFigureOfBengaluruHasASource(t *testing.T) {
	c := Bengaluru()
	var sourced []string
	for _, source := range c.Sources {
		sourced = append(sourced, source.Figures...)
	}
	for _, table := range schema.fields {
		if table.key == "sources" || slices.Contains(sourced, table.key) {
			continue
		}
		for _, r := range table.fields {
			key := table.key + "." + r.key
			unused := []string{"demand.gravity_trips", "travel.local_km", "travel.long_speedup", "zones.id", "zones.weekend_level", "zones.weekday_hours", "zones.weekend_hours", "zones.links", "zones.outline"}
			if !slices.Contains(sourced, key) && !slices.Contains(unused, key) {
				t.Errorf("%s is marked neither fitted nor assumed", key)
			}
		}
	}
}

func TestTheManualHasAWorkingExampleAndEveryKey(t *testing.T) {
	page, err := os.ReadFile("../docs/city.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```toml")
	example, keys, _ := strings.Cut(example, "```")
	if _, err := Parse([]byte(example)); err != nil {
		t.Error(err)
	}
	for _, table := range schema.fields {
		for _, r := range table.fields {
			if !strings.Contains(keys, r.key+"`") {
				t.Errorf("the manual lacks %s.%s", table.key, r.key)
			}
		}
	}
}

// Any file that parses must build, give riders, and come back from both encodings.
func FuzzParse(f *testing.F) {
	f.Add([]byte(townFile))
	f.Add(town(f).Marshal())
	f.Fuzz(func(t *testing.T, file []byte) {
		c, err := Parse(file)
		if err != nil {
			if !plain(err.Error()) {
				t.Fatalf("the error is not one line: %q", err)
			}
			return
		}
		if again, err := Parse(c.Marshal()); err != nil || !bytes.Equal(again.Marshal(), c.Marshal()) {
			t.Fatalf("the city changed: %v", err)
		}
		m := build(t, c)
		if _, err := ParseMap(m.Marshal()); err != nil {
			t.Fatal(err)
		}
		conditions := m.Conditions(1, monday)
		m.Riders(nil, 1, &conditions, 50, 0)
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		Bengaluru()
	}
}
