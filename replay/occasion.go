package replay

import (
	"ridesim/city"
	"ridesim/event"
)

// An Occasion is one decision in brief: when and where it was made, what she did, and what came of it.
type Occasion struct {
	ID DecisionID `json:"id"`
	// Time is on the clock, and Seconds counts from dawn.
	Time      string     `json:"time"`
	Seconds   event.Time `json:"seconds"`
	Zone      string     `json:"zone"`
	ZoneIndex event.Zone `json:"zone_index"`
	Action    string     `json:"action"`
	// Why is best, tie or exploring.
	Why string `json:"why"`
	// Outcome is waited, lost, moved, rode or cancelled.
	Outcome string `json:"outcome"`
	// Reward is the net money until her next turn. The shift's last decision bears the trip home.
	Reward float64 `json:"reward"`
}

// Occasions lists the decisions of a shift on a day.
func Occasions(m *city.Map, day int, shift *event.Shift) []Occasion {
	r := record{day: day, steps: shift.Steps}
	occasions := make([]Occasion, r.decisions())
	for k := range occasions {
		occasions[k] = r.occasion(m, k)
	}
	return occasions
}

func (r *record) occasion(m *city.Map, decision int) Occasion {
	step := &r.steps[decision]
	reward, _ := r.reward(decision)
	return Occasion{
		ID: r.id(decision), Time: step.Time.Clock(), Seconds: step.Time, Zone: m.Places[step.Zone].Name, ZoneIndex: step.Zone,
		Action: Describe(m, &step.Turn, step.Decision.Action), Why: step.Decision.Reason.String(),
		Outcome: r.steps[decision+1].Last.Result.String(), Reward: reward,
	}
}

// Describe spells an action that answers a turn.
func Describe(m *city.Map, t *event.Turn, a event.Action) string {
	switch {
	case a.Verb == event.Go:
		return "go to " + m.Places[a.Zone].Name
	case a.Verb == event.Take:
		return "ride to " + m.Places[t.Offers[a.Offer].Destination].Name
	case a.Verb == event.Wait && len(t.Offers) > 0:
		return "decline"
	}
	return a.Verb.String()
}
