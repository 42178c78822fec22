package scenario

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ridesim/city"
	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/engine"
	"ridesim/internal/settings"
	"ridesim/internal/term"
	"ridesim/market"
)

// maxTableBytes bounds the memory of a fleet's Q-tables.
const maxTableBytes = 16e9

// Setup returns what an engine needs to run the scenario.
func (s *Scenario) Setup() engine.Setup {
	return engine.Setup{Plan: s.Plan, Start: s.StartDate, World: market.NewWorld(market.Config{
		City: s.Model, Prices: s.Prices, Rules: s.Market, Seed: s.Seed, Drivers: s.Drivers, RequestsPerDay: s.RequestsPerDay,
		Calendar: s.Calendar, Follows: s.follows(),
	})}
}

// follows says which drivers the platform advises. It is nil if there are none.
func (s *Scenario) follows() func(event.Driver) bool {
	var advised []drivers.Range
	for i, g := range s.Plan.Groups {
		if g.Policy == drivers.Rebalance {
			advised = append(advised, s.Plan.Members(i))
		}
	}
	if advised == nil {
		return nil
	}
	return func(id event.Driver) bool {
		return slices.ContainsFunc(advised, func(r drivers.Range) bool { return r.Has(id) })
	}
}

// Adopters returns the drivers who follow the policy. Ids say nothing of a
// driver, so the first are as good a sample as any.
func (s *Scenario) Adopters() drivers.Range {
	return drivers.Range{End: event.Driver(math.Round(s.Adoption * float64(s.Drivers)))}
}

func (s *Scenario) plan() (drivers.Plan, error) {
	plan := drivers.Plan{Seed: s.Seed, CostPerKm: s.Prices.CostPerKm, StartingRate: s.startingRate(), FreezeFromDay: s.FreezeFromDay}
	adopters := s.Adopters().Len()
	for _, part := range []struct {
		key, spec string
		drivers   int
	}{{"policy", s.Policy, adopters}, {"others", s.Others, s.Drivers - adopters}} {
		group, err := s.group(part.spec, part.drivers)
		if err != nil {
			return plan, fmt.Errorf("%s: %w", part.key, err)
		}
		if part.drivers > 0 {
			plan.Groups = append(plan.Groups, group)
		}
	}
	bytes, err := plan.TableBytes(s.Model.Map)
	if bytes > maxTableBytes {
		err = fmt.Errorf("drivers is %d, whose Q-tables would take %s, and the limit is %s; use fewer drivers, or policy q",
			s.Drivers, term.Bytes(bytes), term.Bytes(maxTableBytes))
	}
	return plan, err
}

// group resolves NAME or NAME:KEY=VALUE,KEY=VALUE, on top of the scenario's table for that policy,
// or agent:NAME.
func (s *Scenario) group(spec string, size int) (drivers.Group, error) {
	name, sets, _ := strings.Cut(spec, ":")
	if name = strings.ToLower(strings.TrimSpace(name)); name+":" == drivers.AgentPrefix {
		return drivers.AgentGroup(strings.TrimSpace(sets), size)
	}
	kind, err := drivers.Lookup(name)
	if err != nil {
		return drivers.Group{}, err
	}
	group, err := drivers.NewGroup(kind.Name, s.policies[kind.Name], size)
	if err != nil || sets == "" {
		return group, err
	}
	return adjust(group, strings.Split(sets, ","))
}

// adjust returns a group with some of its policy's settings changed, each given as KEY=VALUE.
func adjust(group drivers.Group, sets []string) (drivers.Group, error) {
	policy, err := group.Build()
	if err != nil {
		return group, err
	}
	var sheet settings.Sheet
	sheet.Bind(group.Policy, policy)
	for _, set := range sets {
		if err := applySet(&sheet, group.Policy+"."+strings.TrimSpace(set)); err != nil {
			return group, err
		}
	}
	if err := sheet.Validate(); err != nil {
		return group, err
	}
	return drivers.NewGroup(group.Policy, policy, group.Drivers)
}

// startingRate guesses a minute's worth from the tariff alone: a 5 km ride of a
// quarter of an hour, half of the time.
func (s *Scenario) startingRate() float64 {
	const km, takes = 5, 15 * event.Minute
	fare := s.Prices.Fare(city.Leg{Metres: km * 1000, Seconds: takes}, takes, event.AtClock(12, 0))
	net := float64(fare.Units()*(1-s.Prices.Commission)) - float64(km*s.Prices.CostPerKm)
	return max(net, 0) / (2 * takes.Minutes())
}
