package drivers

import (
	"math"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/learner"
)

// A View is all that a driver knows at one turn. It is valid during Decide only.
type View struct {
	*event.Turn
	Map  *city.Map
	Date event.Date
	Home event.Zone
	// Until is when her shift ends.
	Until event.Time
	// Heat is the app's latest heat map: see also [View.Outlook].
	Heat *event.Heat
	// Options holds waiting; then the map's moves, unless the turn only brings offers; then the offers.
	Options []Option

	pace         city.Pace
	costPerMetre float64
	key          exact.Key
	group        *group
	agent        *learner.Agent
	menu         learner.Menu
	scores       []float64
}

// An Option is an action, with what she expects of it.
type Option struct {
	event.Action
	// To is where it leaves her, after so many Minutes and with so much Net money.
	To           event.Zone
	Minutes, Net float64
}

// Drive returns the usual minutes and running cost from one zone to another, at this hour and in this weather.
func (v *View) Drive(from, to event.Zone) (minutes, cost float64) {
	leg := v.Map.Leg(from, to)
	return v.pace.Time(leg).Minutes(), float64(float64(leg.Metres) * v.costPerMetre)
}

// MinutesLeft returns the time until her shift ends.
func (v *View) MinutesLeft() float64 { return (v.Until - v.Time).Minutes() }

// Option returns what she expects of any legal action, on the menu or not.
func (v *View) Option(a event.Action) Option {
	switch a.Verb {
	case event.Go:
		minutes, cost := v.Drive(v.Zone, a.Zone)
		return Option{a, a.Zone, minutes, -cost}
	case event.Take:
		offer := &v.Offers[a.Offer]
		pickupMinutes, pickupCost := v.Drive(v.Zone, offer.Origin)
		minutes, cost := v.Drive(offer.Origin, offer.Destination)
		return Option{a, offer.Destination, pickupMinutes + minutes, offer.Pay.Units() - pickupCost - cost}
	}
	return Option{Action: a, To: v.Zone}
}

func (v *View) listOptions() {
	v.Options = append(v.Options[:0], v.Option(event.Action{Verb: event.Wait}))
	if v.Stage != event.Offered {
		for _, z := range v.Map.Moves[v.Zone] {
			v.Options = append(v.Options, v.Option(event.Action{Verb: event.Go, Zone: z}))
		}
	}
	for i := range v.Offers {
		v.Options = append(v.Options, v.Option(event.Action{Verb: event.Take, Offer: uint8(i)}))
	}
}

// Best picks the option with the highest score, and settles a tie by a draw.
func (v *View) Best(score func(o *Option) float64) event.Decision {
	v.scores = v.scores[:0]
	for i := range v.Options {
		v.scores = append(v.scores, score(&v.Options[i]))
	}
	best, ties := learner.Argmax(v.scores, v.key)
	return v.decision(best, ties, 1/float64(ties))
}

// Never is the score of an option that a policy rules out.
var Never = math.Inf(-1)

// Draw returns this turn's nth random number, uniform in [0, 1).
func (v *View) Draw(n int) float64 { return v.key.With(-2 - n).Float() }

// Discount returns the weight that her learner gives to what follows so many minutes.
func (v *View) Discount(minutes float64) float64 { return v.agent.Discount(minutes) }

// Estimate says how her table values the next of the options.
func (v *View) Estimate(e learner.Estimate) { v.menu.Options = append(v.menu.Options, e) }

// Learned lets her learner pick among the options, once each has its estimate.
func (v *View) Learned() event.Decision {
	choice := v.agent.Choose(&v.menu, v.key)
	d := v.decision(choice.Option, v.menu.Ties, v.menu.Probability(choice.Option))
	if choice.Explored {
		d.Reason = event.Exploring
	}
	return d
}

// Menu returns her learner's estimates and values by option, or nil if Decide did not ask it.
func (v *View) Menu() *learner.Menu {
	if len(v.menu.Options) == 0 {
		return nil
	}
	return &v.menu
}

func (v *View) decision(option, ties int, probability float64) event.Decision {
	d := event.Decision{Action: v.Options[option].Action, Probability: max(float32(probability), math.SmallestNonzeroFloat32)}
	if ties > 1 {
		d.Reason = event.Tie
	}
	return d
}
