package replay

import (
	"math"

	"ridesim/internal/exact"
)

// week is the period of the swing in demand, in days.
const week = 7

// A Trend is one figure by day, from day 1.
type Trend struct {
	Daily []float64 `json:"daily"`
	// Weekly holds the mean of each seven days in a row: the first is centred on day 4.
	Weekly []float64 `json:"weekly"`
}

// NewTrend returns the trend of one figure of some days.
func NewTrend[T any](days []T, figure func(T) float64) Trend {
	daily := make([]float64, len(days))
	for i := range days {
		daily[i] = figure(days[i])
	}
	return Trend{daily, WeeklyMean(daily)[min(len(days), week-1):]}
}

// Trends returns each figure of a curve, under its key in [Progress].
func Trends(curve []Progress) map[string]Trend {
	return map[string]Trend{
		"net_per_hour":   NewTrend(curve, func(p Progress) float64 { return p.NetPerHour }),
		"return":         NewTrend(curve, func(p Progress) float64 { return p.Return }),
		"rides":          NewTrend(curve, func(p Progress) float64 { return p.Rides }),
		"td_error":       NewTrend(curve, func(p Progress) float64 { return p.TDError }),
		"explored_share": NewTrend(curve, func(p Progress) float64 { return p.ExploredShare }),
		"coverage":       NewTrend(curve, func(p Progress) float64 { return p.Coverage }),
	}
}

// FirstAndLastWeek returns both ends of a curve, in whole weeks so that they
// have the same weekends, or all of a curve that is shorter than two.
func FirstAndLastWeek[T any](curve []T) [][]T {
	if len(curve) < 2*week {
		return [][]T{curve}
	}
	return [][]T{curve[:week], curve[len(curve)-week:]}
}

// WeeklyMean smooths a daily figure over the week up to each day, which takes
// out the swing of weekends. It is NaN until there is a whole week.
func WeeklyMean(daily []float64) []float64 {
	means := make([]float64, len(daily))
	for i := range means {
		if means[i] = math.NaN(); i >= week-1 {
			means[i] = exact.Sum(daily[i+1-week:i+1]) / week
		}
	}
	return means
}
