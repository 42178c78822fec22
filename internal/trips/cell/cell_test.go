package cell

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestNumbersAsPeopleSpellThem(t *testing.T) {
	for _, c := range []struct {
		text  string
		mark  Mark
		want  float64
		label string
	}{
		{"12.5", '.', 12.5, ""}, {"12,5", '.', 12.5, ""}, {"12.5", ',', 12.5, ""}, {".5", '.', 0.5, ""},
		{"1,234", '.', 1234, ""}, {"1,234", ',', 1.234, ""}, {"1.234", ',', 1234, ""}, {"0,234", '.', 0.234, ""},
		{"1,234.50", ',', 1234.5, ""}, {"1.234,50", '.', 1234.5, ""}, {"1\u202f234,5", '.', 1234.5, ""}, {"1'234.5", '.', 1234.5, ""},
		{"1,23,456", ',', 123456, ""}, {"1.6E+00", '.', 1.6, ""}, {"−７.５", '.', -7.5, ""},
		{"$7.00", '.', 7, "$"}, {"-$7", '.', -7, "$"}, {"$-7", '.', -7, "$"}, {"($7.50)", '.', -7.5, "$"}, {"$.50", '.', 0.5, "$"},
		{"12,50\u00a0€", '.', 12.5, "€"}, {"Rs. 50", '.', 50, "Rs"}, {"CHF 9.5", '.', 9.5, "CHF"}, {"3,2 km", ',', 3.2, "km"}, {"12 min.", '.', 12, "min"},
	} {
		number, label := Label(c.text)
		if got, ok := Number(number, c.mark); !ok || got != c.want || label != c.label {
			t.Errorf("%q: got %v %q (%v), want %v %q", c.text, got, label, ok, c.want, c.label)
		}
	}
	for _, text := range []string{"", "-", "inf", "NaN", "0x10", "1_000", "1e999", "1,2,3", "1.2.3", "12 5", "5-", "#DIV/0!"} {
		if got, ok := Number(text, '.'); ok {
			t.Errorf("%q reads as %v", text, got)
		}
	}
}

func TestNumbersAgreeWithStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strconv.FormatFloat(rapid.Float64Range(-1e7, 1e7).Draw(t, "x"), 'f', rapid.IntRange(0, 14).Draw(t, "decimals"), 64)
		want, _ := strconv.ParseFloat(text, 64)
		point, _ := Number(text, '.')
		comma, _ := Number(strings.Replace(text, ".", ",", 1), ',')
		if point != want || comma != want {
			t.Fatalf("%s reads as %v and %v", text, point, comma)
		}
	})
}

func TestTimesAsPeopleSpellThem(t *testing.T) {
	layouts := map[Order][]string{
		MonthFirst: {
			time.DateTime, "2006-01-02T15:04:05.000", "2006/01/02 15:04:05", "20060102150405", "20060102T150405", "1/2/2006 15:04:05", "01-02-06 15:04:05",
			"01/02/2006 03:04:05 PM", "1/2/06 3:04:05pm", "Jan 2, 2006 3:04:05\u202fPM", "Monday, January 2, 2006 15:04:05", "2 Jan 2006 15:04:05",
			"02-Jan-06 15:04:05", "2006 Jan 02 03:04:05 PM", "2006-01-02 15:04:05 EST",
		},
		DayFirst:  {"02/01/2006 15:04:05", "2.1.2006 15.04.05", "02.01.06, 15:04:05", "Jan 2 2006 15:04:05", time.DateTime},
		YearFirst: {"06-01-02 15:04:05"},
	}
	rapid.Check(t, func(t *rapid.T) {
		want := time.Unix(rapid.Int64Range(1e9, 2e9).Draw(t, "seconds"), 0).UTC()
		for order, layouts := range layouts {
			for _, layout := range layouts {
				text := want.Format(strings.Replace(layout, "EST", "~", 1))
				text = strings.Replace(text, "~", "EST", 1)
				if got, ok := ParseTime(text, order); !ok || got != (Time{Seconds: want.Unix(), HasDate: true, HasClock: true}) {
					t.Fatalf("%q: got %+v, want %d", text, got, want.Unix())
				}
			}
		}
		for _, count := range []int64{want.Unix(), want.UnixMilli(), want.UnixMicro()} {
			if got, ok := ParseTime(strconv.FormatInt(count, 10), MonthFirst); !ok || !got.Epoch || got.Seconds != want.Unix() {
				t.Fatalf("%d: got %+v", count, got)
			}
		}
	})
}

