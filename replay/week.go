package replay

import (
	"math"

	"ridesim/internal/exact"
)

// Week is the period of the swing in demand, in days.
const Week = 7

// WeeklyMean smooths a daily figure over the week up to each day, which takes
// out the swing of weekends. It is NaN until there is a whole week.
func WeeklyMean(daily []float64) []float64 {
	means := make([]float64, len(daily))
	for i := range means {
		if means[i] = math.NaN(); i >= Week-1 {
			means[i] = exact.Sum(daily[i+1-Week:i+1]) / Week
		}
	}
	return means
}

// FirstAndLastWeek returns both ends of a curve, in whole weeks so that they
// have the same weekends, or all of a curve that is shorter than two.
func FirstAndLastWeek[T any](curve []T) [][]T {
	if len(curve) < 2*Week {
		return [][]T{curve}
	}
	return [][]T{curve[:Week], curve[len(curve)-Week:]}
}
