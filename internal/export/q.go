package export

import (
	"context"
	"errors"
	"math"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/replay"
)

type qRow struct {
	drivers.Appraisal
	day    dateline
	driver event.Driver
	time   event.Time
	zone   event.Zone
}

// largestValue is the most that a count of thousandths holds exactly.
const largestValue = 1e12

func qValues(j *Job) sheet {
	type row = qRow
	var l layout[row]
	zoneName := zoneNames(j.log.Map)
	l.day(func(r *row) dateline { return r.day })
	l.driver(j, func(r *row) event.Driver { return r.driver })
	l.add("time", clock, "", "each clock hour that her shift touches, on the hour", func(r *row) int64 { return int64(r.time) })
	l.add("zone", zoneName, "", "where she would be", func(r *row) int64 { return int64(r.zone) })
	l.add("zone_index", integer, "zone index", "the same", func(r *row) int64 { return int64(r.zone) })
	l.add("action", names(event.Go), "", "`wait` or `go`", func(r *row) int64 { return int64(r.Verb) })
	l.add("to", zoneName, "", "where the action leads", func(r *row) int64 { return int64(r.To) })
	l.add("to_index", integer, "zone index", "the same", func(r *row) int64 { return int64(r.To) })
	l.add("minutes", thousandths, "minutes", "the usual time of that drive", func(r *row) int64 { return int64(math.Round(1000 * r.Minutes)) })
	l.maybe("value", thousandths, money, "what she believes the action is worth; blank only if her table has diverged", func(r *row) int64 {
		return when(math.Abs(r.Value) < largestValue, int64(math.Round(1000*r.Value)))
	})
	l.add("courtesy", thousandths, money, "what her policy adds to the value when she chooses, against waiting", func(r *row) int64 { return int64(math.Round(1000 * r.Courtesy)) })
	l.add("visits", integer, "", "updates of the least visited cell behind the value", func(r *row) int64 { return int64(r.Visits) })

	j.first = j.last
	s := l.sheet(1, func(ctx context.Context, emit func(row) error) error {
		fold, err := j.log.Fold(replay.Part{Drivers: j.drivers})
		if err != nil {
			return err
		}
		hours := make([]struct{ from, until event.Time }, j.drivers.Len())
		fold.OnShift = func(_ *event.Day, s *event.Shift, _ event.Work) {
			first := &s.Steps[0]
			h := &hours[first.Driver-j.drivers.First]
			h.from, h.until = first.Time-first.Time%event.Hour, first.ShiftEnd
		}
		return j.learn(ctx, fold, func(day *event.Day) (err error) {
			for i, h := range hours {
				for at := h.from; at < h.until && err == nil; at += event.Hour {
					err = appraise(fold.Fleet, row{day: dated(day), driver: j.drivers.First + event.Driver(i), time: at}, emit)
				}
			}
			return err
		})
	})
	if !j.anyLearner() {
		s.unfit = errors.New("there is no Q-table to export: the drivers asked for follow a policy that does not learn")
	}
	return s
}

// appraise emits one driver's values at one time, in every zone.
func appraise(fleet *drivers.Fleet, r qRow, emit func(qRow) error) error {
	for r.zone = range event.Zone(fleet.Map.Zones()) {
		for _, r.Appraisal = range fleet.Appraise(r.driver, r.zone, r.time) {
			if err := emit(r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *Job) anyLearner() bool {
	for i, g := range j.log.Plan.Groups {
		if g.Learns && j.log.Plan.Members(i).Within(j.drivers).Len() > 0 {
			return true
		}
	}
	return false
}
