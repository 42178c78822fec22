package fork

import (
	"context"
	"slices"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/learner"
	"ridesim/replay"
)

// ThatDay is the logged day, with the same riders, weather and draws. It is one anecdote.
type ThatDay struct {
	Driver float64 `json:"driver"`
	Others float64 `json:"others"`
	Fleet  float64 `json:"fleet"`
	// Served is the difference in riders served, and Touched counts the drivers whose steps changed.
	Served  int64 `json:"served"`
	Touched int   `json:"touched"`
	// Logged and Forked are her shift on each side.
	Logged Course `json:"logged"`
	Forked Course `json:"forked"`
}

// A Course is one way that her shift went.
type Course struct {
	// Net, Rides and Hours cover the whole shift.
	Net   float64 `json:"net"`
	Rides int64   `json:"rides"`
	Hours float64 `json:"hours"`
	// Decisions runs from the fork on. On the forked side, its ids are not the log's.
	Decisions []replay.Occasion `json:"decisions"`
}

// forkThatDay runs both sides with the day's own draws, and holds the unchanged side to the log.
func (r *Result) forkThatDay(ctx context.Context, log *replay.Log, j *junction, day *event.Day, n int, action event.Action) error {
	logged := j.sameDay(j.fleet)
	if err := j.follow(ctx, logged, j.logged.Action, nil); err != nil {
		return err
	}
	if logged.departures(day.Tapes) > 0 || !slices.Equal(logged.market.Requests(), day.Requests) {
		return errDeparted
	}
	forked := j.sameDay(j.fleet)
	if err := j.follow(ctx, forked, action, func(v *drivers.View, option int) { r.Predicted = predict(v, option, j.logged.Action) }); err != nil {
		return err
	}
	t := &r.ThatDay
	t.Driver, t.Others, t.Fleet = gains(logged, forked)
	t.Served = event.Count(forked.market.Requests()).ByFate[event.Served] - event.Count(day.Requests).ByFate[event.Served]
	t.Touched = forked.departures(day.Tapes)
	r.Diverged = t.Touched > 0
	for side, b := range map[*Course]*branch{&t.Logged: logged, &t.Forked: forked} {
		var shift event.Shift
		if err := shift.Decode(b.tapes[b.driver], b.driver, log.Map.Zones()); err != nil {
			return err
		}
		*side = Course{b.hers.Net(), b.hers.Rides, b.hers.Hours(), replay.Occasions(log.Map, day.Number, &shift)[n-1:]}
	}
	r.Decision = t.Logged.Decisions[0]
	if action != j.logged.Action {
		t.Forked.Decisions[0].Why = "forced"
	}
	return nil
}

func predict(v *drivers.View, option int, logged event.Action) *float64 {
	menu, taken := v.Menu(), slices.IndexFunc(v.Options, func(o drivers.Option) bool { return o.Action == logged })
	if menu == nil || taken < 0 || menu.Options[option] == (learner.Estimate{}) {
		return nil
	}
	gain := v.Value(option) - v.Value(taken)
	return &gain
}
