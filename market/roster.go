package market

import (
	"math"
	"sort"

	"ridesim/event"
	"ridesim/internal/exact"
)

// A routine is a driver's home and hours, which are the same all through a run.
type routine struct {
	home   event.Zone
	length event.Time
	start  [2]event.Time // on a weekday, and at the weekend
}

// Shifts start and end on this grid.
const shiftGrid = 5 * event.Minute

// hire draws each driver's home and hours from her own key, so that a larger
// fleet has the same drivers and some more.
func hire(c *Config, key exact.Key) []routine {
	usual := int(math.Round((c.ShiftHoursMin + c.ShiftHoursMax) / 2))
	starts := [2][]float64{stagger(c.City.HourShares(false), usual), stagger(c.City.HourShares(true), usual)}
	homes, lengths, habits := key.For("home"), key.For("length"), key.For("start")
	roster := make([]routine, c.Drivers)
	for i := range roster {
		w := &roster[i]
		hours := c.ShiftHoursMin + float64((c.ShiftHoursMax-c.ShiftHoursMin)*lengths.With(i).Float())
		w.home, w.length = c.City.Home(homes.With(i)), onGrid(hours)
		for kind, cumulative := range starts {
			// An early riser is one all week. Her shift is centred where a usual one would be.
			start := quantile(cumulative, habits.With(i).Float()) + float64((float64(usual)-hours)/2)
			w.start[kind] = min(max(onGrid(start), 0), event.DayLength-w.length)
		}
	}
	return roster
}

func onGrid(hours float64) event.Time {
	return event.Time(math.Round(hours*float64(event.Hour/shiftGrid))) * shiftGrid
}

// stagger returns the cumulative share of shifts that start at each hour after
// dawn, so that shifts of the given length cover the day roughly as demand
// does. It runs a few rounds of Richardson–Lucy deconvolution: more would bunch
// the starts.
func stagger(byClockHour [24]float64, length int) []float64 {
	length = max(length, 1)
	starts := make([]float64, 24-length+1)
	for i := range starts {
		starts[i] = 1
	}
	for range 8 {
		var supply [24]float64
		for start, share := range starts {
			for h := start; h < start+length; h++ {
				supply[h] += share
			}
		}
		for start := range starts {
			need := 0.0
			for h := start; h < start+length; h++ {
				need += byClockHour[(h+event.DawnHour)%24] / max(supply[h], 1e-12)
			}
			starts[start] *= need
		}
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	return starts
}

// quantile returns the hour below which a share u of the starts lie, with each
// whole hour's starts spread over the half hour on either side.
func quantile(cumulative []float64, u float64) float64 {
	target := float64(u * cumulative[len(cumulative)-1])
	hour := sort.Search(len(cumulative)-1, func(i int) bool { return cumulative[i] > target })
	below := 0.0
	if hour > 0 {
		below = cumulative[hour-1]
	}
	return float64(hour) - 0.5 + (target-below)/(cumulative[hour]-below)
}
