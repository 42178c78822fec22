package replay

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/learner"
)

// A Share is what one group of past decisions adds to a value.
type Share struct {
	Label        string  `json:"label"`
	Contribution float64 `json:"contribution"`
	// Sources counts the decisions in the group, and Largest is the one that weighs most. A share that owes nothing to her past has none.
	Sources int        `json:"sources"`
	Largest DecisionID `json:"largest,omitzero"`
	// Day and ZoneIndex are set in the lists by day and by zone.
	Day       int         `json:"day,omitempty"`
	ZoneIndex *event.Zone `json:"zone_index,omitempty"`

	peak float64
}

// A Source is one past decision in a value:
//
//	Contribution = Weight × (Reward − TimeCharge) + Expectations
type Source struct {
	Occasion
	Weight float64 `json:"weight"`
	// TimeCharge is its minutes at the rate of that moment.
	TimeCharge float64 `json:"time_charge"`
	// Expectations is what its options promised the decision before it, less what she expected of the one she took.
	Expectations float64 `json:"expectations"`
	Contribution float64 `json:"contribution"`
}

// maxSources bounds the sources that are listed.
const maxSources = 20

var (
	kindLabels = [...]string{
		"fares", "platform fees", "running costs", "trips home",
		"less what she had expected of them", "what her next options promised",
	}
	pathLabels = [...]string{"direct", "bootstrapped", "through the price of her time"}
)

// books groups the stakes of a sweep.
type books struct {
	m           *city.Map
	kinds       [len(kindLabels)]Share
	paths       [len(pathLabels)]Share
	days, zones []Share
	sources     int
	largest     []Source
	stakes      []stake
}

func newBooks(m *city.Map, days int) *books {
	b := &books{m: m, days: make([]Share, days), zones: make([]Share, m.Zones()), largest: []Source{}}
	for i, label := range kindLabels {
		b.kinds[i].Label = label
	}
	for i, label := range pathLabels {
		b.paths[i].Label = label
	}
	for i := range b.days {
		b.days[i] = Share{Label: fmt.Sprint("day ", i+1), Day: i + 1}
	}
	for zone := range event.Zone(m.Zones()) {
		b.zones[zone] = Share{Label: m.Places[zone].Name, ZoneIndex: &zone}
	}
	return b
}

// enter takes the sweep back over a record, and books each decision's stake.
func (b *books) enter(r *record, sweep *learner.Blame) {
	b.stakes = r.sweep(sweep, b.stakes)
	for k := range b.stakes {
		s, id := &b.stakes[k], r.id(k)
		reward, minutes := r.reward(k)
		parts, weight := r.rewardParts(k), s.Reward()
		for i, amount := range [len(kindLabels)]float64{
			weight * parts.Fare, weight * parts.Fee, weight * parts.RunningCost, weight * parts.TripHome,
			-s.Target() * s.expected, s.promised,
		} {
			b.kinds[i].add(id, amount)
		}
		for i, amount := range [len(pathLabels)]float64{
			s.Direct * (reward - s.expected), s.Bootstrapped*(reward-s.expected) + s.promised, s.Centring * reward,
		} {
			b.paths[i].add(id, amount)
		}
		whole := s.local(reward, minutes)
		if whole == 0 {
			continue
		}
		b.sources++
		b.days[r.day-1].add(id, whole)
		b.zones[r.steps[k].Zone].add(id, whole)
		if len(b.largest) < maxSources || math.Abs(whole) > math.Abs(b.largest[maxSources-1].Contribution) {
			b.largest = append(b.largest, Source{r.occasion(b.m, k), s.Target(), s.rate * minutes, s.expectations(), whole})
			slices.SortStableFunc(b.largest, func(x, y Source) int { return bySize(x.Contribution, y.Contribution) })
			b.largest = b.largest[:min(len(b.largest), maxSources)]
		}
	}
}

func (s *Share) add(id DecisionID, amount float64) {
	if amount == 0 {
		return
	}
	s.Sources++
	s.Contribution += amount
	if math.Abs(amount) > s.peak {
		s.Largest, s.peak = id, math.Abs(amount)
	}
}

// close fills a blame's lists. Each ends with the shares that no past decision has.
func (b *books) close(blame *Blame, value learner.Sum, rate, startingCells, startingRate float64) {
	list := func(shares []Share, fixed ...Share) []Share {
		return append(slices.DeleteFunc(shares, func(s Share) bool { return s.Sources == 0 }), fixed...)
	}
	known := Share{Label: knownNow, Contribution: value.Constant}
	fixed := []Share{known, {Label: "starting values", Contribution: startingCells + startingRate}}
	blame.Parts, blame.ByPath = list(b.kinds[:], fixed...), list(b.paths[:], fixed...)

	fixed[1].Contribution = startingCells
	if charge := value.Weight(learner.RateCell) * rate; charge != 0 {
		fixed = append(fixed, Share{Label: "the time she expected it to take", Contribution: charge})
	}
	slices.SortStableFunc(b.zones, func(x, y Share) int { return bySize(x.Contribution, y.Contribution) })
	blame.ByDay, blame.ByZone = list(b.days, fixed...), list(b.zones, fixed...)
	blame.Sources, blame.Largest = b.sources, b.largest
}

// bySize puts larger amounts first, whatever their sign.
func bySize(a, b float64) int { return cmp.Compare(math.Abs(b), math.Abs(a)) }
