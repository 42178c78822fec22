package fork

import (
	"cmp"
	"context"
	"slices"

	"ridesim/event"
	"ridesim/replay"
)

// A Change is what she does instead. The zero change repeats what she did.
type Change struct {
	// Verb is wait, go or take, as in a [replay.Option]. Waiting and going decline any offers.
	Verb string
	// Zone is where she goes: any in the city. To go where she is, is to wait.
	Zone event.Zone
	// Offer is the number of the offer that she takes. 0 is the one she took, or else the best in her eyes.
	Offer int
}

// action returns the change as a legal answer to a logged step.
func (c Change) action(ctx context.Context, log *replay.Log, id replay.DecisionID, step *event.Step) (event.Action, error) {
	switch {
	case c.Verb == "" || c.Verb == "take" && c.Offer == 0 && step.Decision.Verb == event.Take:
		return step.Decision.Action, nil
	case c.Verb == "wait" || c.Verb == "go" && c.Zone == step.Zone:
		return event.Action{Verb: event.Wait}, nil
	case c.Verb == "go" && int(c.Zone) < log.Map.Zones():
		return event.Action{Verb: event.Go, Zone: c.Zone}, nil
	case c.Verb == "go":
		return event.Action{}, replay.Queryf("there is no zone at index %d: the city has 0 to %d", c.Zone, log.Map.Zones()-1)
	case c.Verb != "take":
		return event.Action{}, replay.Queryf("%.40q is not an action; choose from wait, go and take", c.Verb)
	case len(step.Offers) == 0:
		return event.Action{}, replay.Queryf("she had no offer to accept at decision %s; she could only wait, or go to another zone", id)
	case c.Offer == 0:
		return bestOffer(ctx, log, id)
	case c.Offer < 1 || c.Offer > len(step.Offers):
		return event.Action{}, replay.Queryf("there is no offer %d: decision %s has offers 1 to %d", c.Offer, id, len(step.Offers))
	}
	return event.Action{Verb: event.Take, Offer: uint8(c.Offer - 1)}, nil
}

// bestOffer takes the offer that her table valued most or, with no values, that promised most a minute.
func bestOffer(ctx context.Context, log *replay.Log, id replay.DecisionID) (event.Action, error) {
	shift, err := log.Shift(ctx, id.Driver, id.Day)
	if err != nil {
		return event.Action{}, err
	}
	worth := func(o replay.Option) float64 {
		if o.Value != nil {
			return *o.Value
		}
		return o.Net / max(o.Minutes, 1)
	}
	offers := slices.DeleteFunc(shift.Decisions[id.N-1].Options, func(o replay.Option) bool { return o.Offer == nil })
	return slices.MaxFunc(offers, func(a, b replay.Option) int { return cmp.Compare(worth(a), worth(b)) }).Does, nil
}
