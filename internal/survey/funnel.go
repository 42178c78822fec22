package survey

import (
	"context"

	"ridesim/event"
	"ridesim/internal/engine"
)

// funnelDays is a whole week, for its weekend.
const funnelDays = 7

// A FunnelCheck sets the funnel of a run's first days beside the real city's.
type FunnelCheck struct {
	Days      int          `json:"days"`
	Simulated event.Stages `json:"simulated"`
	// A share of zero is unknown.
	Observed struct {
		Quoted    float64 `json:"quoted"`
		Booked    float64 `json:"booked"`
		Completed float64 `json:"completed"`
	} `json:"observed"`
}

// CompareFunnel runs a fleet, unless its city has no observed funnel: then it returns nil.
func CompareFunnel(ctx context.Context, setup engine.Setup) (*FunnelCheck, error) {
	c, observed := &FunnelCheck{Days: funnelDays}, &setup.World.City.City.Reference
	c.Observed.Quoted, c.Observed.Booked, c.Observed.Completed = observed.Quoted, observed.Booked, observed.Completed
	if observed.Quoted+observed.Booked+observed.Completed == 0 {
		return nil, nil
	}
	e, _, err := engine.Direct(setup)
	if err != nil {
		return nil, err
	}
	var funnel event.Funnel
	for day := range funnelDays {
		report, err := e.Day(ctx, day+1)
		if err != nil {
			return nil, err
		}
		funnel.Add(report.Totals.Funnel)
	}
	c.Simulated = funnel.Stages()
	return c, nil
}