func TestPartsOfTimes(t *testing.T) {
	const day = 19753 * Day // 2024-01-31
	for text, want := range map[string]Time{
		"2024-01-31":                 {Seconds: day, HasDate: true},
		"12:05 a.m.":                 {Seconds: 300, HasClock: true},
		"12 PM":                      {Seconds: 12 * 3600, HasClock: true},
		"17h45":                      {Seconds: 63900, HasClock: true},
		"45322.75":                   {Seconds: day + 18*3600, HasDate: true, HasClock: true},
		"2024-01-31T01:00:00Z":       {Seconds: day + 3600, Zoned: true, HasDate: true, HasClock: true},
		"2024-01-31t01:00:00z":       {Seconds: day + 3600, Zoned: true, HasDate: true, HasClock: true},
		"2024-01-31 01:00:00 UTC":    {Seconds: day + 3600, Zoned: true, HasDate: true, HasClock: true},
		"2024-01-31 01:00:00.5-0330": {Seconds: day + 3600, Offset: -12600, Zoned: true, HasDate: true, HasClock: true},
		"2024-01-31 01:00+05":        {Seconds: day + 3600, Offset: 18000, Zoned: true, HasDate: true, HasClock: true},
	} {
		if got, ok := ParseTime(text, MonthFirst); !ok || got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
	for _, text := range []string{"", "7", "2023-02-29 10:00", "31/01/2024 10:00", "2024-01-31 25:00", "2024-01-31 10:61", "2024-01-31 14:00 AM", "2024-01-31 10:00 soon", "Total"} {
		if got, ok := ParseTime(text, MonthFirst); ok {
			t.Errorf("%q reads as %+v", text, got)
		}
	}
}

func TestNames(t *testing.T) {
	for text, want := range map[string]string{
		"83.0": "83", "83,00": "83", "083": "083", "5329.10": "5329.10", "1,000": "1,000", "'=1+1": "=1+1", "'t Zand": "'t Zand",
		" Upper\u00a0 East\n": "Upper East", "Loe\u0308": "Loë",
	} {
		if got := Name(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := Guard("=1+1") + Guard("-73.9") + Guard("@home"); got != "'=1+1-73.9'@home" {
		t.Errorf("guarded as %q", got)
	}
}

func FuzzCell(f *testing.F) {
	for _, seed := range []string{"1,234.5", "($7)", "Rs. 5", "2024-01-31T01:00:00+05:30", "Jan 2, 2006 3:04 PM", "1400269500", "0:12:30", "'=1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		number, _ := Label(text)
		if x, ok := Number(number, ','); ok && (math.IsNaN(x) || math.IsInf(x, 0)) {
			t.Errorf("%q reads as %v", text, x)
		}
		for order := range Orders {
			if got, ok := ParseTime(text, order); ok && (got.Seconds < monthStarts[0] || got.Seconds > monthStarts[len(monthStarts)-1]) {
				t.Errorf("%q reads as %+v", text, got)
			}
		}
		if seconds, ok := Span(text); ok && seconds < 0 {
			t.Errorf("%q lasts %v", text, seconds)
		}
		if name := Name(text); strings.ContainsAny(name, "\n\x1b") {
			t.Errorf("%q is named %q", text, name)
		}
	})
}
