package drivers

import (
	"fmt"
	"math"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/internal/reuse"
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
	// Options holds waiting; then the moves, unless the turn only brings offers; then the offers. See [Router].
	Options []Option

	// minutesPerSecond turns the seconds of a leg into minutes in this traffic.
	minutesPerSecond, costPerMetre float64

	homeward []city.Leg // by zone
	key      exact.Key
	*driver
	menu   learner.Menu
	scores []float64
}

// An Option is an action, with what she expects of it.
type Option struct {
	event.Action
	// It starts From her zone, or a ride from its rider's, and leaves her in To.
	From, To event.Zone
	// It takes so many Minutes, PickupMinutes of them to reach a rider, and pays so much Net money.
	Minutes, PickupMinutes, Net float64
}

// Drive returns the usual minutes and running cost from one zone to another, at this hour and in this weather.
func (v *View) Drive(from, to event.Zone) (minutes, cost float64) {
	return v.drive(v.Map.Leg(from, to))
}

// DriveHome is Drive to her home.
func (v *View) DriveHome(from event.Zone) (minutes, cost float64) { return v.drive(v.homeward[from]) }

func (v *View) drive(leg city.Leg) (minutes, cost float64) {
	return float64(float64(leg.Seconds) * v.minutesPerSecond), float64(float64(leg.Metres) * v.costPerMetre)
}

// MinutesLeft returns the time until her shift ends.
func (v *View) MinutesLeft() float64 { return (v.Until - v.Time).Minutes() }

// A move is one of the map's moves with its leg, so that a zone's are read together.
type move struct {
	to  event.Zone
	leg city.Leg
}

func listMoves(m *city.Map) [][]move {
	moves := make([][]move, m.Zones())
	for from, zones := range m.Moves {
		for _, to := range zones {
			moves[from] = append(moves[from], move{to, m.Leg(event.Zone(from), to)})
		}
	}
	return moves
}

// listOptions lists waiting, some moves, the move home if asked for, and the offers.
func (v *View) listOptions(moves []move, home bool) {
	first := 1 + len(moves) // of the offers
	if home = home && v.Zone != v.Home && !slices.ContainsFunc(moves, func(m move) bool { return m.to == v.Home }); home {
		first++
	}
	options := reuse.Resize(&v.Options, first+len(v.Offers))
	options[0] = Option{To: v.Zone, From: v.Zone}
	for i, m := range moves {
		v.setMove(&options[1+i], m)
	}
	if home {
		v.setMove(&options[first-1], move{v.Home, v.homeward[v.Zone]})
	}
	for i := range v.Offers {
		v.setRide(&options[first+i], uint8(i))
	}
}

func (v *View) setRide(o *Option, offer uint8) {
	ride := &v.Offers[offer]
	pickupMinutes, pickupCost := v.Drive(v.Zone, ride.Origin)
	minutes, cost := v.Drive(ride.Origin, ride.Destination)
	o.Verb, o.Offer, o.Zone, o.From, o.PickupMinutes = event.Take, offer, 0, ride.Origin, pickupMinutes
	o.To, o.Minutes, o.Net = ride.Destination, pickupMinutes+minutes, ride.Pay.Units()-pickupCost-cost
}

func (v *View) setMove(o *Option, m move) {
	minutes, cost := v.drive(m.leg)
	o.Verb, o.Offer, o.Zone, o.From, o.PickupMinutes = event.Go, 0, m.to, v.Zone, 0
	o.To, o.Minutes, o.Net = m.to, minutes, -cost
}

// index returns the option that is a legal action, and first adds it if it is not listed.
func (v *View) index(a event.Action) int {
	for i := range v.Options {
		if v.Options[i].Action == a {
			return i
		}
	}
	v.Options = append(v.Options, Option{To: v.Zone, From: v.Zone})
	if o := &v.Options[len(v.Options)-1]; a.Verb == event.Go {
		v.setMove(o, move{a.Zone, v.Map.Leg(v.Zone, a.Zone)})
	} else if a.Verb == event.Take {
		v.setRide(o, a.Offer)
	}
	return len(v.Options) - 1
}

// Best picks the option with the highest score, and settles a tie by a draw.
func (v *View) Best(score func(o *Option) float64) (d event.Decision) {
	v.scores = v.scores[:0]
	for i := range v.Options {
		v.scores = append(v.scores, score(&v.Options[i]))
	}
	best, ties := learner.Argmax(v.scores, v.key)
	v.decide(&d, best, ties, 1/float64(ties))
	return d
}

// Never is the score of an option that a policy rules out.
var Never = math.Inf(-1)

// Draw returns this turn's nth random number, uniform in [0, 1).
func (v *View) Draw(n int) float64 { return v.key.With(-2 - n).Float() }

// Discount returns the weight that her learner gives to what follows so many minutes.
func (v *View) Discount(minutes float64) float64 { return v.agent.Discount(minutes) }

// estimate fills her learner's menu, if it has a say.
func (v *View) estimate() {
	if v.agent.Table != nil && v.Stage != event.Ending {
		v.menu.Options = v.group.learner.Estimate(v, v.menu.Options)
		if n := len(v.menu.Options); n != 0 && n != len(v.Options) {
			panic(fmt.Sprintf("%T gave %d estimates for %d options, and must give one for each or none", v.group.learner, n, len(v.Options)))
		}
	}
}

// learned lets her learner pick among the options.
func (v *View) learned(d *event.Decision) (option int) {
	choice := v.agent.Choose(&v.menu, v.key)
	v.decide(d, choice.Option, v.menu.Ties, v.menu.Probability(choice.Option))
	if choice.Explored {
		d.Reason = event.Exploring
	}
	return choice.Option
}

// Menu returns her learner's estimates and scores by option, or nil if it has no say in this turn.
func (v *View) Menu() *learner.Menu {
	if len(v.menu.Options) == 0 {
		return nil
	}
	return &v.menu
}

// Value returns what her table says of one of the options in [View.Menu].
func (v *View) Value(option int) float64 {
	return v.agent.Value(v.agent.Table, &v.menu.Options[option])
}

func (v *View) decide(d *event.Decision, option, ties int, probability float64) {
	d.Action, d.Reason, d.Table = v.Options[option].Action, event.Best, 0
	d.Probability = max(float32(probability), math.SmallestNonzeroFloat32)
	if ties > 1 {
		d.Reason = event.Tie
	}
}
