package calibrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ridesim/internal/exact"
	"ridesim/internal/trips"
)

// leftOut lists the reasons for which rows were left out, commonest first.
func (o *Observed) leftOut() string {
	var reasons []trips.Reason
	for why := trips.Kept + 1; why < trips.Reasons; why++ {
		if o.Rows[why] > 0 && (why != trips.OtherDays || o.Kept() == 0) {
			reasons = append(reasons, why)
		}
	}
	slices.SortStableFunc(reasons, func(a, b trips.Reason) int { return cmp.Compare(o.Rows[b], o.Rows[a]) })
	parts := make([]string, len(reasons))
	for i, why := range reasons {
		parts[i] = fmt.Sprintf("%s: %d", why, o.Rows[why])
	}
	return strings.Join(parts, "; ")
}

// Warnings returns what the source has to say, and where the trips may mislead.
func (o *Observed) Warnings() trips.Warnings {
	w := append(trips.Warnings{}, o.Source.Warnings...)
	rows := o.Source.Rows - o.Rows[trips.OtherDays]
	if 10*o.Kept() < 9*rows {
		w.Add("many_left_out", "%.0f%% of the rows were left out (%s), so the rest may not be typical.", 100-100*float64(o.Kept())/float64(rows), o.leftOut())
	}
	if 10*o.Rows[trips.OutsideZones] > rows {
		w.Add("outside_zones", "Many trips start or end outside the zones, as at an airport beyond the boundary. To keep them, widen the zones, or give none.")
	}
	shares := o.HourShares()
	var empty []int
	quietest, least := 0, 1.0
	for hour, share := range shares {
		if share < 0.0002 {
			empty = append(empty, hour)
		}
		if night := share + shares[(hour+1)%24] + shares[(hour+2)%24] + shares[(hour+3)%24]; night < least {
			quietest, least = hour, night
		}
	}
	switch {
	case len(empty) >= 6 && exact.Sum(shares[13:]) < 0.002 && shares[1]+shares[2] > 0.02 && shares[11]+shares[12] > 0.02:
		w.Add("hours_missing", "No trips start after 12:59, so these trips cannot support a city. The times look like a 12-hour clock without AM and PM: export them again with a 24-hour clock.")
	case len(empty) >= 6:
		w.Add("hours_missing", "Next to no trips start in %d of the 24 hours, so these trips cannot support a whole day of a city. Add trips that cover the clock.", len(empty))
	case quietest >= 7 && quietest <= 21 && least < 0.1 && o.Kept() >= 500:
		w.Add("odd_clock", "The quietest four hours start at %02d:00. If the times are in UTC, pass --utc and the city's --time-zone.", quietest)
	}
	if o.Kept() < 1000 {
		w.Add("few_trips", "There are only %d trips. A city fitted to so few is mostly smoothing and chance.", o.Kept())
	}
	o.calendar.warn(&w)
	if o.Unserved == 0 {
		w.Add("completed_only", "These are completed trips. They hide the riders who found no driver, so real demand is higher, most of all at busy times and places.")
	}
	return w
}

func (c calendar) warn(w *trips.Warnings) {
	dates, strays := c.covered(), 0.0
	first, last := dates[0], dates[len(dates)-1]
	for date := range c {
		if date < first-1 || date > last+1 {
			strays += c.total(date)
		}
	}
	if strays > 0 {
		w.Add("stray_dates", "%.0f of the trips are dated outside %s to %s, which the rest cover. Their dates do not count as days of data.", strays, first, last)
	}
	if days := c.days(); days[weekday] == 0 {
		w.Add("days_missing", "The trips cover no weekday, so weekdays are assumed to be like weekends.")
	} else if days[weekend] == 0 {
		w.Add("days_missing", "The trips cover no weekend, so weekends are assumed to be like weekdays.")
	}
}
