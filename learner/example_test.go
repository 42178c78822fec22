package learner_test

import (
	"fmt"

	"ridesim/learner"
)

// An agent learns a track of three states, on which she moves left or right. A
// step costs 1, but reaching the last state pays 10 and ends the episode.
func Example() {
	method, err := learner.NewMethod(learner.Textbook(0.5, 0.9, 0.3), learner.Shape{Cells: 4, Parts: 1})
	if err != nil {
		panic(err)
	}
	agent := learner.Agent{Method: method, Table: method.NewTable()}
	var menu learner.Menu
	for episode := range 500 {
		key := learner.NewKey(1, "example").With(episode)
		agent.Begin(learner.Training)
		for state, step := 0, 0; state < 2; step++ {
			menu.Options = append(menu.Options[:0], learner.Cell(2*state), learner.Cell(2*state+1))
			choice := agent.Choose(&menu, key.With(step))
			agent.Act(&menu, choice.Option)
			state = max(0, state+2*choice.Option-1)
			agent.Observe([]float64{-1, -1, 10}[state], 1)
		}
		agent.End()
	}
	for state := range int32(2) {
		fmt.Printf("state %d: left %.2f, right %.2f\n", state, agent.Table.Value(2*state), agent.Table.Value(2*state+1))
	}
	// Output:
	// state 0: left 6.20, right 8.00
	// state 1: left 6.20, right 10.00
}
