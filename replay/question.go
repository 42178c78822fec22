package replay

import (
	"slices"
	"strconv"
	"strings"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/learner"
)

// A Question asks why she valued an option as she did, or why she preferred it to another.
type Question struct {
	Decision DecisionID
	// Option and Against each name one of the decision's options: by its number,
	// as "wait" or "offer 2", or by the zone that it leads to, the first such. An empty Option is
	// the one she took. Against may be empty, or "best" for the best other.
	Option, Against string
}

// valued returns the index of the decision whose values answer for one of today's.
func (p *past) valued(id DecisionID) (int, error) {
	r := p.today
	switch err := id.within(r.decisions()); {
	case err != nil:
		return 0, err
	case p.method == nil:
		return 0, Queryf("driver %d follows a policy that has no Q-table, so there is no value to blame; 'shift' and 'fork' still work", id.Driver)
	case len(r.menus[id.N-1].values) > 0:
		return id.N - 1, nil
	case len(r.acts) == 0:
		return 0, Queryf("a fixed rule made every decision of driver %d on day %d, so there is no value to blame; try another day", id.Driver, id.Day)
	}
	return r.acts[max(r.actOf(id.N-1), 0)], nil
}

// pose fills in what is asked, and returns it as a sum over her table.
func (p *past) pose(b *Blame, k int, q Question) (value learner.Sum, err error) {
	menu := &p.today.menus[k]
	option := menu.chosen
	if q.Option != "" {
		if option, err = p.named(k, q.Option); err != nil {
			return value, err
		}
	}
	b.Option, b.Value, value = p.option(k, option), menu.values[option], p.spell(k, option)
	if q.Against == "" {
		return value, nil
	}
	against := menu.runnerUp(option)
	if !strings.EqualFold(q.Against, "best") {
		if against, err = p.named(k, q.Against); err != nil {
			return value, err
		}
	}
	if against < 0 || against == option {
		return value, Queryf("a preference needs two options, and only “%s” is named; 'ridesim shift LOG --decision %s' lists them", b.Option.Action, b.Decision.ID)
	}
	other := p.option(k, against)
	b.Against, b.Value = &other, b.Value-menu.values[against]
	p.method.Spell(&value, &menu.estimates[against], -1)
	return value, nil
}

// named returns the index of the option that a [Question] names.
func (p *past) named(k int, name string) (int, error) {
	var index int
	options := p.today.menus[k].options
	words := strings.ToLower(strings.TrimSpace(name))
	digits, isOffer := strings.CutPrefix(words, "offer")
	switch n, err := strconv.Atoi(strings.TrimSpace(digits)); {
	case err == nil && isOffer:
		index = slices.IndexFunc(options, func(o drivers.Option) bool { return o.Verb == event.Take && int(o.Offer) == n-1 })
	case err == nil:
		index = n - 1
	case words == "wait" || words == "decline":
		index = slices.IndexFunc(options, func(o drivers.Option) bool { return o.Verb == event.Wait })
	default:
		zone, err := p.fold.log.Map.Find(name)
		if err != nil {
			return 0, QueryError{err}
		}
		index = slices.IndexFunc(options, func(o drivers.Option) bool { return o.To == zone })
	}
	if index < 0 || index >= len(options) {
		id := p.today.id(k)
		return 0, Queryf("decision %s has options 1 to %d, and %.60q is none of them; 'ridesim shift LOG --decision %s' lists them", id, len(options), name, id)
	}
	return index, nil
}
