package survey

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"ridesim/internal/exact"
)

// How close a simulation must come to pass.
const (
	maxHourGapPoints   = 1
	MinZoneCorrelation = 0.95
	MaxTripGapPercent  = 10
)

// A Check sets simulated figures beside observed ones. A part is nil if either side lacks its figures.
type Check struct {
	Riders   int         `json:"simulated_riders"`
	Weekday  *HoursCheck `json:"weekday_hours"`
	Weekend  *HoursCheck `json:"weekend_hours"`
	Zones    *ZonesCheck `json:"zones"`
	MeanTrip *TripCheck  `json:"mean_trip"`
	// Funnel takes a fleet: see [CompareFunnel].
	Funnel *FunnelCheck `json:"funnel,omitempty"`
	// These are compared with real trips only.
	AllDays     *HoursCheck `json:"hours,omitempty"`
	MeanMinutes *MeanCheck  `json:"mean_minutes,omitempty"`
	MeanFare    *MeanCheck  `json:"mean_fare,omitempty"`
}

// An HoursCheck compares each clock hour's share of a day's riders, in percent.
type HoursCheck struct {
	Simulated [24]float64 `json:"simulated_percent"`
	Observed  [24]float64 `json:"observed_percent"`
	WorstHour int         `json:"worst_hour"`
	WorstGap  float64     `json:"worst_gap_points"`
	AimPoints float64     `json:"aim_points"`
	Pass      bool        `json:"pass"`
}

// A ZonesCheck compares the zones' shares of riders, over those in which some were observed.
type ZonesCheck struct {
	Compared    int     `json:"compared"`
	Correlation float64 `json:"correlation"`
	Pass        bool    `json:"pass"`
}

// A TripCheck compares the mean length of a trip.
type TripCheck struct {
	SimulatedKm float64 `json:"simulated_km"`
	ObservedKm  float64 `json:"observed_km"`
	GapPercent  float64 `json:"gap_percent"`
	Pass        bool    `json:"pass"`
}

// Compare checks one sample against another of the same zones.
func Compare(simulated, observed *Sample) Check {
	return Check{
		Riders:   int(exact.Sum(simulated.Origins)),
		Weekday:  compareHours(simulated.WeekdayHours, observed.WeekdayHours),
		Weekend:  compareHours(simulated.WeekendHours, observed.WeekendHours),
		Zones:    compareZones(simulated.Origins, observed.Origins),
		MeanTrip: compareTrips(simulated, observed),
	}
}

func compareHours(simulated, observed [24]float64) *HoursCheck {
	if exact.Sum(simulated[:]) == 0 || exact.Sum(observed[:]) == 0 {
		return nil
	}
	c := &HoursCheck{Simulated: percents(simulated), Observed: percents(observed), AimPoints: maxHourGapPoints}
	for hour := range 24 {
		if gap := math.Abs(c.Simulated[hour] - c.Observed[hour]); gap > c.WorstGap {
			c.WorstHour, c.WorstGap = hour, gap
		}
	}
	c.Pass = c.WorstGap <= c.AimPoints
	return c
}

func percents(hours [24]float64) [24]float64 {
	for hour, share := range exact.Shares(hours[:]) {
		hours[hour] = 100 * share
	}
	return hours
}

func compareZones(simulated, observed []float64) *ZonesCheck {
	var x, y []float64
	for zone, seen := range observed {
		if seen > 0 {
			x, y = append(x, simulated[zone]), append(y, seen)
		}
	}
	if len(x) < 3 {
		return nil
	}
	r := stat.Correlation(x, y, nil)
	if math.IsNaN(r) { // One side is the same in every zone.
		return nil
	}
	return &ZonesCheck{Compared: len(x), Correlation: r, Pass: r > MinZoneCorrelation}
}

func compareTrips(simulated, observed *Sample) *TripCheck {
	if simulated.Measured == 0 || observed.Measured == 0 {
		return nil
	}
	c := &TripCheck{SimulatedKm: simulated.Km / simulated.Measured, ObservedKm: observed.Km / observed.Measured}
	c.GapPercent = 100 * (c.SimulatedKm/c.ObservedKm - 1)
	c.Pass = math.Abs(c.GapPercent) <= MaxTripGapPercent
	return c
}
