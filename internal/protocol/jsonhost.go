package protocol

import (
	"encoding/json"
	"math"
	"slices"

	"ridesim/event"
)

func (h *Host) answerJSON(message []byte) []byte {
	var reply jsonReply[any]
	if err := contain(func() error { return h.handleJSON(message, &reply) }); err != nil {
		reply = jsonReply[any]{Error: err.Error()}
	}
	data, err := json.Marshal(reply)
	if err != nil {
		data, _ = json.Marshal(jsonReply[any]{Error: err.Error()}) // a string always marshals
	}
	return data
}

func (h *Host) handleJSON(message []byte, reply *jsonReply[any]) error {
	var m struct {
		jsonTick
		Kit    *kit
		Tables []byte
	}
	switch err := json.Unmarshal(message, &m); {
	case err != nil:
		return err
	case m.Type == briefType && m.Kit != nil:
		return h.equip(m.Kit)
	case h.fleet == nil:
		return errUnbriefed
	case m.Type == tablesType:
		return h.fleet.LoadTables(m.Tables)
	case m.Type != tickType:
		return event.ErrMalformed
	}
	// The binary decoder is the one place that checks a tick against the city.
	if err := h.tick.Decode(m.event().Append(nil), h.fleet.Map.Zones()); err != nil {
		return err
	}
	if err := h.decide(); err != nil {
		return err
	}
	for i, d := range h.decisions {
		reply.Decisions = append(reply.Decisions, describeDecision(d, m.Turns[i].Options))
	}
	return nil
}

func (j *jsonTick) event() *event.Tick {
	t := &event.Tick{Day: j.Day, Date: j.Date, Time: j.Time, HeatFrom: j.HeatFrom}
	for _, h := range j.Heat {
		t.Heat = append(t.Heat, event.Heat{
			Requests: h.Requests, Free: h.Free, Surge: h.SurgePct,
			Slowdown: h.SlowdownPct, TypicalPay: event.ToMoney(h.TypicalPay), TypicalMetres: metres(h.TypicalKm),
		})
	}
	for i := range j.Turns {
		t.Turns = append(t.Turns, j.Turns[i].event(j.Time))
	}
	return t
}

func (j *jsonTurn) event(now event.Time) event.Turn {
	t := event.Turn{Driver: event.Driver(j.Driver - 1), Time: now, Stage: event.Stage(slices.Index(stageNames, j.Stage)), Zone: j.Zone}
	t.Last = event.Outcome{
		Request: max(j.Last.Request-1, 0), Fare: event.ToMoney(j.Last.Fare), Fee: event.ToMoney(j.Last.Fee), Cost: event.ToMoney(j.Last.Cost),
		EmptyMetres: metres(j.Last.EmptyKm), PaidMetres: metres(j.Last.PaidKm),
	}
	t.Last.Result, _ = named(j.Last.Result, event.Cancelled)
	if t.Stage == event.Starting {
		t.ShiftEnd = now + seconds(j.MinutesLeft)
	}
	if j.Advice != nil {
		t.Advised, t.Advice = true, *j.Advice
	}
	if h := j.Homeward; h != nil {
		t.Homeward = event.Homeward{Seconds: seconds(h.Minutes), Metres: metres(h.Km), Cost: event.ToMoney(h.Cost), Fee: event.ToMoney(h.Fee)}
	}
	for _, o := range j.Options {
		if o.Offer != nil {
			t.Offers = append(t.Offers, event.Offer{Origin: o.Offer.From, Destination: o.To, Pay: event.ToMoney(o.Offer.Pay)})
		}
	}
	return t
}

func metres(km float64) int32 { return int32(math.Round(km * 1000)) }

func seconds(minutes float64) event.Time { return event.Time(math.Round(minutes * 60)) }

// describeDecision returns the shortest spelling of a decision.
func describeDecision(d event.Decision, options []jsonOption) any {
	index := 0
	for index < len(options) && action(options, index) != d.Action {
		index++
	}
	j := jsonDecision{Option: &index, Table: d.Table}
	if index == len(options) && d.Verb == event.Go {
		j.Option, j.Go = nil, &d.Zone
	} else if d == event.Certain(d.Action) {
		return index
	}
	if d.Probability != 1 {
		j.Probability = new(float64(d.Probability))
	}
	if d.Reason != event.Best {
		j.Reason = d.Reason.String()
	}
	return j
}
