package replay

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"ridesim/event"
)

// partings is the order in which things happen within a tick.
var partings = []string{"date", "fleet", "request", "heat map", "turn", "decision", "booking", "table"}

// A pair is one day of two logs, with the earliest difference found so far.
type pair struct {
	logs  [2]*Log
	days  [2]*event.Day
	first *Parting
}

// firstParting compares a day on which two logs have different digests.
func firstParting(logs [2]*Log, number int) (_ *Parting, err error) {
	p := pair{logs: logs}
	for side, l := range logs {
		if p.days[side], err = l.Day(number, l.Whole()); err != nil {
			return nil, err
		}
	}
	a, b := p.days[0], p.days[1]
	if a.Date != b.Date {
		p.note(0, "date", DecisionID{}, func(side int) string { return "the day is " + p.days[side].Date.String() })
	}
	if len(a.Tapes) != len(b.Tapes) {
		p.note(0, "fleet", DecisionID{}, func(side int) string { return fmt.Sprintf("the fleet's size is %d", len(p.days[side].Tapes)) })
	}
	p.compareHeat()
	p.compareRequests()
	for id := range event.Driver(min(len(a.Tapes), len(b.Tapes))) {
		if err := p.compareShifts(id); err != nil {
			return nil, err
		}
	}
	return p.first, nil
}

// note keeps a difference if it is the earliest so far.
func (p *pair) note(at event.Time, what string, id DecisionID, spell func(side int) string) {
	if p.first == nil || cmp.Or(cmp.Compare(at, p.first.at), slices.Index(partings, what)-slices.Index(partings, p.first.What)) < 0 {
		p.first = &Parting{p.days[0].Number, at.Clock(), what, id, [2]string{spell(0), spell(1)}, at}
	}
}

func (p *pair) place(side int, z event.Zone) string { return p.logs[side].Map.Places[z].Name }

func (p *pair) compareHeat() {
	for i := range p.days[0].Heat {
		maps := [2]*event.Heat{&p.days[0].Heat[i], &p.days[1].Heat[i]}
		if reflect.DeepEqual(maps[0], maps[1]) {
			continue
		}
		p.note(event.Time(i)*event.HeatInterval, "heat map", DecisionID{}, func(side int) string {
			h, other := maps[side], maps[1-side]
			for z := range event.Zone(min(len(h.Free), len(other.Free))) {
				if text := zoneHeat(h, z); text != zoneHeat(other, z) {
					return p.place(side, z) + " has " + text
				}
			}
			return fmt.Sprintf("%d zones; drives take %d%% of the usual time; a typical ride pays %.2f for %d m",
				len(h.Free), h.Slowdown, h.TypicalPay.Units(), h.TypicalMetres)
		})
		return
	}
}

func zoneHeat(h *event.Heat, z event.Zone) string {
	text := fmt.Sprintf("requests %d, free drivers %d", h.Requests[z], h.Free[z])
	if len(h.Surge) > 0 {
		text += fmt.Sprintf(", price %d%%", h.Surge[z])
	}
	return text
}

// compareRequests dates a request's wish from when it was made, and its fate from when it was settled.
func (p *pair) compareRequests() {
	wish := func(r event.Request) event.Request {
		return event.Request{Time: r.Time, Origin: r.Origin, Destination: r.Destination, Metres: r.Metres, Fare: r.Fare}
	}
	absent := event.Request{Time: event.DayLength}
	for i := range max(len(p.days[0].Requests), len(p.days[1].Requests)) {
		r := [2]event.Request{absent, absent}
		for side, day := range p.days {
			if i < len(day.Requests) {
				r[side] = day.Requests[i]
			}
		}
		asks := func(side int) string {
			if r := r[side]; r != absent {
				return fmt.Sprintf("request %d, at %s, is from %s to %s, %d m, for %.2f",
					i+1, p.days[side].Date.At(r.Time).Format("15:04:05"), p.place(side, r.Origin), p.place(side, r.Destination), r.Metres, r.Fare.Units())
			}
			return "there are no more requests"
		}
		if wish(r[0]) != wish(r[1]) {
			p.note(min(r[0].Time, r[1].Time), "request", DecisionID{}, asks)
			return
		}
		if r[0] != r[1] {
			p.note(r[0].Time+min(r[0].Waited, r[1].Waited), "booking", DecisionID{}, func(side int) string {
				text := fmt.Sprintf("request %d ends as %s after %d s", i+1, r[side].Fate, r[side].Waited)
				if r := r[side]; r.Fate.Booked() {
					text += fmt.Sprintf(": driver %d, pickup %d s, trip %d s", r.Driver.Number(), r.Pickup, r.Trip)
				}
				return text
			})
		}
	}
}

func (p *pair) compareShifts(driver event.Driver) error {
	if bytes.Equal(p.days[0].Tapes[driver], p.days[1].Tapes[driver]) {
		return nil
	}
	var shifts [2]event.Shift
	if err := cmp.Or(p.logs[0].Decode(&shifts[0], p.days[0], driver), p.logs[1].Decode(&shifts[1], p.days[1], driver)); err != nil {
		return err
	}
	for k := range min(len(shifts[0].Steps), len(shifts[1].Steps)) {
		steps := [2]*event.Step{&shifts[0].Steps[k], &shifts[1].Steps[k]}
		at, id := min(steps[0].Time, steps[1].Time), DecisionID{driver.Number(), p.days[0].Number, k + 1}
		if steps[0].Stage == event.Ending || steps[1].Stage == event.Ending {
			id = DecisionID{}
		}
		turn := func(s *event.Step) event.Tape { return new(event.Pen).Append(nil, &s.Turn, &event.Decision{}) }
		switch {
		case !bytes.Equal(turn(steps[0]), turn(steps[1])):
			p.note(at, "turn", id, func(side int) string { return p.spellTurn(side, &steps[side].Turn) })
		case steps[0].Decision == steps[1].Decision:
			continue
		case steps[0].Stage == event.Ending:
			p.note(at, "table", id, func(side int) string {
				return fmt.Sprintf("driver %d ends her shift with Q-table %016x", driver.Number(), steps[side].Decision.Table)
			})
		default:
			p.note(at, "decision", id, func(side int) string {
				s := steps[side]
				return fmt.Sprintf("driver %d, in %s: %s (%s, with probability %v)", driver.Number(), p.place(side, s.Zone),
					Describe(p.logs[side].Map, &s.Turn, s.Decision.Action), s.Decision.Reason, s.Decision.Probability)
			})
		}
		break
	}
	return nil
}

func (p *pair) spellTurn(side int, t *event.Turn) string {
	facts := []string{fmt.Sprintf("driver %d is in %s at %s", t.Driver.Number(), p.place(side, t.Zone), t.Time.Clock())}
	add := func(format string, args ...any) { facts = append(facts, fmt.Sprintf(format, args...)) }
	if t.Stage == event.Starting {
		add("her shift runs until %s", t.ShiftEnd.Clock())
	} else {
		add("last outcome %s, net %.2f", t.Last.Result, t.Last.Net().Units())
	}
	if h := t.Homeward; t.Stage == event.Ending {
		add("her shift ends, with %d s and %.2f to get home", h.Seconds, (h.Cost + h.Fee).Units())
	}
	if t.Advised {
		add("advised to go to %s", p.place(side, t.Advice))
	}
	for _, o := range t.Offers {
		add("offered %s to %s for %.2f", p.place(side, o.Origin), p.place(side, o.Destination), o.Pay.Units())
	}
	return strings.Join(facts, "; ")
}
