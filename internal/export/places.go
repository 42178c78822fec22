package export

import (
	"context"

	"ridesim/event"
	"ridesim/replay"
)

type heatRow struct {
	*event.Heat
	day  dateline
	time event.Time
	zone event.Zone
}

func heat(j *Job) sheet {
	type row = heatRow
	var l layout[row]
	l.day(func(r *row) dateline { return r.day })
	l.add("time", clock, "", "when the map appeared", func(r *row) int64 { return int64(r.time) })
	l.add("seconds", integer, "seconds from dawn", "the same", func(r *row) int64 { return int64(r.time) })
	l.add("zone_index", integer, "zone index", "the zone", func(r *row) int64 { return int64(r.zone) })
	l.heat("", func(r *row) (*event.Heat, event.Zone) { return r.Heat, r.zone })
	l.add("typical_pay", hundredths, money, "the pay of the city's average ride of late, before surge", func(r *row) int64 { return int64(r.TypicalPay) })
	l.add("typical_km", thousandths, "km", "its length", func(r *row) int64 { return int64(r.TypicalMetres) })

	return l.sheet(j.first, func(ctx context.Context, emit func(row) error) error {
		return j.eachDay(ctx, replay.Part{}, func(day *event.Day) (err error) {
			for i := range day.Heat {
				for z := event.Zone(0); int(z) < j.log.Map.Zones() && err == nil; z++ {
					err = emit(row{&day.Heat[i], dated(day), event.Time(i) * event.HeatInterval, z})
				}
			}
			return err
		})
	})
}

func zones(j *Job) sheet {
	var l layout[event.Zone]
	m := j.log.Map
	l.add("zone_index", integer, "zone index", "from 0, in the order of the city file", func(z *event.Zone) int64 { return int64(*z) })
	l.place(m, "zone", "its name", func(z *event.Zone) event.Zone { return *z })
	l.add("region", integer, "", "the compact group of zones that it is in, from 1", func(z *event.Zone) int64 { return int64(m.Places[*z].Region) + 1 })
	l.text("moves", "zone index", "a JSON list of the zones that a free driver here considers", func(b []byte, z *event.Zone) []byte {
		return appendList(b, m.Moves[*z], func(b []byte, to event.Zone) []byte { return appendInt(b, int64(to)) })
	})

	return l.sheet(j.last+1, func(_ context.Context, emit func(event.Zone) error) (err error) {
		for z := event.Zone(0); int(z) < m.Zones() && err == nil; z++ {
			err = emit(z)
		}
		return err
	})
}
