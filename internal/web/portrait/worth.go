package portrait

import (
	"context"
	"slices"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/replay"
)

// Reading a table at every zone and hour is slow, so a few drivers stand for a fleet.
const (
	panelDrivers   = 32
	driversPerHour = 6
)

// Worth is what some drivers believe of each zone, after a day's learning.
type Worth struct {
	Day   int                    `json:"day"`
	Hours [hoursPerDay]WorthHour `json:"hours"`
}

// A WorthHour holds, by zone, Q(zone, half past the hour, wait) less its mean over
// zones, averaged over so many drivers who are on shift. With none it has no values.
type WorthHour struct {
	Drivers int       `json:"drivers"`
	Values  []float64 `json:"values"`
}

// Panel returns the learners who stand for the fleet: its first few, since
// homes and hours owe nothing to a driver's number. It is empty if nobody learns.
func Panel(log *replay.Log) drivers.Range {
	group := slices.IndexFunc(log.Plan.Groups, func(g drivers.Group) bool { return g.Learns })
	if group < 0 {
		return drivers.Range{}
	}
	members := log.Plan.Members(group)
	return members.Within(drivers.Range{First: members.First, End: members.First + panelDrivers})
}

// ReadWorth reads the tables of some learners after a day, with that day's heat maps.
func ReadWorth(ctx context.Context, log *replay.Log, panel drivers.Range, day int) (*Worth, error) {
	fold, err := log.Fold(replay.Part{Drivers: panel})
	if err != nil {
		return nil, err
	}
	shifts := make([][2]event.Time, panel.Len())
	fold.OnShift = func(_ *event.Day, s *event.Shift, _ event.Work) {
		start := &s.Steps[0]
		shifts[start.Driver-panel.First] = [2]event.Time{start.Time, start.ShiftEnd}
	}
	if err := fold.Through(ctx, day); err != nil {
		return nil, err
	}
	w := &Worth{Day: day}
	for hour := range w.Hours {
		at := event.Time(hour)*event.Hour + event.Hour/2
		var working []event.Driver
		for i, shift := range shifts {
			if shift[0] <= at && at < shift[1] {
				working = append(working, panel.First+event.Driver(i))
			}
		}
		// Those with longest to go care least about the way home, which is theirs alone.
		slices.SortStableFunc(working, func(a, b event.Driver) int { return int(shifts[b-panel.First][1] - shifts[a-panel.First][1]) })
		w.Hours[hour] = appraise(fold.Fleet, working[:min(len(working), driversPerHour)], at)
	}
	return w, nil
}

func appraise(fleet *drivers.Fleet, ids []event.Driver, at event.Time) WorthHour {
	if len(ids) == 0 {
		return WorthHour{Values: []float64{}}
	}
	values, sum := make([]float64, fleet.Map.Zones()), 0.0
	for _, id := range ids {
		for zone := range values {
			if row := fleet.Appraise(id, event.Zone(zone), at); len(row) > 0 {
				values[zone] += row[0].Value
				sum += row[0].Value
			}
		}
	}
	for zone, v := range values {
		values[zone] = hundredths((v - sum/float64(len(values))) / float64(len(ids)))
	}
	return WorthHour{len(ids), values}
}
