package drivers

import (
	"fmt"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/learner"
)

func init() {
	Register(Kind{
		Name: "q-textbook",
		Does: "takes the best offer; with none, picks the next zone by plain Q-learning",
		Sees: "offers, place, clock",
		New: func() Policy {
			s := learner.Textbook(0.1, 0.9, 0.2)
			s.Decay, s.EpsilonMin, s.Temperature, s.TemperatureMin = 0.95, 0.01, 20, 1
			return &textbook{Settings: s, SlotHours: 3}
		},
	})
}

// textbook keeps one cell for each zone, time slot and next zone. A zone choice
// is credited with all that she earns until the next one.
type textbook struct {
	learner.Settings
	SlotHours int `toml:"slot_hours" json:"slot_hours" min:"1" max:"24" doc:"the length of a time slot"`

	actions int // cells per state: waiting, and the most moves that a zone has
}

func (t *textbook) Learning() learner.Settings { return t.Settings }

func (t *textbook) slots() int { return (24 + t.SlotHours - 1) / t.SlotHours }

func (t *textbook) Layout(m *city.Map) learner.Shape {
	for _, moves := range m.Moves {
		t.actions = max(t.actions, 1+len(moves))
	}
	return learner.Shape{Cells: m.Zones() * t.slots() * t.actions, Parts: 1}
}

func (t *textbook) Decide(v *View) event.Decision { return v.BestOffer() }

func (t *textbook) Estimate(v *View, estimates []learner.Estimate) []learner.Estimate {
	if len(v.Offers) > 0 {
		return estimates
	}
	state := int(v.Zone)*t.slots() + v.Time.ClockHour()/t.SlotHours
	for _, o := range v.Options {
		var e learner.Estimate // a forced move beyond the map's has no cell, and is worth zero
		if action := 1 + slices.Index(v.Map.Moves[v.Zone], o.To); action > 0 || o.Verb == event.Wait {
			e = learner.Cell(state*t.actions + action)
		}
		estimates = append(estimates, e)
	}
	return estimates
}

func (t *textbook) CellName(m *city.Map, cell int) string {
	state, action := cell/t.actions, cell%t.actions
	zone, hour := state/t.slots(), state%t.slots()*t.SlotHours
	does := "wait"
	if action > 0 && action <= len(m.Moves[zone]) {
		does = "go to " + m.Places[m.Moves[zone][action-1]].Name
	}
	return fmt.Sprintf("%s, %02d:00–%02d:00: %s", m.Places[zone].Name, hour, min(hour+t.SlotHours, 24), does)
}
