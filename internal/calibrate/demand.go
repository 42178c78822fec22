package calibrate

import (
	"fmt"
	"math"
	"slices"

	"ridesim/city"
	"ridesim/internal/exact"
)

// fitDemand fits the city's hours, then each zone's share and its own hours.
func (f *fitter) fitDemand() {
	c, rates, days := f.City, f.calendar.rates(), f.calendar.days()
	var hours [2][]float64
	for kind := range rates {
		f.TripsPerDay[kind] = exact.Sum(rates[kind][:])
		counts := make([]float64, 24)
		for hour, rate := range rates[kind] {
			counts[hour] = rate * float64(days[kind])
		}
		// The prior is worth a trip for each hour.
		hours[kind] = Smooth(counts, f.HourShares(), 24)
	}
	level := clamp(f.TripsPerDay[weekend]/f.TripsPerDay[weekday], 0.001, 100)
	c.Demand.WeekdayHours, c.Demand.WeekendHours, c.Demand.WeekendLevel = Percents(hours[weekday]), Percents(hours[weekend]), Round(level, 3)
	c.Reference.WeekdayHours, c.Reference.WeekendHours = Percents(rates[weekday][:]), Percents(rates[weekend][:])

	shares := f.zoneShares()
	for i := range c.Zones {
		z := &c.Zones[i]
		z.Demand = Round(f.TripsPerDay[weekday]*shares[weekday][i], 4)
		if own := shares[weekend][i] / shares[weekday][i]; math.Abs(own-1) > 0.02 {
			z.WeekendLevel = Round(clamp(level*own, 0.001, 100), 3)
		}
	}
	f.fitZoneHours(weekday, hours[weekday], shares[weekday], func(z *city.Zone) *[]float64 { return &z.WeekdayHours })
	f.fitZoneHours(weekend, hours[weekend], shares[weekend], func(z *city.Zone) *[]float64 { return &z.WeekendHours })
	f.cite(city.Fitted, fmt.Sprintf("From %d trips on %d weekdays and %d weekend days, %s to %s, smoothed where they are few. A zone's demand is its trips on a weekday, %.6g in all.",
		f.Kept(), days[weekday], days[weekend], f.First, f.Last, Round(f.TripsPerDay[weekday], 4)),
		"demand.weekday_hours", "demand.weekend_hours", "demand.weekend_level",
		"zones.demand", "zones.weekend_level", "zones.weekday_hours", "zones.weekend_hours", "reference")

	if spread, ok := f.calendar.dailySpread(); ok {
		c.Demand.DailySpread = Round(spread, 2)
		f.cite(city.Fitted, "From the differences between days of one kind.", "demand.daily_spread")
	} else {
		c.Demand.DailySpread = city.Bengaluru().Demand.DailySpread
		f.cite(city.Assumed, "The trips cover too few days, so this is Bengaluru's.", "demand.daily_spread")
	}
}

// zoneShares returns each zone's share of the trips on each kind of day. None is zero.
func (f *fitter) zoneShares() (shares [2][]float64) {
	n := len(f.from)
	var counts [2][]float64
	both := make([]float64, n)
	for i, from := range f.from {
		for kind, hours := range &f.zones[from].hours {
			counts[kind] = append(counts[kind], exact.Sum(hours[:]))
			both[i] += counts[kind][i]
		}
	}
	// Half a trip for each zone, but never over a hundredth of all the trips.
	prior := Smooth(both, slices.Repeat([]float64{1 / float64(n)}, n), min(float64(n)/2, exact.Sum(both)/100))
	var strength Strength
	strength.Add(counts[weekend], Smooth(counts[weekday], prior, 1))
	for kind := range shares {
		shares[kind] = Smooth(counts[kind], prior, strength.Value())
	}
	return shares
}

// fitZoneHours gives a zone hours of its own where its trips are enough to tell them from the city's.
func (f *fitter) fitZoneHours(kind int, cityHours, zoneShares []float64, field func(*city.Zone) *[]float64) {
	var strength Strength
	counted := exact.Shares(f.hourCounts(kind))
	for _, from := range f.from {
		strength.Add(f.zones[from].hours[kind][:], counted)
	}
	profiles := make([][]float64, len(f.from))
	for i, from := range f.from {
		if counts := f.zones[from].hours[kind][:]; exact.Sum(counts) >= max(24, strength.Value()/10) {
			profiles[i] = Smooth(counts, cityHours, max(24, strength.Value()))
		}
	}
	// Small zones are smoothed more than large ones, so the hours are scaled until together they are the city's again.
	for range 10 {
		together := make([]float64, 24)
		for i, profile := range profiles {
			for hour, share := range profile {
				together[hour] += zoneShares[i] * share
			}
		}
		together = exact.Shares(together)
		for i, profile := range profiles {
			for hour := range profile {
				profile[hour] *= cityHours[hour] / max(together[hour], 1e-12)
			}
			profiles[i] = exact.Shares(profile)
		}
	}
	for i, profile := range profiles {
		own := field(&f.City.Zones[i])
		for _, share := range profile {
			*own = append(*own, Round(100*share, 3))
		}
	}
}
