package city

import (
	"math"
	"slices"

	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/internal/reuse"
)

// A Rider asks for one ride.
type Rider struct {
	Time                event.Time
	Origin, Destination event.Zone
	// Key is her stable identity, from which later draws about her derive.
	Key Key
}

// Riders appends the day's riders from a given moment on, in order of time.
// perWeekday is their mean number on a dry weekday.
//
// A rider is keyed by her minute and her place in it, so on one key more demand
// brings the same riders and some more.
func (m *Model) Riders(dst []Rider, key Key, c *Conditions, perWeekday float64, from event.Time) []Rider {
	counts, people := key.For("count"), key.For("rider")
	mean, arrivals := 0.0, exact.NewPoisson(0)
	for start := from - from%event.Hour; start < event.DayLength; start += event.Hour {
		hour := &m.hours[dayKind(c.Date.WeekendAt(start))][start.ClockHour()]
		perMinute := perWeekday * hour.rate / 60
		for t := max(start, from-from%event.Minute); t < start+event.Hour; t += event.Minute {
			if now := float64(perMinute * c.demand(t)); now != mean {
				mean, arrivals = now, exact.NewPoisson(now)
			}
			minute := int(t / event.Minute)
			count := arrivals.Draw(counts.With(minute))
			if count == 0 {
				continue
			}
			first := len(dst)
			m.fillMinute(reuse.Resize(&dst, first+count)[first:], people.With(minute), hour, t)
			if t < from {
				dst = dst[:first+len(slices.DeleteFunc(dst[first:], func(r Rider) bool { return r.Time < from }))]
			}
		}
	}
	return dst
}

// fillMinute draws one minute's riders, and sorts them by counting those in each second.
func (m *Model) fillMinute(riders []Rider, minute Key, hour *hourlyDemand, start event.Time) {
	var slots [60]int32
	for i := range riders {
		slots[minute.With(i).Below(60)]++
	}
	before := int32(0)
	for second, count := range &slots {
		slots[second], before = before, before+count
	}
	for i := range riders {
		key := minute.With(i)
		second, origin := key.Below(60), hour.origins.Draw(key.With(0))
		riders[slots[second]] = Rider{start + event.Time(second), event.Zone(origin), m.destination(key, origin, hour.tide), key.With(1)}
		slots[second]++
	}
}

// destination weights the origin's usual destinations by 1 + tide × jobs, by rejection.
func (m *Model) destination(rider Key, origin int, tide float64) event.Zone {
	table, ceiling := m.destinations[origin], 1+math.Abs(tide)
	for draw := 2; ; draw += 2 {
		to := table.Draw(rider.With(draw))
		if tide == 0 || rider.With(draw+1).Float()*ceiling < 1+float64(tide*m.jobs[to]) {
			return event.Zone(to)
		}
	}
}
