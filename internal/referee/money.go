package referee

import (
	"fmt"
	"math"

	"ridesim/event"
)

// money checks each amount against the prices, and that what riders paid is what drivers took.
func (c *record) money() error {
	var paid, taken int64
	for i := range c.Requests {
		r := &c.Requests[i]
		if err := c.quote(r); err != nil {
			return fmt.Errorf("request %d: %w", i, err)
		}
		if r.Fate == event.Served {
			paid += int64(r.Fare)
		}
	}
	err := c.eachStep(func(before, step *event.Step) error {
		taken += int64(step.Last.Fare)
		return c.takings(before, step)
	})
	if err == nil && paid != taken {
		err = fmt.Errorf("riders paid %d, and drivers took %d", paid, taken)
	}
	return err
}

// quote works out a fare again. The weather is known only at the moment of a
// heat map, so a fare by the minute at any other has just a floor.
func (c *record) quote(r *event.Request) error {
	p, leg, at := &c.Prices, c.Map.Leg(r.Origin, r.Destination), c.admitted(r)
	pace, known := c.Map.Pace(c.Date, at), at%event.HeatInterval == 0 && at < event.DayLength
	if known {
		pace = pace.Slowed(c.Heat[at/event.HeatInterval].Slowdown)
	}
	want := p.BaseFare + p.PerKm*max(float64(leg.Metres)/1000-p.BaseKm, 0) + p.PerMinute*float64(pace.Time(leg))/60
	if hour := r.Time.ClockHour(); (hour-p.NightFromHour+24)%24 < (p.NightToHour-p.NightFromHour+24)%24 {
		want *= 1 + p.NightSurcharge
	}
	surge, floor := c.surge(r), c.Rules.SurgeFloor
	if c.Rules.SurgeCap == 1 {
		floor = 1
	}
	if 100*surge < 100*floor-rounding || 100*surge > 100*c.Rules.SurgeCap+rounding {
		return fmt.Errorf("its price is %v times the tariff", surge)
	}
	// The tariff is rounded, and so is its multiple.
	gap, slack := float64(r.Fare)-100*want*surge, rounding*(1+surge)
	if r.Metres != leg.Metres || gap < -slack || gap > slack && (known || p.PerMinute == 0) {
		return fmt.Errorf("the fare is %v for %d m, not %.2f for %d m", r.Fare.Units(), r.Metres, want*surge, leg.Metres)
	}
	return nil
}

// surge returns the multiple of the tariff on the heat map when a request was made.
func (c *record) surge(r *event.Request) float64 {
	if prices := c.Heat[r.Time/event.HeatInterval].Surge; len(prices) > 0 {
		return float64(prices[r.Origin]) / 100
	}
	return 1
}

// rounding is how far, in hundredths, a rounded amount may be from the true one.
const rounding = 0.501

func (c *record) takings(before, step *event.Step) error {
	last, fare, pay, subscription := &step.Last, 0.0, 0.0, 0.0
	if last.Result == event.Rode && before.Decision.Verb == event.Take {
		fare, pay = c.Requests[last.Request].Fare.Units(), before.Offers[before.Decision.Offer].Pay.Units()
	}
	if step.Stage == event.Ending {
		subscription = c.Prices.Subscription
	}
	for _, amount := range []struct {
		name string
		got  event.Money
		want float64
	}{
		{"fare", last.Fare, fare},
		{"commission", last.Fee, fare * c.Prices.Commission},
		{"pay", last.Fare - last.Fee, pay},
		{"running cost", last.Cost, float64(last.EmptyMetres+last.PaidMetres) / 1000 * c.Prices.CostPerKm},
		{"cost of going home", step.Homeward.Cost, float64(step.Homeward.Metres) / 1000 * c.Prices.CostPerKm},
		{"subscription", step.Homeward.Fee, subscription},
	} {
		if math.Abs(float64(amount.got)-100*amount.want) > rounding {
			return fmt.Errorf("her %s is %v, not %.2f", amount.name, amount.got.Units(), amount.want)
		}
	}
	return nil
}
