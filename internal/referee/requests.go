package referee

import (
	"errors"
	"fmt"

	"ridesim/event"
)

// requests checks that the riders' account of the day and the drivers' tell of the same rides.
func (c *record) requests() error {
	claims := make([]int, len(c.Requests))
	err := c.eachStep(func(before, step *event.Step) error {
		if step.Last.Result < event.Rode {
			return nil
		}
		claims[step.Last.Request]++
		return c.claim(before, step, &c.Requests[step.Last.Request])
	})
	for i := 0; i < len(c.Requests) && err == nil; i++ {
		if i > 0 && c.Requests[i].Time < c.Requests[i-1].Time {
			return fmt.Errorf("request %d is out of order", i)
		}
		if err = c.ending(&c.Requests[i], claims[i]); err != nil {
			err = fmt.Errorf("request %d, %s: %w", i, c.Requests[i].Fate, err)
		}
	}
	return err
}

// claim checks a driver's word that she was booked for a request.
func (c *record) claim(before, step *event.Step, r *event.Request) error {
	if before.Decision.Verb != event.Take {
		return errors.New("she has a ride that she did not take")
	}
	switch offer := before.Offers[before.Decision.Offer]; {
	case !r.Fate.Booked() || r.Driver != step.Driver:
		return fmt.Errorf("she claims a request that is %s, with driver %d", r.Fate, r.Driver.Number())
	case (r.Fate == event.Served) != (step.Last.Result == event.Rode):
		return fmt.Errorf("her outcome is %s, and the rider's %s", step.Last.Result, r.Fate)
	case offer.Origin != r.Origin || offer.Destination != r.Destination:
		return errors.New("her ride is not the one she took")
	case r.Time+r.Waited != before.Time:
		return errors.New("the rider was booked at another time than she took the offer")
	}
	return nil
}

// ending checks a request that so many drivers claim.
func (c *record) ending(r *event.Request, claims int) error {
	patience, waited := c.Rules.PatienceMinutes*60, float64(r.Waited)
	switch {
	case r.Fate == event.Open || r.Fate >= event.Fates:
		return errors.New("it never ended")
	case r.Fate == event.TooDear && c.surge(r) <= 1, r.Fate == event.TooFar && c.Rules.PickupLimitMinutes == 0,
		r.Fate == event.RiderCancelled && c.Rules.RiderCancelRate == 0, r.Fate == event.DriverCancelled && c.Rules.DriverCancelRate == 0:
		return errors.New("the rules give no cause for that")
	case r.Fate.Booked() && claims != 1:
		return fmt.Errorf("%d drivers had it", claims)
	case (r.Fate == event.Served) != (r.Trip > 0):
		return fmt.Errorf("its trip took %d s", r.Trip)
	case r.Waited < 0 || waited > max(1.5*patience, float64(c.admitted(r)-r.Time)):
		return fmt.Errorf("the rider waited %d s, past anyone's patience", r.Waited)
	case (r.Fate == event.NoDriver || r.Fate == event.Declined) && waited < 0.5*patience-1:
		return fmt.Errorf("the rider left after %d s, within anyone's patience", r.Waited)
	case r.Fate != event.TooDear && r.Time+r.Waited < c.admitted(r):
		return errors.New("it ended before any driver could see it")
	}
	return nil
}
