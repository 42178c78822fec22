package calibrate

import (
	"maps"
	"math"
	"slices"

	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/internal/trips/cell"
)

// The kinds of day.
const (
	weekday = iota
	weekend
)

// kindAt and hourAt take seconds since 1970, which began on a Thursday.
func kindAt(seconds int64) int {
	if (seconds/cell.Day+3)%7 >= 5 {
		return weekend
	}
	return weekday
}

func hourAt(seconds int64) int { return int(seconds % cell.Day / 3600) }

// A calendar counts trips by date and clock hour.
type calendar map[event.Date]*[24]float64

func (c *calendar) add(seconds int64) {
	date := event.Date(seconds / cell.Day)
	hours := (*c)[date]
	if hours == nil {
		if hours = new([24]float64); *c == nil {
			*c = calendar{}
		}
		(*c)[date] = hours
	}
	hours[hourAt(seconds)]++
}

func kindOf(date event.Date) int { return kindAt(int64(date) * cell.Day) }

func (c calendar) total(date event.Date) float64 { return exact.Sum(c[date][:]) }

// covered returns the dates that the trips cover, in order. A date with under a
// twentieth of the trips of a typical one holds only strays.
func (c calendar) covered() []event.Date {
	dates := slices.Sorted(maps.Keys(c))
	var sum, squares float64
	for _, date := range dates {
		sum, squares = sum+c.total(date), squares+c.total(date)*c.total(date)
	}
	return slices.DeleteFunc(dates, func(date event.Date) bool { return c.total(date) < squares/sum/20 })
}

// rates returns the mean number of trips in each hour of each kind of day. An
// hour that was never watched on one kind of day takes the other's rate.
func (c calendar) rates() (rates [2][24]float64) {
	dates := c.covered()
	first, last := dates[0], dates[len(dates)-1]
	var watched [2][24]float64
	for hour := range 24 {
		usual := 0.0
		for _, date := range dates {
			usual += c[date][hour] / float64(len(dates))
		}
		for date, hours := range c {
			// A file may start and stop in the middle of a day, or just across midnight.
			_, covered := slices.BinarySearch(dates, date)
			switch {
			case date == first && exact.Sum(hours[:hour+1]) == 0, date == last && exact.Sum(hours[hour:]) == 0:
			case covered, (date == first-1 || date == last+1) && hours[hour] > usual/5:
				rates[kindOf(date)][hour] += hours[hour]
				watched[kindOf(date)][hour]++
			}
		}
		both := (rates[weekday][hour] + rates[weekend][hour]) / max(watched[weekday][hour]+watched[weekend][hour], 1)
		for kind := range rates {
			if rates[kind][hour] /= watched[kind][hour]; watched[kind][hour] == 0 {
				rates[kind][hour] = both
			}
		}
	}
	return rates
}

// dailySpread returns how much whole days of one kind differ, beyond chance, if there are enough to tell.
func (c calendar) dailySpread() (spread float64, ok bool) {
	dates := c.covered()
	if len(dates) < 8 {
		return 0, false
	}
	// Each day is set beside the last of its kind, so that growth over the years does not count.
	var previous [2]float64
	var excess, pairs float64
	for _, date := range dates[1 : len(dates)-1] {
		now, before := c.total(date), previous[kindOf(date)]
		if previous[kindOf(date)] = now; before > 0 {
			excess += (now-before)*(now-before) - (now + before)
			pairs += 2 * now * before
		}
	}
	return min(math.Sqrt(max(excess/pairs, 0)), 0.5), true
}

// days counts the covered dates of each kind.
func (c calendar) days() (days [2]int) {
	for _, date := range c.covered() {
		days[kindOf(date)]++
	}
	return days
}
