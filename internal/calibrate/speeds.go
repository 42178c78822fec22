package calibrate

import (
	"fmt"
	"math"
	"slices"

	"ridesim/city"
	"ridesim/internal/trips"
)

// fitSpeeds fits the speeds by hour, the links' minutes and the spread of
// travel times. It returns nil if the trips have no durations.
func (f *fitter) fitSpeeds(m *city.Map) *traffic {
	travel, figures := &f.City.Travel, []string{"travel.reference_kmh", "travel.weekday_kmh", "travel.weekend_kmh", "travel.spread"}
	var timed []trips.Trip
	for _, sample := range slices.Concat(f.timedByHour[weekday][:], f.timedByHour[weekend][:]) {
		timed = append(timed, f.onMap(m, sample.Items)...)
	}
	// Slower than a stroll is a meter left running, or a long stop.
	timed = slices.DeleteFunc(timed, func(t trips.Trip) bool { return 60*t.Km < 2*t.Minutes || 60*t.Km > 200*t.Minutes })
	if len(timed) < minFitted {
		travel.Spread = city.Bengaluru().Travel.Spread
		f.assume("speed_assumed", "duration", fmt.Sprintf("Too few trips have both a duration and a length, so traffic moves at %d km/h all day.", assumedKmh), figures...)
		return nil
	}
	r := fitTraffic(timed)
	kmh := func(pace float64) float64 { return Round(clamp(60/pace, 1, 200), 3) }
	for hour := range 24 {
		travel.WeekdayKmh[hour], travel.WeekendKmh[hour] = kmh(r.paces[weekday][hour]), kmh(r.paces[weekend][hour])
	}
	misses, meanPace := make([]float64, len(timed)), 0.0
	for i := range timed {
		misses[i] = math.Abs(math.Log(timed[i].Minutes / r.minutes(&timed[i])))
		meanPace += r.pace(&timed[i]) / float64(len(timed))
	}
	// Half of a normal distribution lies within 0.6745 standard deviations.
	travel.ReferenceKmh, travel.Spread = kmh(meanPace), math.Round(100*min(trips.Median(misses)/0.6745, 1))/100
	travel.LocalKm, travel.LongSpeedup = r.longDrives(timed)

	index := map[string]int{}
	for i := range f.City.Zones {
		index[f.City.Zones[i].ID] = i
	}
	for from := range f.City.Zones {
		for i, link := range f.City.Zones[from].Links {
			minutes := link.Km * 60 / travel.ReferenceKmh * r.slowness(from, index[link.To], link.Km)
			f.City.Zones[from].Links[i].Minutes = Round(min(minutes, 1440), 3)
		}
	}
	f.cite(city.Fitted, "From the trips' durations, as an hour's pace times a route's slowness. Speeds are those of the median route.", append(figures, "travel.local_km", "travel.long_speedup", "zones.links.minutes")...)
	return r
}
