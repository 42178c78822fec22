package referee

import (
	"errors"
	"fmt"

	"ridesim/event"
	"ridesim/market"
)

// places follows each driver through her day: she is in one zone or on one
// drive at a time, and gets nowhere without driving there.
func (c *record) places() error {
	return c.eachStep(func(before, step *event.Step) error {
		if step.Time <= before.Time {
			return errors.New("she has two turns at once")
		}
		if err := c.journey(before, step); err != nil {
			return err
		}
		return c.turn(&c.shifts[step.Driver].Steps[0], step)
	})
}

// journey checks where a decision took her, how far, and for how long.
func (c *record) journey(before, step *event.Step) error {
	last, verb := &step.Last, before.Decision.Verb
	to, empty, paid, takes := before.Zone, int32(0), int32(0), event.Time(-1)
	switch {
	case verb == event.Wait && last.Result == event.Waited, verb == event.Take && last.Result == event.Lost:
	case verb == event.Go && last.Result == event.Moved:
		to = before.Decision.Zone
		empty = c.Map.Leg(before.Zone, to).Metres
	case verb == event.Take && last.Result == event.Rode:
		r := &c.Requests[last.Request]
		to, takes = r.Destination, r.Pickup+r.Trip
		empty, paid = c.Map.Leg(before.Zone, r.Origin).Metres, c.Map.Leg(r.Origin, to).Metres
	case verb == event.Take && last.Result == event.Cancelled:
		r := &c.Requests[last.Request]
		whole := c.Map.Leg(before.Zone, r.Origin).Metres
		if empty, takes = min(last.EmptyMetres, whole), r.Pickup; 2*empty >= whole {
			to = r.Origin
		}
	default:
		return fmt.Errorf("her decision was %s, and its outcome %s", verb, last.Result)
	}
	switch gone := step.Time - before.Time; {
	case step.Zone != to:
		return fmt.Errorf("she is in zone %d, not %d", step.Zone, to)
	case last.EmptyMetres != empty || last.PaidMetres != paid:
		return fmt.Errorf("she drove %d m empty and %d m paid, not %d and %d", last.EmptyMetres, last.PaidMetres, empty, paid)
	case takes >= 0 && (gone < takes || gone > takes+c.tick()):
		return fmt.Errorf("she is free %d s after a booking that took %d s", gone, takes)
	case last.Result >= event.Moved && step.Stage == event.Offered:
		return errors.New("she was shown offers on the road")
	}
	return nil
}

// turn checks one turn of the shift that began with first.
func (c *record) turn(first, step *event.Step) error {
	ending := step.Stage == event.Ending
	switch {
	case ending != (step.Time >= first.ShiftEnd):
		return fmt.Errorf("her shift ends at %s", first.ShiftEnd.Clock())
	case ending && step.Homeward.Metres != c.Map.Leg(step.Zone, first.Zone).Metres:
		return errors.New("her last drive does not take her home")
	case len(step.Offers) > c.Rules.MaxOffers || ending && len(step.Offers) > 0,
		len(step.Offers) > 1 && c.Rules.Dispatch != market.Broadcast:
		return fmt.Errorf("she has %d offers", len(step.Offers))
	}
	for _, offer := range step.Offers {
		if metres := c.Map.Leg(step.Zone, offer.Origin).Metres; offer.Origin != step.Zone && float64(metres) > 1000*c.Rules.MaxPickupKm {
			return fmt.Errorf("she is offered a pickup of %d m", metres)
		}
	}
	return nil
}
