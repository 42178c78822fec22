package settings

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ridesim/event"
)

type size struct {
	Drivers int `toml:"drivers" min:"1" max:"100000" doc:"size of the fleet"`
}

type closure struct {
	Zones []string `toml:"zones" doc:"where"`
	Share float64  `toml:"share" max:"1"`
}

type world struct {
	size
	Market struct {
		SurgeCap float64 `toml:"surge_cap" min:"1" doc:"highest multiplier"`
		Dispatch string  `toml:"dispatch" oneof:"broadcast nearest batch"`
	} `toml:"market"`
	Name     string     `toml:"name"`
	Seed     uint64     `toml:"seed"`
	Start    event.Date `toml:"start"`
	Closures []closure  `toml:"closures" doc:"closed roads"`
	Ignored  func()
	Policy   struct {
		Bias   float64 `toml:"bias"`
		Pooled bool    `toml:"pooled"`
	}
}

func newWorld() (*world, *Sheet) {
	w, s := &world{size: size{10}}, &Sheet{}
	w.Market.SurgeCap, w.Market.Dispatch = 1, "batch"
	s.Bind("", w)
	s.Bind("q-textbook", &w.Policy)
	return w, s
}

const sample = `Drivers = 1000.0
name = "ಕ \"x\""
seed = "18446744073709551615"
start = 2024-02-29
[market]
surge-cap = 2
dispatch = "Nearest"
[[closures]]
zones = ["a", "b"]
share = "0.5"
[q_textbook]
pooled = true
`

const sampleMarshalled = `drivers = 1000
name = "ಕ \"x\""
seed = "18446744073709551615"
start = "2024-02-29"
closures = [
  {zones = ["a", "b"], share = 0.5},
]

[market]
surge_cap = 2
dispatch = "nearest"

[q-textbook]
bias = 0
pooled = true
`

