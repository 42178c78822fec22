package lesson

import (
	"cmp"
	"math"
	"slices"

	"ridesim/internal/exact"
	"ridesim/learner"
)

// A world is a few states, of which the first starts each episode.
type world struct {
	states []state
	step   func(state, action int) outcome
}

type state struct {
	name    string
	actions []string
}

// An outcome is all that the learner is told of an action.
type outcome struct {
	reward, minutes float64
	next            int
}

// end is the next state of an action that ends the episode.
const end = -1

// maxSteps is where an episode that has not ended is cut short.
const maxSteps = maxRewards

// Values holds a number for each "state,action".
type Values map[string]float64

// An Episode is one run through a world, with the table after it.
type Episode struct {
	Number    int    `json:"episode"`
	Steps     []Step `json:"steps"`
	Truncated bool   `json:"truncated"`
	Q         Values `json:"q"`
}

// A Step is one action and its update: After = Before + α × (Reward + Discount × Next − Before).
type Step struct {
	// Cell is "state,action".
	Cell     string  `json:"cell"`
	Explored bool    `json:"explored"`
	Reward   float64 `json:"reward"`
	Discount float64 `json:"discount"`
	Next     float64 `json:"next"`
	Before   float64 `json:"before"`
	Error    float64 `json:"td_error"`
	After    float64 `json:"after"`

	update *learner.Update
}

// A pupil is the real learner in a world.
type pupil struct {
	world
	agent learner.Agent
	key   exact.Key
	// cells names each cell of the table, and menus holds each state's.
	cells []string
	menus []learner.Menu
	// script, if set, is the action that she takes in every state.
	script   *int
	episodes int
}

func newPupil(w world, s learner.Settings, key exact.Key) *pupil {
	p := &pupil{world: w, key: key, menus: make([]learner.Menu, len(w.states))}
	for i, state := range w.states {
		for _, action := range state.actions {
			p.menus[i].Options = append(p.menus[i].Options, learner.Cell(len(p.cells)))
			p.cells = append(p.cells, state.name+","+action)
		}
	}
	method, err := learner.NewMethod(s, learner.Shape{Cells: len(p.cells), Parts: 1})
	if err != nil {
		panic(err) // only for a rule or shape that does not exist
	}
	p.agent = learner.Agent{Method: method, Table: method.NewTable()}
	return p
}

// live runs one episode, and shows onStep whether each step explored, and its reward.
func (p *pupil) live(onStep func(explored bool, reward float64)) (truncated bool) {
	p.episodes++
	p.agent.Begin(learner.Training)
	for state, step := 0, 0; state != end; step++ {
		menu := &p.menus[state]
		choice := p.agent.Choose(menu, p.key.With(p.episodes).With(step))
		if p.script != nil {
			choice = learner.Choice{Option: *p.script}
		}
		if step == maxSteps {
			p.agent.Truncate(menu, choice.Option)
			return true
		}
		p.agent.Act(menu, choice.Option)
		o := p.step(state, choice.Option)
		p.agent.Observe(o.reward, o.minutes)
		onStep(choice.Explored && len(menu.Options) > 1, o.reward)
		state = o.next
	}
	p.agent.End()
	return false
}

// record runs so many episodes, and keeps their arithmetic.
func (p *pupil) record(count int) []Episode {
	episodes := make([]Episode, count)
	for i := range episodes {
		e, explored := &episodes[i], []bool{}
		p.agent.Watch = func(u *learner.Update) {
			cell := u.Writes[0].Cell
			e.Steps = append(e.Steps, Step{p.cells[cell], explored[len(e.Steps)], u.Reward, u.Discount, u.Next, u.Before, u.Error, p.agent.Table.Value(cell), u})
		}
		e.Truncated = p.live(func(x bool, _ float64) { explored = append(explored, x) })
		e.Number, e.Q = p.episodes, p.values(p.agent.Table.Value)
	}
	p.agent.Watch = nil
	return episodes
}

func (p *pupil) values(of func(cell int32) float64) Values {
	values := Values{}
	for cell, name := range p.cells {
		values[name] = of(int32(cell))
	}
	return values
}

// A Blame is a value as a sum over past rewards, largest first.
type Blame struct {
	Cell  string  `json:"cell"`
	Value float64 `json:"value"`
	Parts []Part  `json:"parts"`
}

// A Part is what one step's reward adds to a value: Weight × Reward.
type Part struct {
	Episode      int     `json:"episode"`
	Cell         string  `json:"cell"`
	Reward       float64 `json:"reward"`
	Weight       float64 `json:"weight"`
	Contribution float64 `json:"contribution"`
}

// blame traces a cell back through all of her episodes. Her table began at zero, so nothing rests on that.
func (p *pupil) blame(cell int, episodes []Episode) Blame {
	b := Blame{Cell: p.cells[cell], Value: p.agent.Table.Value(int32(cell)), Parts: []Part{}}
	sweep := p.agent.Blame(learner.Sum{Terms: []learner.Term{{Cell: int32(cell), Weight: 1}}})
	for _, e := range slices.Backward(episodes) {
		for _, s := range slices.Backward(e.Steps) {
			if credit := sweep.Undo(s.update); credit.Of(s.update) != 0 {
				b.Parts = append(b.Parts, Part{e.Number, s.Cell, s.Reward, credit.Reward(), credit.Of(s.update)})
			}
		}
	}
	slices.SortStableFunc(b.Parts, func(x, y Part) int { return cmp.Compare(math.Abs(y.Contribution), math.Abs(x.Contribution)) })
	return b
}
