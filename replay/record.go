package replay

import (
	"errors"
	"fmt"
	"slices"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/learner"
)

// A record is one shift with what her learner made of it.
type record struct {
	day   int
	steps []event.Step
	// acts lists the decisions that her learner made and that took effect. Each
	// is credited with the rewards until the next, by the update of the same index.
	// A frozen day has acts and no updates.
	acts    []int
	updates []*learner.Update

	// menus is by decision. It and dawn, her table at dawn, are set only by a close look.
	menus []menu
	dawn  *learner.Table
}

// A menu is what she chose from at one decision.
type menu struct {
	options []drivers.Option
	chosen  int
	// estimates, values, biases and visits are by option, and empty if her learner was not asked.
	// Only differences of bias matter, so these count from that of waiting.
	estimates      []learner.Estimate
	values, biases []float64
	visits         []int
	// learned counts the shift's updates that the values reflect.
	learned int
}

// open reads a day for a fold that is driven shift by shift.
func (f *Fold) open(number int) (*event.Day, error) {
	day, err := f.log.Day(number, Part{Drivers: f.Fleet.Range})
	if err == nil {
		f.Fleet.Dawn(day.Number, day.Date, day.Heat)
	}
	return day, err
}

// pass relives some drivers' shifts, and keeps no record.
func (f *Fold) pass(day *event.Day, r drivers.Range) error {
	for id := r.First; id < r.End; id++ {
		if err := f.relive(day, id); err != nil {
			return fmt.Errorf("day %d, driver %d: %w", day.Number, id.Number(), err)
		}
	}
	return nil
}

// watch relives a shift and records it. onTurn, if set, sees each decision too.
func (f *Fold) watch(day *event.Day, id event.Driver, onTurn func(r *record, v *drivers.View, option int)) (*record, error) {
	r, turn := &record{day: day.Number}, 0
	f.Fleet.OnUpdate = func(u *learner.Update) { r.updates = append(r.updates, u) }
	f.Fleet.OnTurn = func(v *drivers.View, option int) {
		if f.acted(v, turn) {
			r.acts = append(r.acts, turn)
		}
		if turn++; onTurn != nil {
			onTurn(r, v, option)
		}
	}
	err := f.pass(day, One(id).Drivers)
	r.steps = f.shift.Steps
	f.Fleet.OnTurn, f.Fleet.OnUpdate = nil, nil
	// Her agent would otherwise keep the record alive, and a fleet's records are many times its tables.
	f.Fleet.Agent(id).Watch = nil
	f.shift = event.Shift{Steps: make([]event.Step, 0, len(r.steps)*3/2)} // the record keeps the old memory
	if err == nil && len(r.updates) > 0 && len(r.updates) != len(r.acts) {
		err = errors.New("her learner did not make one update for each decision, so its credit cannot be traced")
	}
	return r, err
}

// acted reports whether her learner made a decision of the shift being relived, and it took effect.
func (f *Fold) acted(v *drivers.View, decision int) bool {
	return v.Menu() != nil && f.shift.Steps[decision+1].Last.Result != event.Lost
}

// look is watch with every menu kept. dawn is a copy of her table at dawn, if she has one.
func (f *Fold) look(day *event.Day, id event.Driver, dawn *learner.Table) (*record, error) {
	agent := f.Fleet.Agent(id)
	r, err := f.watch(day, id, func(r *record, v *drivers.View, option int) {
		m := menu{options: slices.Clone(v.Options), chosen: option}
		if asked := v.Menu(); asked != nil {
			table := dawn // a pooled table learns only after the day
			if !agent.Pooled {
				table, m.learned = agent.Table, len(r.updates)
			}
			m.estimates = slices.Clone(asked.Options)
			for i := range m.estimates {
				a := v.Appraise(table, i)
				m.values, m.biases, m.visits = append(m.values, a.Value), append(m.biases, a.Courtesy), append(m.visits, a.Visits)
			}
		}
		r.menus = append(r.menus, m)
	})
	r.dawn = dawn
	return r, err
}

// snapshot returns a copy of a driver's table, or nil if she has none.
func (f *Fold) snapshot(id event.Driver) *learner.Table {
	if table := f.Fleet.Table(id); table != nil {
		return table.Clone()
	}
	return nil
}

// decisions counts the steps but the last, which only ends the shift.
func (r *record) decisions() int { return len(r.steps) - 1 }

func (r *record) id(decision int) DecisionID {
	return DecisionID{r.steps[0].Driver.Number(), r.day, decision + 1}
}

// span returns the decisions whose rewards an act is credited with.
func (r *record) span(act int) (first, end int) {
	if act+1 < len(r.acts) {
		return r.acts[act], r.acts[act+1]
	}
	return r.acts[act], r.decisions()
}

// actOf returns the act that a decision's reward is credited to, or -1.
func (r *record) actOf(decision int) int {
	later, _ := slices.BinarySearch(r.acts, decision+1)
	return later - 1
}

func (r *record) reward(decision int) (net, minutes float64) {
	return drivers.Reward(&r.steps[decision+1].Turn, r.steps[decision].Time)
}

// RewardParts sum to a reward, so costs are negative.
type RewardParts struct {
	Fare float64 `json:"fare"`
	// Fee is the platform's commission, or its subscription at the shift's end.
	Fee         float64 `json:"fee"`
	RunningCost float64 `json:"running_cost"`
	TripHome    float64 `json:"trip_home"`
}

func (r *record) rewardParts(decision int) RewardParts {
	next := &r.steps[decision+1]
	return RewardParts{
		Fare: next.Last.Fare.Units(), Fee: (-next.Last.Fee - next.Homeward.Fee).Units(),
		RunningCost: (-next.Last.Cost).Units(), TripHome: (-next.Homeward.Cost).Units(),
	}
}

// runnerUp returns the option of the highest score other than one, or -1.
func (m *menu) runnerUp(to int) int {
	best := -1
	score := func(i int) float64 { return m.values[i] + m.biases[i] }
	for i := range m.values {
		if i != to && (best < 0 || score(i) > score(best)) {
			best = i
		}
	}
	return best
}
