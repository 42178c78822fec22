package export

import (
	"context"

	"ridesim/event"
	"ridesim/replay"
)

// work adds the sums of one shift or of many.
func (l *layout[R]) work(of func(*R) *event.Work) {
	l.add("seconds", integer, "seconds", "time worked, with the drive home", func(r *R) int64 { return of(r).Seconds })
	l.add("rides", integer, "", "riders carried", func(r *R) int64 { return of(r).Rides })
	l.add("fare", hundredths, money, "what riders paid", func(r *R) int64 { return of(r).Fare })
	l.add("fee", hundredths, money, "minus commission and subscription", func(r *R) int64 { return -of(r).Fee })
	l.add("running_cost", hundredths, money, "minus the cost of all driving, home included", func(r *R) int64 { return -of(r).Cost })
	l.add("net", hundredths, money, "the sum of those three", func(r *R) int64 { w := of(r); return w.Fare - w.Fee - w.Cost })
	l.add("net_per_hour", float, money+" an hour", "the score: `net` over time worked", func(r *R) int64 { return floatCell(of(r).NetPerHour()) })
	l.add("paid_km", thousandths, "km", "driven with a rider", func(r *R) int64 { return of(r).PaidMetres })
	l.add("empty_km", thousandths, "km", "driven with none", func(r *R) int64 { return of(r).EmptyMetres })
	l.add("transitions", integer, "", "decisions made", func(r *R) int64 { return of(r).Transitions })
	l.add("explored", integer, "", "of those, the ones made to explore", func(r *R) int64 { return of(r).Explored })
}

type shiftRow struct {
	day    dateline
	driver event.Driver
	home   event.Zone
	start  event.Time
	work   event.Work
}

func shifts(j *Job) sheet {
	type row = shiftRow
	var l layout[row]
	l.day(func(r *row) dateline { return r.day })
	l.driver(j, func(r *row) event.Driver { return r.driver })
	l.add("home", zoneNames(j.log.Map), "", "the zone that she lives in", func(r *row) int64 { return int64(r.home) })
	l.add("started_at", timestamp, "", "when she began", func(r *row) int64 { return timestampCell(r.day.Date, r.start) })
	l.add("ended_at", timestamp, "", "when she got home", func(r *row) int64 { return timestampCell(r.day.Date, r.start) + r.work.Seconds })
	l.work(func(r *row) *event.Work { return &r.work })

	return l.sheet(j.first, func(ctx context.Context, emit func(row) error) error {
		return j.eachShift(ctx, func(day *event.Day, s *event.Shift) error {
			first := &s.Steps[0]
			return emit(row{dated(day), first.Driver, first.Zone, first.Time, s.Work()})
		})
	})
}

type curveRow struct {
	day      dateline
	totals   event.Totals
	progress replay.Progress
}

func curve(j *Job) sheet {
	type row = curveRow
	var l layout[row]
	ofRiders := func(cell int64) int64 { return when(!j.oneDriver, cell) }
	l.day(func(r *row) dateline { return r.day })
	l.maybe("requests", integer, "", "all requests; blank for one driver, as are the next three", func(r *row) int64 { return ofRiders(r.totals.Requests()) })
	l.maybe("served", integer, "", "those served", func(r *row) int64 { return ofRiders(r.totals.ByFate[event.Served]) })
	l.maybe("served_share", float, "0 to 1", "`served` over `requests`", func(r *row) int64 { return ofRiders(floatCell(r.totals.ServedShare())) })
	l.maybe("wait_minutes", float, "minutes", "a served rider's mean wait until the pickup", func(r *row) int64 { return ofRiders(floatCell(r.totals.WaitMinutes())) })
	l.work(func(r *row) *event.Work { return &r.totals.Work })
	l.add("return", float, money, "the mean undiscounted return of a shift", func(r *row) int64 { return floatCell(r.progress.Return) })
	l.add("td_error", float, money, "the mean absolute TD error of an update; 0 with no updates", func(r *row) int64 { return floatCell(r.progress.TDError) })
	l.add("coverage", float, "0 to 1", "the mean share of a Q-table's cells that were ever updated", func(r *row) int64 { return floatCell(r.progress.Coverage) })

	return l.sheet(1, func(ctx context.Context, emit func(row) error) error {
		fold, err := j.log.Fold(replay.Part{Drivers: j.drivers, Requests: !j.oneDriver})
		if err != nil {
			return err
		}
		work := make([]event.Work, j.last+1) // by day
		fold.OnShift = func(day *event.Day, _ *event.Shift, w event.Work) { work[day.Number].Add(w) }
		return j.learn(ctx, fold, func(day *event.Day) error {
			return emit(row{dated(day), event.Totals{Work: work[day.Number], Funnel: event.Count(day.Requests)}, fold.Curve[day.Number-1]})
		})
	})
}
