// Package drivers turns what a driver sees into what she does. It knows the
// city's map and the messages it is given, and nothing else of the market.
//
// A [Policy] is one small type with a Decide method: see stay.go for the
// simplest and textbook.go for the simplest that learns. A [Fleet] runs policies
// for a range of drivers, live or from a log.
package drivers

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ridesim/city"
	"ridesim/event"
	"ridesim/learner"
)

// A Policy is a way of driving. One value serves many drivers, so it keeps no
// state: a decision must follow from the view alone, or runs will not repeat.
//
// Its exported fields are its settings. Tag each with its scenario key, for
// both toml and json, and with its range and meaning:
//
//	Margin float64 `toml:"margin" json:"margin" min:"0" max:"1" doc:"what it means"`
type Policy interface {
	// Decide answers any turn but the one that ends a shift.
	Decide(v *View) event.Decision
}

// A Learner is a policy that gives each driver a Q-table, and lets it pick her actions.
type Learner interface {
	Policy
	// Estimate appends to an empty list how her table values each of the view's
	// options, in order. It appends nothing to leave the turn to Decide instead.
	// An estimate must not depend on which other options are listed.
	Estimate(v *View, estimates []learner.Estimate) []learner.Estimate
	// Learning returns how the table learns.
	Learning() learner.Settings
	// Layout returns the table's Cells and Parts, and whether it is Priced.
	Layout(m *city.Map) learner.Shape
	// CellName says what a cell stands for, in a few words.
	CellName(m *city.Map, cell int) string
}

// A Router is a policy that says which moves are among its options, at a turn
// that asks where she wants to be. Others get the map's moves.
type Router interface {
	Policy
	// Moves sees a view that has no options yet.
	Moves(v *View) (usual, home bool)
}

// A Kind is a policy as users name it.
type Kind struct {
	Name string `json:"name"`
	// Does and Sees are a line each: how it decides, and what it decides from.
	Does string `json:"does"`
	Sees string `json:"sees"`
	// New returns a pointer to the policy with its default settings.
	New func() Policy `json:"-"`
}

var kinds = map[string]Kind{}

// Register makes a policy available by name. Call it before any run starts.
func Register(k Kind) {
	if _, taken := kinds[k.Name]; taken {
		panic("drivers: two policies are named " + k.Name)
	}
	kinds[k.Name] = k
}

// Kinds returns every registered policy, in order of name.
func Kinds() (all []Kind) {
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		all = append(all, kinds[name])
	}
	return all
}

// Lookup returns the policy of a name.
func Lookup(name string) (Kind, error) {
	k, ok := kinds[name]
	if !ok {
		return k, fmt.Errorf("there is no policy named %q; choose from %s", name, strings.Join(slices.Sorted(maps.Keys(kinds)), ", "))
	}
	return k, nil
}
