// Package origin starts runs from the Q-tables that another run ended with.
package origin

import (
	"context"
	"fmt"
	"slices"

	"github.com/rs/zerolog"

	"ridesim/drivers"
	"ridesim/internal/scenario"
	"ridesim/replay"
)

// An Origin is the fleet at the end of a log.
type Origin struct {
	Path string

	logged *scenario.Scenario
	days   int
	fleet  *drivers.Fleet
}

// Load rebuilds the tables of the log at a path, as of its last whole day.
func Load(ctx context.Context, path string) (*Origin, error) {
	log, err := replay.Open(path)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	logged, err := scenario.FromHeader(log.Header())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !log.Plan.Learns() {
		return nil, fmt.Errorf("%s has no Q-tables to start from: its policy is %s; name the log of a policy that learns, such as q", path, log.Plan.Groups[0].Policy)
	}
	if err := log.CheckDay(max(log.Days(), 1)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !log.Complete() {
		zerolog.Ctx(ctx).Warn().Str("log", path).Msgf("the log is incomplete: starting from its tables after day %d of %d", log.Days(), logged.Days)
	}
	fold, err := log.Fold(log.Whole())
	if err != nil {
		return nil, err
	}
	return &Origin{path, logged, log.Days(), fold.Fleet}, fold.Through(ctx, log.Days())
}

// Seed returns the seed that gave the log's drivers their homes and shifts.
func (o *Origin) Seed() int64 { return o.logged.Seed }

// Scenario returns the log's scenario, unfrozen and starting on the day after its last, with a source on top.
func (o *Origin) Scenario(given scenario.Source) (*scenario.Scenario, error) {
	return o.logged.After(o.days, given)
}

// Tables returns the tables of the learners in a scenario that came from
// [Origin.Scenario], or says why the log's do not fit them. A nil Origin has none.
func (o *Origin) Tables(s *scenario.Scenario) (tables []byte, err error) {
	if o == nil {
		return nil, nil
	}
	fleet, err := drivers.NewFleet(s.Model.Map, s.Plan, s.Plan.Everyone())
	if err != nil {
		return nil, err
	}
	for i, g := range s.Plan.Groups {
		if !g.Learns {
			continue
		}
		members := s.Plan.Members(i)
		if err := o.fits(fleet, g.Policy, members); err != nil {
			return nil, fmt.Errorf("the tables of %s do not fit: %w", o.Path, err)
		}
		tables = o.fleet.AppendTables(tables, members)
	}
	return tables, nil
}

// fits checks that each of a group's drivers has a table in the log, whose cells mean what hers do.
func (o *Origin) fits(fleet *drivers.Fleet, policy string, members drivers.Range) error {
	plan := o.fleet.Plan
	at := slices.IndexFunc(plan.Groups, func(g drivers.Group) bool { return g.Policy == policy })
	if at < 0 {
		return fmt.Errorf("they are for policy %s, not %s; keep the log's policy", o.logged.Policy, policy)
	}
	if last := len(plan.Groups) - 1; plan.Groups[last].Policy == policy && plan.Members(last).Has(members.First) {
		at = last
	}
	trained := plan.Members(at)
	then, now := o.fleet.Agent(trained.First).Method, fleet.Agent(members.First).Method
	switch {
	case then.Pooled != now.Pooled:
		return fmt.Errorf("%s.pooled is %t there; keep it so", policy, then.Pooled)
	case then.Pooled && trained.First != members.First, !then.Pooled && members.Within(trained) != members:
		return fmt.Errorf("they are those of drivers %d to %d, and drivers %d to %d follow %s here; keep the log's drivers and adoption, or use fewer",
			trained.First.Number(), trained.End, members.First.Number(), members.End, policy)
	}
	if then.TableCells() != now.TableCells() {
		return fmt.Errorf("each has %d cells, and policy %s needs %d here; keep the log's settings for its table and rule", then.TableCells(), policy, now.TableCells())
	}
	before, after := o.fleet.Policy(trained.First).(drivers.Learner), fleet.Policy(members.First).(drivers.Learner)
	for cell := range then.Cells {
		if was, is := before.CellName(o.fleet.Map, cell), after.CellName(fleet.Map, cell); was != is {
			return fmt.Errorf("the cell for %q there stands for %q here; keep the log's settings for its table", was, is)
		}
	}
	return nil
}
