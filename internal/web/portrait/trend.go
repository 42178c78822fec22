package portrait

import "ridesim/replay"

// A Trend is one figure by day, from day 1.
type Trend struct {
	Daily []float64 `json:"daily"`
	// Weekly holds the mean of each seven days in a row: the first is centred on day 4.
	Weekly []float64 `json:"weekly"`
}

// newTrend returns the trend of one figure of some days.
func newTrend[T any](days []T, figure func(T) float64) Trend {
	daily := make([]float64, len(days))
	for i := range days {
		daily[i] = figure(days[i])
	}
	return Trend{daily, replay.WeeklyMean(daily)[min(len(days), replay.Week-1):]}
}

// Trends returns each figure of a curve, under its key in [replay.Progress].
func Trends(curve []replay.Progress) map[string]Trend {
	return map[string]Trend{
		"net_per_hour":   newTrend(curve, func(p replay.Progress) float64 { return p.NetPerHour }),
		"return":         newTrend(curve, func(p replay.Progress) float64 { return p.Return }),
		"rides":          newTrend(curve, func(p replay.Progress) float64 { return p.Rides }),
		"td_error":       newTrend(curve, func(p replay.Progress) float64 { return p.TDError }),
		"explored_share": newTrend(curve, func(p replay.Progress) float64 { return p.ExploredShare }),
		"coverage":       newTrend(curve, func(p replay.Progress) float64 { return p.Coverage }),
	}
}