func TestLoadTakesFilesAsPeopleSaveThem(t *testing.T) {
	windows := strings.ReplaceAll(sample, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(windows)
	for _, file := range []string{sample, sampleMarshalled, "\ufeff" + windows, little, big} {
		_, s := newWorld()
		if err := s.Load([]byte(file)); err != nil || string(s.Marshal(false)) != sampleMarshalled {
			t.Errorf("%q gave %v:\n%s", file, err, s.Marshal(false))
		}
	}
}

func TestSet(t *testing.T) {
	for _, c := range [][4]string{
		{"DRIVERS", "1e5", "drivers", "100000"},
		{"drivers", " 10_000 ", "drivers", "10000"},
		{"drivers", "010", "drivers", "10"},
		{"seed", "9007199254740993", "seed", "9007199254740993"},
		{"market.surge-cap", "'1.5'", "market.surge_cap", "1.5"},
		{"name", "MG Road #2", "name", "MG Road #2"},
		{"name", `"MG Road"`, "name", "MG Road"},
		{"name", "", "name", `""`},
		{"start", "2025-01-31", "start", "2025-01-31"},
		{"q_textbook.pooled", "True", "q-textbook.pooled", "true"},
		{"closures", "[{share=1}]", "closures", "[{zones = [], share = 1}]"},
	} {
		_, s := newWorld()
		err := s.Set(c[0], c[1])
		if err != nil || !slices.ContainsFunc(s.Entries(), func(e Entry) bool { return e.Key == c[2] && e.Value == c[3] }) {
			t.Errorf("%q gave %v, %v", c, s.Entries(), err)
		}
	}
}

func TestErrorsNameTheSettingAndTheCure(t *testing.T) {
	for file, want := range map[string]string{
		"drivers = 0":                          "drivers is 0, but must be a whole number from 1 to 100000",
		"drivers = 1.5":                        "drivers is 1.5, but must be a whole number",
		"drivers = 1e30":                       "drivers is 1e+30, but must be a whole number",
		"drivers = '1,000'":                    `drivers is "1,000", but must be a whole number`,
		"drivers = [1]":                        "drivers is a list, but",
		strings.Repeat("a = 1\n", maxMarks+1):  "too many keys",
		"seed = -1":                            "seed is -1, but",
		"drivers = 1\nDrivers = 2":             "drivers is set twice",
		"market.surge_cap = nan":               "market.surge_cap is nan, but must be a number of at least 1",
		"q-textbook.bias = -inf":               "q-textbook.bias is -inf, but must be a number",
		"q-textbook.pooled = 2":                "must be true or false",
		"market.dispatch = 'x'":                `market.dispatch is "x", but must be broadcast, nearest or batch`,
		"market = 1":                           "market is a table: set one of its keys, such as market.surge_cap",
		"surge_cap = 2":                        `unknown setting "surge_cap": the nearest is market.surge_cap`,
		"surge = 2":                            "the nearest is market.surge_cap",
		"[market]\ndrivers = 2":                "the nearest is drivers",
		"[markt]\ndispatch = 'batch'":          "the nearest is market.dispatch",
		"start = '1/2/2024'":                   `start: "1/2/2024" is not a date`,
		"closures = [{}, {share = 2}]":         "closures[2].share is 2, but must be a number of at most 1",
		"closures = [{zone = 'a'}]":            "the nearest is closures[1].zones",
		"closures = [{zones = 'a'}]":           "must be a list in [brackets]",
		"seed = 1\nname = MG Road":             `line 2, "name = MG Road", is not valid TOML`,
		"seed = 1\nseed = 2":                   "line 2",
		strings.Repeat("#", MaxFileBytes+1):    "over 1 MB",
		"a = " + strings.Repeat("[", 20_000):   "nest",
		strings.Repeat("a.", 20_000) + "a = 1": "nest",
	} {
		_, s := newWorld()
		err := s.Load([]byte(file))
		if err == nil {
			err = s.Validate()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %q", file, err, want)
		}
	}
}

func TestFloatsComeBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	floats := []float64{0, math.Copysign(0, -1), 1e15, 1 << 63, math.MaxFloat64, math.SmallestNonzeroFloat64, math.Inf(1)}
	for range 500 {
		floats = append(floats, random.Float64(), math.Float64frombits(random.Uint64()&^(1<<52)))
	}
	w, s := newWorld()
	for _, x := range floats {
		w.Policy.Bias = x
		file := s.Marshal(false)
		w.Policy.Bias = 7
		if err := s.Load(file); err != nil || math.Float64bits(w.Policy.Bias) != math.Float64bits(x) {
			t.Fatalf("%v came back as %v (%v)", x, w.Policy.Bias, err)
		}
	}
}

func TestCommentsGiveMeaningAndRange(t *testing.T) {
	_, s := newWorld()
	for _, want := range []string{"# size of the fleet (a whole number from 1 to 100000)\ndrivers = 10\n", "#   share: (a number of at most 1)\nclosures = []\n"} {
		if file := string(s.Marshal(true)); !strings.Contains(file, want) {
			t.Errorf("no %q in\n%s", want, file)
		}
	}
}

func TestListsAreNotSharedWithCopies(t *testing.T) {
	w, s := newWorld()
	w.Closures = []closure{{Share: 0.1}}
	before := *w
	if err := s.Set("closures", "[{share = 0.9}]"); err != nil || before.Closures[0].Share != 0.1 {
		t.Errorf("the copy became %v (%v)", before.Closures, err)
	}
}

// A file gives a one-line error, or values that survive Marshal and Entries.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{sample, sampleMarshalled, `name = " '\u007f\n"`, `"a\nb" = 1`, "a = \n", "\xff\xfea"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		w, s := newWorld()
		err := s.Load(file)
		if err == nil {
			err = s.Validate()
		}
		if err != nil {
			if strings.ContainsAny(err.Error(), "\n\r\x1b") {
				t.Fatalf("not one plain line: %q", err)
			}
			return
		}
		loaded, other := newWorld()
		if err := other.Load(s.Marshal(true)); err != nil || !reflect.DeepEqual(w, loaded) {
			t.Fatalf("%+v was loaded as %+v (%v)", w, loaded, err)
		}
		typed, other := newWorld()
		for _, entry := range s.Entries() {
			if err := other.Set(entry.Key, entry.Value); err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(w, typed) {
			t.Fatalf("%+v was set as %+v", w, typed)
		}
	})
}
