// Package referee checks a simulated day against the rules, for tests. It works
// from the day's events, the map and the settings, and calls none of the
// market's code, so a fault there cannot excuse itself here.
package referee

import (
	"errors"
	"fmt"

	"ridesim/city"
	"ridesim/event"
	"ridesim/market"
)

// A Referee knows what a run was set up with.
type Referee struct {
	Map    *city.Map
	Prices city.Prices
	Rules  market.Rules
}

// Each checker's errors wrap one of these.
var (
	ErrRequests = errors.New("a request does not end exactly once")
	ErrPlaces   = errors.New("a driver is not where she can be")
	ErrMoney    = errors.New("the money does not add up")
	ErrHeat     = errors.New("a heat map is wrong")
	ErrUnfair   = errors.New("income depends on a driver's id")
)

// A record is a day with its tapes decoded.
type record struct {
	*Referee
	*event.Day
	shifts []event.Shift
}

// Check returns the first fault that each checker finds in a day.
func (r *Referee) Check(day *event.Day) error {
	shifts, err := decode(day, r.Map.Zones())
	if err != nil {
		return err
	}
	c := &record{r, day, shifts}
	if err := c.wellFormed(); err != nil {
		return err
	}
	var faults []error
	for _, checker := range []struct {
		kind error
		run  func() error
	}{{ErrRequests, c.requests}, {ErrPlaces, c.places}, {ErrMoney, c.money}, {ErrHeat, c.heat}} {
		if err := checker.run(); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w: %w", day.Date, checker.kind, err))
		}
	}
	return errors.Join(faults...)
}

func decode(day *event.Day, zones int) ([]event.Shift, error) {
	shifts := make([]event.Shift, len(day.Tapes))
	for i, tape := range day.Tapes {
		if err := shifts[i].Decode(tape, event.Driver(i), zones); err != nil {
			return nil, fmt.Errorf("driver %d's shift: %w", i+1, err)
		}
	}
	return shifts, nil
}

// wellFormed vouches for the indexes that the checkers follow.
func (c *record) wellFormed() error {
	if want := int(event.DayLength / event.HeatInterval); len(c.Heat) != want {
		return fmt.Errorf("%w: there are %d, not %d", ErrHeat, len(c.Heat), want)
	}
	return c.eachStep(func(_, step *event.Step) error {
		if step.Last.Result >= event.Rode && int(step.Last.Request) >= len(c.Requests) {
			return fmt.Errorf("%w: nobody made request %d", ErrRequests, step.Last.Request)
		}
		return nil
	})
}

// eachStep visits every step with the one before it. Before her first, a driver waits at home.
func (c *record) eachStep(visit func(before, step *event.Step) error) error {
	for _, shift := range c.shifts {
		before := &event.Step{Turn: event.Turn{Time: -1, Zone: shift.Steps[0].Zone}}
		for i := range shift.Steps {
			step := &shift.Steps[i]
			if err := visit(before, step); err != nil {
				return fmt.Errorf("driver %d at %s: %w", step.Driver.Number(), step.Time.Clock(), err)
			}
			before = step
		}
	}
	return nil
}

func (c *record) tick() event.Time { return event.Time(c.Rules.TickSeconds) }

// admitted returns the first tick after a request was made.
func (c *record) admitted(r *event.Request) event.Time { return (r.Time/c.tick() + 1) * c.tick() }

// heat checks that each map counts the requests made since the one before.
func (c *record) heat() error {
	next := 0
	for i, h := range c.Heat {
		made := make([]int32, c.Map.Zones())
		for ; next < len(c.Requests) && c.Requests[next].Time < event.Time(i)*event.HeatInterval; next++ {
			made[c.Requests[next].Origin]++
		}
		for z, n := range made {
			if h.Requests[z] != n {
				return fmt.Errorf("map %d shows %d requests in zone %d, where %d were made", i, h.Requests[z], z, n)
			}
		}
	}
	return nil
}
