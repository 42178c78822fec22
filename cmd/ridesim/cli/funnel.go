package cli

import (
	"strings"

	"ridesim/event"
	"ridesim/internal/survey"
	"ridesim/internal/term"
)

// sayFunnel prints how far requests got, and what became of the rest.
func (a *app) sayFunnel(s event.Stages) {
	a.say("Of all requests, %s quoted by a driver → %s booked → %s completed.", term.Percent(s.Quoted), term.Percent(s.Booked), term.Percent(s.Completed))
	var parts []string
	for _, loss := range []struct {
		share float64
		cause string
	}{
		{s.TooDear, "too dear"}, {s.NoDriver, "no driver"}, {s.Declined, "declined"}, {s.TooFar, "too far"},
		{s.RiderCancelled, "rider cancelled"}, {s.DriverCancelled, "driver cancelled"},
	} {
		if loss.share > 0 {
			parts = append(parts, term.Percent(loss.share)+" "+loss.cause)
		}
	}
	if parts != nil {
		a.say("Lost: %s.", strings.Join(parts, ", "))
	}
}

func (a *app) printFunnelCheck(c *survey.FunnelCheck) error {
	t := term.NewTable(term.Left("share of requests"), term.Right("simulated"), term.Right("real"))
	row := func(stage string, simulated, observed float64) {
		if observed > 0 {
			t.Row(stage, term.Percent(simulated), term.Percent(observed))
		}
	}
	row("quoted by a driver", c.Simulated.Quoted, c.Observed.Quoted)
	row("booked", c.Simulated.Booked, c.Observed.Booked)
	row("completed", c.Simulated.Completed, c.Observed.Completed)
	a.say("")
	if err := t.Write(a.out); err != nil {
		return err
	}
	a.say("")
	a.say("The funnel is that of this scenario's first %s. It has no aim, since it follows", plural(c.Days, "day"))
	a.say("the requests per driver, which are assumed, and cancellations, which --scenario autos turns on.")
	return nil
}
