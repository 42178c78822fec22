package city

import (
	"ridesim/event"
	"ridesim/internal/exact"
)

// A Crowd is extra riders to and from one zone, who ask evenly over a part of the day.
type Crowd struct {
	Zone              event.Zone
	From, To          event.Time // To is not included
	Arriving, Leaving float64    // mean numbers
}

// Crowd appends a crowd's riders from a given moment on, in no order. They come
// from and go to the places that the zone's own riders go to. On one key a larger
// crowd has the same riders and some more.
func (m *Model) Crowd(dst []Rider, key Key, c Crowd, from event.Time) []Rider {
	for leaving, mean := range [...]float64{c.Arriving, c.Leaving} {
		people := key.For("rider").With(leaving)
		for i := range exact.NewPoisson(mean).Draw(key.For("count").With(leaving)) {
			key := people.With(i)
			r := Rider{c.From + event.Time(key.Below(int(c.To-c.From))), m.destination(key, int(c.Zone), 0), c.Zone, key.With(1)}
			if leaving == 1 {
				r.Origin, r.Destination = r.Destination, r.Origin
			}
			if r.Time >= from {
				dst = append(dst, r)
			}
		}
	}
	return dst
}
