// Package event defines what the market and the drivers say to each other and
// what the log remembers, with one canonical encoding for both.
//
// The market gives a driver a [Turn], and she answers with a [Decision]. The
// pair is a [Step]; her steps of one day are a shift, kept on a [Tape]. A [Day]
// holds every tape, every [Request] and every [Heat] map, and is cut into the
// blocks of the log.
package event

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// A Zone is an index into the city's zones.
type Zone uint16

// MaxZones bounds the zones that events can name.
const MaxZones = 1 << zoneBits

// A Driver is an index into the fleet. People count drivers from 1: see Number.
type Driver int32

// Number returns the driver's number as users know it.
func (d Driver) Number() int { return int(d) + 1 }

// Money is an amount in hundredths of the city's currency: paise, in Bengaluru.
type Money int32

// MaxMoney bounds any one amount, and leaves room to add two.
const MaxMoney Money = 1e9

// ToMoney rounds an amount in whole currency units.
func ToMoney(units float64) Money {
	return Money(math.Floor(min(float64(units*100), float64(MaxMoney)) + 0.5))
}

// Units returns the amount in whole currency units, such as rupees.
func (m Money) Units() float64 { return float64(float64(m) / 100) }

// Time is a span of virtual seconds, or a moment counted from dawn.
type Time int32

// A simulated day runs from dawn to dawn. Its last rides may end after that.
const (
	Minute    Time = 60
	Hour           = 60 * Minute
	DayLength      = 24 * Hour
	DawnHour       = 4
)

// AtClock returns the moment of the day at which a clock shows hour and minute.
func AtClock(hour, minute int) Time {
	return Time((hour+24-DawnHour)%24)*Hour + Time(minute)*Minute
}

// ParseClock reads a time of day as people type it.
func ParseClock(text string) (Time, error) {
	typed := strings.ToUpper(strings.ReplaceAll(text, " ", ""))
	if typed == "24:00" {
		typed = "00:00"
	}
	for _, layout := range []string{"15:04", "15:04:05", "3:04PM", "3PM"} {
		if t, err := time.Parse(layout, typed); err == nil {
			return AtClock(t.Hour(), t.Minute()), nil
		}
	}
	return 0, fmt.Errorf("%.40q is not a time of day; write it as 18:40", text)
}

// ClockHour returns the hour, 0 to 23, that a clock shows.
func (t Time) ClockHour() int { return (int(t/Hour) + DawnHour) % 24 }

// Clock spells the moment as HH:MM.
func (t Time) Clock() string { return fmt.Sprintf("%02d:%02d", t.ClockHour(), t%Hour/Minute) }

// Minutes returns the span in minutes.
func (t Time) Minutes() float64 { return float64(float64(t) * (1.0 / 60)) }

// A Date counts days from 1 January 1970. A simulated day has the date of its dawn.
type Date int32

// ParseDate reads YYYY-MM-DD.
func ParseDate(text string) (Date, error) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a date of the form YYYY-MM-DD", text)
	}
	if t.Unix() < 0 {
		return 0, fmt.Errorf("%s is before 1970-01-01, the first date that a log can hold", text)
	}
	return Date(t.Unix() / int64(DayLength)), nil
}

// At returns the city's wall clock at a moment of the day, labelled UTC.
func (d Date) At(t Time) time.Time {
	return time.Unix(int64(d)*int64(DayLength)+int64(t+DawnHour*Hour), 0).UTC()
}

// WeekendAt reports whether a moment of the day falls on a Saturday or Sunday.
func (d Date) WeekendAt(t Time) bool {
	const sinceMonday = 3 // at date 0
	return (int(d)+int((t+DawnHour*Hour)/DayLength)+sinceMonday)%7 >= 5
}

func (d Date) String() string { return d.At(0).Format(time.DateOnly) }

// MarshalText spells the date as YYYY-MM-DD.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads YYYY-MM-DD.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDate(string(text))
	return err
}
