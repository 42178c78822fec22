package export

import (
	"ridesim/city"
	"ridesim/event"
)

// Columns and kinds that several tables share.

const money = "currency"

// A dateline names a day without keeping its events in memory.
type dateline struct {
	Number int
	Date   event.Date
}

func dated(day *event.Day) dateline { return dateline{day.Number, day.Date} }

func (l *layout[R]) day(of func(*R) dateline) {
	l.add("day", integer, "", "the simulated day, from 1", func(r *R) int64 { return int64(of(r).Number) })
	l.add("date", date, "", "the date of that day's dawn", func(r *R) int64 { return int64(of(r).Date) })
}

func (l *layout[R]) driver(j *Job, of func(*R) event.Driver) {
	policies := labels(len(j.log.Plan.Groups), func(i int) string { return j.log.Plan.Groups[i].Policy })
	l.add("driver", integer, "", "her number, from 1", func(r *R) int64 { return int64(of(r).Number()) })
	l.add("policy", policies, "", "the policy that she follows", func(r *R) int64 { return int64(j.log.Plan.GroupOf(of(r))) })
}

func zoneNames(m *city.Map) kind {
	return labels(m.Zones(), func(z int) string { return m.Places[z].Name })
}

// place adds all that identifies a zone, in columns named after what it is to the row.
func (l *layout[R]) place(m *city.Map, name, doc string, of func(*R) event.Zone) {
	zone := func(r *R) int64 { return int64(of(r)) }
	l.add(name, zoneNames(m), "", doc, zone)
	l.add(name+"_id", labels(m.Zones(), func(z int) string { return m.Places[z].ID }), "", "that zone's id in the city file", zone)

	located := func(r *R) int64 { return when(m.Places[of(r)].Located(), of(r)) }
	l.maybe(name+"_lat", numbers(m.Zones(), func(z int) float64 { return m.Places[z].Lat }), "degrees", "the latitude of its centre; blank if unknown", located)
	l.maybe(name+"_lon", numbers(m.Zones(), func(z int) float64 { return m.Places[z].Lon }), "degrees", "its longitude", located)
}

// heat adds what a heat map says of one zone.
func (l *layout[R]) heat(prefix string, of func(*R) (*event.Heat, event.Zone)) {
	l.add(prefix+"requests", integer, "", "new requests in the zone on the heat map, which covers the 5 minutes before it", func(r *R) int64 {
		h, z := of(r)
		return int64(h.Requests[z])
	})
	l.add(prefix+"free", integer, "", "free drivers in the zone on that map", func(r *R) int64 {
		h, z := of(r)
		return int64(h.Free[z])
	})
	l.add(prefix+"surge", hundredths, "× the tariff", "the zone's price", func(r *R) int64 {
		if h, z := of(r); len(h.Surge) > 0 {
			return int64(h.Surge[z])
		}
		return 100
	})
	l.add(prefix+"slowdown", hundredths, "× a dry day's", "travel time in the weather", func(r *R) int64 {
		h, _ := of(r)
		return int64(h.Slowdown)
	})
}

// appendList spells a JSON list.
func appendList[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	b = append(b, '[')
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendItem(b, item)
	}
	return append(b, ']')
}
