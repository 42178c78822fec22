package referee

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"

	"ridesim/event"
	"ridesim/internal/engine"
	"ridesim/internal/scenario"
)

// honestDay simulates a day in which drivers wait, move, decline, lose, ride and are stood up.
func honestDay(t *testing.T) (*Referee, *event.Day) {
	t.Helper()
	s, err := scenario.Resolve(scenario.Source{Sets: []string{
		"drivers=100", "policy=random", "prices.commission=0.2", "market.pickup_limit_minutes=15", "market.rider_cancel_rate=0.02",
	}})
	if err != nil {
		t.Fatal(err)
	}
	e, _, err := engine.Direct(s.Setup())
	if err != nil {
		t.Fatal(err)
	}
	report, err := e.Day(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return &Referee{s.Model.Map, s.Prices, s.Market}, &report.Day
}

// doctor returns a copy of a day with some of its events changed.
func doctor(t *testing.T, r *Referee, day *event.Day, change func(c *record)) *event.Day {
	t.Helper()
	forged := &event.Day{Date: day.Date, Heat: slices.Clone(day.Heat), Requests: slices.Clone(day.Requests)}
	shifts, err := decode(day, r.Map.Zones())
	if err != nil {
		t.Fatal(err)
	}
	c := &record{r, forged, shifts}
	change(c)
	for _, shift := range c.shifts {
		var tape event.Tape
		var pen event.Pen
		for _, step := range shift.Steps {
			tape = pen.Append(tape, &step.Turn, &step.Decision)
		}
		forged.Tapes = append(forged.Tapes, tape)
	}
	return forged
}

// after returns the first step with an outcome, in mid-shift, and the step that led to it.
func (c *record) after(result event.Result) (before, step *event.Step) {
	for _, shift := range c.shifts {
		for i := 1; i < len(shift.Steps)-1; i++ {
			if shift.Steps[i].Last.Result == result {
				return &shift.Steps[i-1], &shift.Steps[i]
			}
		}
	}
	panic("no step has the outcome " + result.String())
}

func (c *record) outcome(result event.Result) *event.Step {
	_, step := c.after(result)
	return step
}

func (c *record) ride() *event.Request { return &c.Requests[c.outcome(event.Rode).Last.Request] }

func (c *record) request(fate event.Fate) *event.Request {
	return &c.Requests[slices.IndexFunc(c.Requests, func(r event.Request) bool { return r.Fate == fate })]
}

func (c *record) lastStep() *event.Step { return &c.shifts[0].Steps[len(c.shifts[0].Steps)-1] }

func (c *record) taken() *event.Offer {
	before, _ := c.after(event.Rode)
	return &before.Offers[before.Decision.Offer]
}

func (c *record) farthest(from event.Zone) (far event.Zone) {
	for z := range event.Zone(c.Map.Zones()) {
		if c.Map.Leg(from, z).Metres > c.Map.Leg(from, far).Metres {
			far = z
		}
	}
	return far
}

func TestEachCheckerCatchesADoctoredDay(t *testing.T) {
	r, day := honestDay(t)
	if err := r.Check(doctor(t, r, day, func(*record) {})); err != nil {
		t.Fatalf("the honest day: %v", err)
	}
	for _, forgery := range []struct {
		kind   error
		says   string
		change func(c *record)
	}{
		{ErrRequests, "never ended", func(c *record) { c.request(event.NoDriver).Fate = event.Open }},
		{ErrRequests, "0 drivers had it", func(c *record) { c.request(event.NoDriver).Fate = event.Served }},
		{ErrRequests, "claims a request that is declined", func(c *record) { c.ride().Fate = event.Declined }},
		{ErrRequests, "claims a request that is served", func(c *record) { c.shifts = append(c.shifts, c.shifts[c.ride().Driver]) }},
		{ErrRequests, "the rider's rider_cancelled", func(c *record) { c.ride().Fate = event.RiderCancelled }},
		{ErrRequests, "nobody made request", func(c *record) { c.outcome(event.Rode).Last.Request = 1 << 20 }},
		{ErrRequests, "did not take", func(c *record) { c.outcome(event.Waited).Last = c.outcome(event.Rode).Last }},
		{ErrRequests, "not the one she took", func(c *record) { c.taken().Destination ^= 1 }},
		{ErrRequests, "booked at another time", func(c *record) { c.ride().Waited++ }},
		{ErrRequests, "its trip took", func(c *record) { c.request(event.NoDriver).Trip = 60 }},
		{ErrRequests, "past anyone's patience", func(c *record) { c.request(event.NoDriver).Waited = 451 }},
		{ErrRequests, "within anyone's patience", func(c *record) { c.request(event.NoDriver).Waited = 140 }},
		{ErrRequests, "before any driver could see it", func(c *record) { r := c.request(event.NoDriver); r.Fate, r.Waited = event.TooFar, 0 }},
		{ErrRequests, "no cause", func(c *record) { c.request(event.NoDriver).Fate = event.TooDear }},
		{ErrRequests, "no cause", func(c *record) { c.request(event.RiderCancelled).Fate = event.DriverCancelled }},
		{ErrRequests, "out of order", func(c *record) { c.Requests = append(c.Requests, *c.request(event.NoDriver)) }},

		{ErrPlaces, "two turns at once", func(c *record) { before, step := c.after(event.Moved); step.Time = before.Time }},
		{ErrPlaces, "is in zone", func(c *record) { c.lastStep().Zone ^= 1 }},
		{ErrPlaces, "after a booking that took", func(c *record) { c.ride().Trip += 61 }},
		{ErrPlaces, "after a booking that took", func(c *record) { c.ride().Trip -= 61 }},
		{ErrPlaces, "its outcome waited", func(c *record) { c.outcome(event.Moved).Last = event.Outcome{} }},
		{ErrPlaces, "she drove", func(c *record) { c.outcome(event.Moved).Last.EmptyMetres-- }},
		{ErrPlaces, "she drove", func(c *record) { c.outcome(event.Cancelled).Last.PaidMetres = 1 }},
		{ErrPlaces, "on the road", func(c *record) { c.outcome(event.Rode).Stage = event.Offered }},
		{ErrPlaces, "her shift ends", func(c *record) { c.shifts[0].Steps[0].ShiftEnd -= 5 * event.Hour }},
		{ErrPlaces, "take her home", func(c *record) { c.lastStep().Homeward.Metres++ }},
		{ErrPlaces, "she has 1 offers", func(c *record) { c.lastStep().Offers = []event.Offer{{}} }},
		{ErrPlaces, "offered a pickup of", func(c *record) { c.taken().Origin = c.farthest(c.taken().Origin) }},

		{ErrMoney, "the fare is", func(c *record) { c.request(event.NoDriver).Fare += 2 }},
		{ErrMoney, "the fare is", func(c *record) { c.request(event.NoDriver).Fare -= 2 }},
		{ErrMoney, "1.5 times the tariff", func(c *record) {
			c.Heat[c.ride().Time/event.HeatInterval].Surge = slices.Repeat([]int32{150}, c.Map.Zones())
		}},
		{ErrMoney, "her fare", func(c *record) { c.outcome(event.Cancelled).Last.Fare = 100 }},
		{ErrMoney, "her fare", func(c *record) { c.outcome(event.Rode).Last.Fare++ }},
		{ErrMoney, "her commission", func(c *record) { c.outcome(event.Rode).Last.Fee += 2 }},
		{ErrMoney, "her pay", func(c *record) { c.taken().Pay++ }},
		{ErrMoney, "her running cost", func(c *record) { c.outcome(event.Moved).Last.Cost = 0 }},
		{ErrMoney, "going home", func(c *record) { c.lastStep().Homeward.Cost = 0 }},
		{ErrMoney, "her subscription", func(c *record) { c.lastStep().Homeward.Fee = 0 }},
		{ErrMoney, "riders paid", func(c *record) { c.request(event.NoDriver).Fate = event.Served }},

		{ErrHeat, "were made", func(c *record) { c.Heat[100].Requests = c.Heat[0].Requests }},
		{ErrHeat, "there are 287", func(c *record) { c.Heat = c.Heat[1:] }},
	} {
		if err := r.Check(doctor(t, r, day, forgery.change)); !errors.Is(err, forgery.kind) || !strings.Contains(err.Error(), forgery.says) {
			t.Errorf("got %v, want %q with %q", err, forgery.kind, forgery.says)
		}
	}
}

func TestFairCatchesIdsThatFollowIncome(t *testing.T) {
	r, day := honestDay(t)
	if err := r.Fair(day); err != nil {
		t.Fatal(err)
	}
	for _, sign := range []int{1, -1} {
		ranked := doctor(t, r, day, func(c *record) {
			slices.SortFunc(c.shifts, func(a, b event.Shift) int { return sign * cmp.Compare(a.Work().Rides, b.Work().Rides) })
		})
		if err := r.Fair(ranked); !errors.Is(err, ErrUnfair) {
			t.Errorf("got %v", err)
		}
	}
}
