package replay

import (
	"context"
	"fmt"
	"math"
	"slices"

	"ridesim/event"
	"ridesim/learner"
)

// A Flag marks a usual cause of a poor decision. It is a hint, not a verdict.
type Flag struct {
	// Code is untried, lucky, stale or crowded.
	Code string `json:"code"`
	Text string `json:"text"`
	// Decision is the lucky ride.
	Decision DecisionID `json:"decision,omitzero"`
}

const (
	// Evidence is stale once it is this many days old.
	staleDays = 14
	// A zone is crowded if it has this many free drivers, and more than its requests over crowdMaps heat maps.
	crowdSize = 5
	crowdMaps = 6
)

// flag looks for the usual causes behind each option that she took.
func (p *past) flag(ctx context.Context, decisions []Decision) error {
	written := map[int32]int{} // the day of each cell's latest update
	note := func(day int, updates []*learner.Update) {
		for _, u := range updates {
			for _, w := range u.Writes {
				written[w.Cell] = day
			}
		}
	}
	for _, c := range p.chapters {
		if c.own != nil {
			note(c.day, c.own.updates)
		}
	}
	for k := range decisions {
		if err := ctx.Err(); err != nil {
			return err
		}
		if p.today.steps[k+1].Last.Result == event.Lost {
			continue // nothing came of it
		}
		flags := []Flag{p.crowded(k)}
		if m := &p.today.menus[k]; len(m.estimates) > 0 && m.estimates[m.chosen].Scale != 0 {
			note(p.today.day, p.today.updates[:m.learned])
			flags = append(flags, p.untried(k), p.lucky(k), p.stale(k, written))
		}
		decisions[k].Flags = slices.DeleteFunc(flags, func(f Flag) bool { return f.Code == "" })
	}
	return nil
}

func (p *past) untried(k int) Flag {
	if m := &p.today.menus[k]; m.visits[m.chosen] > 0 {
		return Flag{}
	}
	return Flag{Code: "untried", Text: "a cell behind this value had never been updated"}
}

// lucky looks for one ride that gave more than half of all the gains that her past added to a value.
func (p *past) lucky(k int) Flag {
	if p.method.Pooled {
		return Flag{}
	}
	blame := p.method.Blame(p.spell(k, p.today.menus[k].chosen))
	var stakes []stake
	var ride DecisionID
	var gains, largest float64
	for _, c := range slices.Backward(p.behind(k)) {
		stakes = c.own.sweep(blame, stakes)
		for i := range stakes {
			gain := max(stakes[i].local(c.own.reward(i)), 0)
			if gains += gain; gain > largest && c.own.steps[i+1].Last.Result == event.Rode {
				ride, largest = c.own.id(i), gain
			}
		}
	}
	if largest <= gains/2 || math.IsNaN(largest/gains) {
		return Flag{}
	}
	return Flag{"lucky", fmt.Sprintf("one ride, %s, gave %.0f%% of the gains behind this value", ride, 100*largest/gains), ride}
}

func (p *past) stale(k int, written map[int32]int) Flag {
	oldest, since := int32(0), p.today.day
	for _, term := range p.spell(k, p.today.menus[k].chosen).Terms {
		if day, ok := written[term.Cell]; ok && day < since {
			oldest, since = term.Cell, day
		}
	}
	if p.today.day-since < staleDays {
		return Flag{}
	}
	return Flag{Code: "stale", Text: fmt.Sprintf("“%s” was last updated on day %d", p.cellName(oldest), since)}
}

// crowded reads her heat maps of the zone that she chose to wait in or drive to.
func (p *past) crowded(k int) Flag {
	menu, heat := &p.today.menus[k], p.heatUntil(p.today.steps[k].Time)
	option, requests := menu.options[menu.chosen], int32(0)
	for _, h := range heat[max(len(heat)-crowdMaps, 0):] {
		requests += h.Requests[option.To]
	}
	free := heat[len(heat)-1].Free[option.To]
	if option.Verb == event.Take || free < crowdSize || free <= requests {
		return Flag{}
	}
	return Flag{Code: "crowded", Text: fmt.Sprintf("free drivers in %s: %d; requests there in the last %.0f minutes: %d",
		p.fold.log.Map.Places[option.To].Name, free, (crowdMaps * event.HeatInterval).Minutes(), requests)}
}
