package calibrate

import (
	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/survey"
	"ridesim/internal/trips"
	"ridesim/internal/trips/atlas"
	"ridesim/internal/trips/cell"
)

// On sums up the trips over a map's zones, which are matched by id or else name.
// A trip of unknown length takes the map's.
func (o *Observed) On(m *city.Map) *survey.RealTrips {
	byID := map[string]int{}
	for zone, place := range m.Places {
		byID[cell.Key(place.Name)] = zone
	}
	for zone, place := range m.Places {
		byID[cell.Key(place.ID)] = zone
	}
	to := make([]int, len(o.zones))
	for i, z := range o.Source.Zones() {
		var ok bool
		if to[i], ok = byID[cell.Key(z.ID)]; !ok {
			to[i] = atlas.Nowhere
		}
	}
	sums := &survey.RealTrips{Sample: *survey.NewSample(m)}
	sums.WeekdayHours, sums.WeekendHours = [24]float64(o.hourCounts(weekday)), [24]float64(o.hourCounts(weekend))
	for i, z := range o.zones {
		if to[i] != atlas.Nowhere {
			sums.Origins[to[i]] += float64(z.all.trips)
		}
		all := o.departures(i, to, m)
		sums.Km, sums.Measured = sums.Km+all.km, sums.Measured+float64(all.measured)
	}
	sums.MeanMinutes = o.mean(func(t *trips.Trip) float64 { return t.Minutes })
	sums.MeanFare = o.mean(func(t *trips.Trip) float64 { return t.Fare })
	return sums
}

// departures returns the trips from one of the source's zones. Those of unknown
// length take the map's, if onMap gives it both of their zones.
func (o *Observed) departures(from int, onMap []int, m *city.Map) flow {
	all := o.zones[from].all
	for to, f := range o.zones[from].to {
		if unmeasured := f.trips - f.measured; onMap[from] != atlas.Nowhere && onMap[to] != atlas.Nowhere {
			all.km += float64(unmeasured) * m.Leg(event.Zone(onMap[from]), event.Zone(onMap[to])).Km()
			all.measured += unmeasured
		}
	}
	return all
}

// mean returns a figure's mean over the sampled trips that have it, or zero if few do.
func (o *Observed) mean(figure func(*trips.Trip) float64) float64 {
	sum, n := 0.0, 0
	for i := range o.sample.Items {
		if x := figure(&o.sample.Items[i]); x > 0 {
			sum, n = sum+x, n+1
		}
	}
	if n < minFitted {
		return 0
	}
	return sum / float64(n)
}
