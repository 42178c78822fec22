package drivers

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/learner"
)

// A Plan says who drives how. With the map, it is all that drivers know before their first turn.
type Plan struct {
	Seed      int64   `json:"seed"`
	CostPerKm float64 `json:"cost_per_km"`
	// StartingRate is what a new driver guesses that a minute of her time is worth.
	StartingRate float64 `json:"starting_rate"`
	// FreezeFromDay is the first day on which learners neither explore nor learn; 0 is never.
	FreezeFromDay int `json:"freeze_from_day"`
	// Groups take the drivers in order.
	Groups []Group `json:"groups"`
}

// A Group is some drivers who follow one policy.
type Group struct {
	Policy   string          `json:"policy"`
	Settings json.RawMessage `json:"settings"`
	Drivers  int             `json:"drivers"`
	// Learns says whether they have Q-tables. If not, their shifts replay without the policy's code.
	Learns bool `json:"learns"`
}

// MaxDrivers bounds a fleet.
const MaxDrivers = 1_000_000

// NewGroup returns the group of so many drivers who follow a policy.
func NewGroup(name string, p Policy, drivers int) (Group, error) {
	settings, err := json.Marshal(p)
	_, learns := p.(Learner)
	return Group{name, settings, drivers, learns}, err
}

// ParsePlan reads a plan from JSON.
func ParsePlan(data []byte) (p Plan, err error) {
	if err := json.Unmarshal(data, &p); err != nil {
		return p, fmt.Errorf("the drivers' plan is malformed: %w", err)
	}
	for _, g := range p.Groups {
		if g.Drivers < 1 || g.Drivers > MaxDrivers {
			return p, errors.New("the drivers' plan has a group of impossible size")
		}
	}
	if p.Drivers() < 1 || p.Drivers() > MaxDrivers {
		return p, errors.New("the drivers' plan has a fleet of impossible size")
	}
	return p, nil
}

// Drivers returns the fleet's size.
func (p Plan) Drivers() (n int) {
	for _, g := range p.Groups {
		n += g.Drivers
	}
	return n
}

// Learns reports whether any driver has a Q-table.
func (p Plan) Learns() bool {
	return slices.ContainsFunc(p.Groups, func(g Group) bool { return g.Learns })
}

// Everyone returns the range of the whole fleet.
func (p Plan) Everyone() Range { return Range{0, event.Driver(p.Drivers())} }

// Members returns the drivers of the group at an index.
func (p Plan) Members(group int) (r Range) {
	for _, g := range p.Groups[:group+1] {
		r = Range{r.End, r.End + event.Driver(g.Drivers)}
	}
	return r
}

// GroupOf returns the index of the group of one of the plan's drivers.
func (p Plan) GroupOf(id event.Driver) (group int) {
	for group < len(p.Groups)-1 && !p.Members(group).Has(id) {
		group++
	}
	return group
}

// TableBytes returns the memory that the whole fleet's Q-tables take.
func (p Plan) TableBytes(m *city.Map) (bytes int64, err error) {
	f, err := NewFleet(m, p, Range{0, 1})
	if err != nil {
		return 0, err
	}
	for _, g := range f.groups {
		if g.method != nil {
			bytes += 10 * int64(g.method.TableCells()) * int64(g.members.Len()/max(g.method.Sharers, 1))
		}
	}
	return bytes, nil
}

// Build returns the group's policy with its settings.
func (g Group) Build() (Policy, error) {
	if g.Agent() != "" {
		return nil, fmt.Errorf("%s is an outside program, and only it knows what it would decide: "+
			"its runs replay and resume, but cannot be verified or forked", g.Policy)
	}
	kind, err := Lookup(g.Policy)
	if err != nil {
		return nil, err
	}
	policy := kind.New()
	if err := json.Unmarshal(g.Settings, policy); err != nil {
		return nil, fmt.Errorf("the settings of policy %s are malformed: %w", g.Policy, err)
	}
	return policy, nil
}

// A Range is the drivers from First up to, and not including, End.
type Range struct {
	First event.Driver `json:"first"`
	End   event.Driver `json:"end"`
}

// Len counts the drivers.
func (r Range) Len() int { return int(max(r.End-r.First, 0)) }

// Has reports whether a driver is in the range.
func (r Range) Has(d event.Driver) bool { return d >= r.First && d < r.End }

// Within returns the drivers who are in both ranges.
func (r Range) Within(o Range) Range { return Range{max(r.First, o.First), min(r.End, o.End)} }

// A group is a Group at work in one fleet.
type group struct {
	fleet   *Fleet
	members Range
	policy  Policy
	learner Learner         // the policy, if it learns
	router  Router          // the policy, if it picks its moves
	missing error           // why there is no policy
	method  *learner.Method // nil unless the policy learns
	pool    *learner.Table  // nil unless the table is pooled

	outlooks outlooks
	spots    spots
}

func (f *Fleet) newGroup(index int) (*group, error) {
	spec := f.Plan.Groups[index]
	g := &group{fleet: f, members: f.Plan.Members(index)}
	g.policy, g.missing = spec.Build()
	if g.router, _ = g.policy.(Router); !spec.Learns {
		return g, nil
	}
	l, ok := g.policy.(Learner)
	if !ok {
		return nil, fmt.Errorf("policy %s learns, and only a program that has its code can rebuild its tables", spec.Policy)
	}
	g.learner = l
	shape := l.Layout(f.Map)
	shape.StartingRate = f.Plan.StartingRate
	if l.Learning().Pooled {
		shape.Sharers = spec.Drivers
	}
	var err error
	if g.method, err = learner.NewMethod(l.Learning(), shape); err == nil && g.method.Pooled {
		g.pool = g.method.NewTable()
	}
	return g, err
}
