package cell

import (
	"math"
	"slices"
	"strings"
	"time"
)

// An Order says how to read a date such as 03/04/2024.
type Order uint8

// The orders. A date that starts with a four-digit year, or names its month,
// reads the same in all of them.
const (
	MonthFirst Order = iota
	DayFirst
	YearFirst
	Orders
)

func (o Order) String() string { return [Orders]string{"mdy", "dmy", "ymd"}[o] }

// Day is the number of seconds in a day.
const Day = 24 * 60 * 60

// A Time is a date, a time of day, or both.
type Time struct {
	// Seconds counts from 1970 on the clock that was written.
	Seconds int64
	// Offset is how many seconds that clock is ahead of UTC, if Zoned.
	Offset                   int64
	Zoned, HasDate, HasClock bool
	// Epoch is set for a count since 1970. It is Zoned, with no offset.
	Epoch bool
}

// ParseTime reads ISO 8601, dates in numbers or with English month names, 12-
// and 24-hour clocks, counts since 1970 and spreadsheets' serial numbers.
func ParseTime(text string, order Order) (Time, bool) {
	s := scanner{text: text}
	if t, ok := s.time(order); ok {
		return t, true
	}
	x, ok := Decimal(text)
	if !ok {
		return Time{}, false
	}
	const from, to = 631152000, 4102444800 // 1990 to 2100
	if seconds := math.Round((x - 25569) * Day); seconds >= from && seconds < to {
		return Time{Seconds: int64(seconds), HasDate: true, HasClock: x != math.Floor(x)}, true
	}
	for perSecond := 1.0; perSecond <= 1e9; perSecond *= 1000 {
		if seconds := x / perSecond; seconds >= from && seconds < to {
			return Time{Seconds: int64(seconds), Zoned: true, HasDate: true, HasClock: true, Epoch: true}, true
		}
	}
	return Time{}, false
}

// Span reads a length of time written as H:MM:SS, in seconds.
func Span(text string) (float64, bool) {
	s := scanner{text: strings.TrimPrefix(text, "0 days ")}
	hours, digits := s.number(3)
	minutes, hasMinutes := s.pair(":")
	seconds, hasSeconds := s.pair(":")
	s.fraction()
	return float64(hours*3600 + minutes*60 + seconds), digits > 0 && hasMinutes && hasSeconds && s.done()
}

func (s *scanner) time(order Order) (t Time, ok bool) {
	if t.Seconds, t.HasDate = s.date(order); !t.HasDate {
		s.at = 0
	} else if s.skip(" ,Tt_"); s.done() {
		return t, true
	}
	clock, ok := s.clock(t.HasDate)
	t.Seconds, t.HasClock = t.Seconds+clock, true
	if ok && !s.done() {
		t.Offset, t.Zoned = s.zone()
	}
	return t, ok && s.done()
}

var (
	months   = strings.Fields("january february march april may june july august september october november december")
	weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
)

// date reads three fields and returns their midnight.
func (s *scanner) date(order Order) (int64, bool) {
	if s.named(weekdays) > 0 {
		s.skip(" ,.")
	}
	var field, digits [3]int
	named := -1
	for i := range field {
		if i > 0 && !s.skip("-/., ") {
			return 0, false
		}
		if field[i], digits[i] = s.number(4); digits[i] == 0 {
			if field[i] = s.named(months); field[i] == 0 || named >= 0 {
				return 0, false
			}
			named = i
		} else if i == 0 && digits[0] == 4 && isDigit(s.peek()) { // 20240131
			month, _ := s.number(2)
			day, dayDigits := s.number(2)
			seconds, ok := midnight(field[0], month, day)
			// Ten or thirteen digits in a row are a count since 1970.
			return seconds, ok && dayDigits == 2 && !slices.Contains([]int{10, 13, 16, 19}, len(s.text)-len(strings.TrimLeft(s.text, "0123456789")))
		}
	}
	year, month, day := 2, 0, 1
	switch {
	case digits[0] == 4, order == YearFirst && digits[2] == 2 && digits[0] == 2 && named < 0:
		year, month, day = 0, 1, 2
	case named == 1, named < 0 && order == DayFirst:
		month, day = 1, 0
	case named < 0 && order == YearFirst:
		return 0, false
	}
	if digits[year] == 2 {
		field[year] += 2000
	}
	seconds, ok := midnight(field[year], field[month], field[day])
	return seconds, ok && (named < 0 || named == month) && !isDigit(s.peek())
}

// monthStarts holds the first second of every month from 1900 to 2199, and one more.
var monthStarts = func() (starts [300*12 + 1]int64) {
	for i := range starts {
		starts[i] = time.Date(1900, time.Month(i+1), 1, 0, 0, 0, 0, time.UTC).Unix()
	}
	return starts
}()

func midnight(year, month, day int) (int64, bool) {
	if year < 1900 || year > 2199 || month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	i := (year-1900)*12 + month - 1
	seconds := monthStarts[i] + int64(day-1)*Day
	return seconds, seconds < monthStarts[i+1]
}

// clock reads a time of day. After a date, its fields may be divided by points or not at all.
func (s *scanner) clock(afterDate bool) (int64, bool) {
	hour, digits := s.number(2)
	marks := ":h"
	if afterDate && s.peek() == '.' {
		marks = "."
	} else if afterDate && isDigit(s.peek()) {
		marks = ""
	}
	minute, complete := s.pair(marks)
	second, hasSecond := s.pair(marks)
	if hasSecond {
		s.fraction()
	}
	if s.skip(" \u00a0\u202f"); !s.done() {
		before := s.at
		switch half := strings.ToLower(strings.ReplaceAll(s.word("."), ".", "")); {
		case half == "am" && hour <= 12:
			hour, complete = hour%12, true
		case half == "pm" && hour >= 1:
			hour, complete = hour%12+12, hour < 24
		default:
			s.at = before
		}
	}
	seconds := int64(hour*3600 + minute*60 + second)
	return seconds, digits > 0 && complete && seconds <= Day
}

// zone reads Z, UTC or an offset. It passes over a local zone's abbreviation,
// such as EST, which says that the clock is already the local one.
func (s *scanner) zone() (offset int64, zoned bool) {
	s.skip(" ")
	before := s.at
	switch name := strings.ToUpper(s.word("")); {
	case name == "Z", name == "UTC", name == "GMT":
		zoned = true
	case len(name) < 3 || len(name) > 4 || !strings.HasSuffix(name, "T"):
		s.at = before
	}
	if sign := s.peek(); sign == '+' || sign == '-' {
		s.at++
		hours, digits := s.number(2)
		s.skip(":")
		minutes, _ := s.pair("")
		if digits == 0 || hours > 14 {
			s.at = before
		}
		if offset, zoned = int64(hours*3600+minutes*60), true; sign == '-' {
			offset = -offset
		}
		if s.at > before && s.skip(" ") {
			s.word("") // the name of that offset, as in +0000 UTC
		}
	}
	return offset, zoned
}
