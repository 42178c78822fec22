package survey

import (
	"math"
	"slices"

	"ridesim/city"
	"ridesim/internal/exact"
)

// maxTripsHourGapPoints is the aim for an hour's share of real trips, which the city may never have seen.
const maxTripsHourGapPoints = 1.5

// RealTrips sums up a file of trips. Its hours are counts, and a mean that it does not give is zero.
type RealTrips struct {
	Sample
	MeanMinutes, MeanFare float64
}

// A MeanCheck compares the mean of some figure of a trip.
type MeanCheck struct {
	Simulated  float64 `json:"simulated"`
	Observed   float64 `json:"observed"`
	GapPercent float64 `json:"gap_percent"`
	Pass       bool    `json:"pass"`
}

// CompareTrips checks a model and its prices against real trips.
func CompareTrips(m *city.Model, prices city.Prices, seed int64, observed *RealTrips) Check {
	simulated := Simulate(m, seed)
	c := Compare(simulated, &observed.Sample)
	// Over all days, the simulated kinds of day are mixed as the real ones are.
	weekdays, weekends := exact.Sum(observed.WeekdayHours[:]), exact.Sum(observed.WeekendHours[:])
	weekday, weekend := percents(simulated.WeekdayHours), percents(simulated.WeekendHours)
	var mixed, all [24]float64
	for hour := range 24 {
		mixed[hour], all[hour] = weekdays*weekday[hour]+weekends*weekend[hour], observed.WeekdayHours[hour]+observed.WeekendHours[hour]
	}
	c.AllDays = compareHours(mixed, all)
	c.AllDays.allowChance(weekdays + weekends)
	c.Weekday.allowChance(weekdays)
	c.Weekend.allowChance(weekends)
	trips := Describe(m, prices).Trips
	c.MeanMinutes, c.MeanFare = compareMeans(trips.MeanMinutes, observed.MeanMinutes), compareMeans(trips.MeanFare, observed.MeanFare)
	return c
}

// allowChance widens the aim, for few trips, to three standard errors of the
// gap between two samples of their size in the busiest hour.
func (c *HoursCheck) allowChance(trips float64) {
	if c != nil {
		peak := slices.Max(c.Simulated[:])
		c.AimPoints = max(maxTripsHourGapPoints, math.Round(30*math.Sqrt(2*peak*(100-peak)/trips))/10)
		c.Pass = c.WorstGap <= c.AimPoints
	}
}

func compareMeans(simulated, observed float64) *MeanCheck {
	if observed == 0 {
		return nil
	}
	gap := 100 * (simulated/observed - 1)
	return &MeanCheck{simulated, observed, gap, math.Abs(gap) <= MaxTripGapPercent}
}
