package export

import (
	"context"

	"ridesim/event"
	"ridesim/replay"
)

type requestRow struct {
	event.Request
	day   dateline
	index int
}

func requests(j *Job) sheet {
	type row = requestRow
	var l layout[row]
	served := func(r *row) bool { return r.Fate == event.Served }
	l.day(func(r *row) dateline { return r.day })
	l.add("request", integer, "", "its number within the day, from 1", func(r *row) int64 { return int64(r.index + 1) })
	l.add("time", clock, "", "when the rider asked", func(r *row) int64 { return int64(r.Time) })
	l.add("requested_at", timestamp, "", "the same with its date, which moves on at midnight", func(r *row) int64 { return timestampCell(r.day.Date, r.Time) })
	l.place(j.log.Map, "origin", "the zone that the trip starts in", func(r *row) event.Zone { return r.Origin })
	l.place(j.log.Map, "destination", "the zone that it ends in", func(r *row) event.Zone { return r.Destination })
	l.add("outcome", names(event.Served), "", "`served`, or the reason that it was not", func(r *row) int64 { return int64(r.Fate) })
	l.maybe("driver", integer, "", "who booked it; blank if nobody did", func(r *row) int64 { return when(r.Fate.Booked(), r.Driver.Number()) })
	l.add("km", thousandths, "km", "the quoted distance, served or not", func(r *row) int64 { return int64(r.Metres) })
	l.maybe("minutes", thousandths, "minutes", "the time with the rider aboard; blank unless served", func(r *row) int64 { return when(served(r), minutesCell(r.Trip)) })
	l.add("fare", hundredths, money, "the quoted price, paid only if served", func(r *row) int64 { return int64(r.Fare) })
	l.add("search_minutes", thousandths, "minutes", "from the request until it was booked or given up", func(r *row) int64 { return minutesCell(r.Waited) })
	l.maybe("pickup_minutes", thousandths, "minutes", "the drive to the rider, or until a cancellation; blank unless booked", func(r *row) int64 { return when(r.Fate.Booked(), minutesCell(r.Pickup)) })
	l.maybe("wait_minutes", thousandths, "minutes", "from the request until the pickup; blank unless served", func(r *row) int64 { return when(served(r), minutesCell(r.Waited+r.Pickup)) })

	return l.sheet(j.first, func(ctx context.Context, emit func(row) error) error {
		return j.eachDay(ctx, replay.Part{Requests: true}, func(day *event.Day) (err error) {
			for i := 0; i < len(day.Requests) && err == nil; i++ {
				if r := &day.Requests[i]; !j.oneDriver || r.Fate.Booked() && j.drivers.Has(r.Driver) {
					err = emit(row{*r, dated(day), i})
				}
			}
			return err
		})
	})
}
