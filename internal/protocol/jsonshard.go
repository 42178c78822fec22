package protocol

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/engine"
	"ridesim/internal/term"
)

// turnsPerMessage cuts a long tick into several, so that each stays whole JSON
// within the default payload limit of NATS.
const turnsPerMessage = 200

type jsonShard struct {
	link     Link
	brief    Brief
	name     string
	narrator *narrator
	turns    []event.Turn // of the tick in hand, not yet answered
	sent     jsonTick
}

func remoteJSON(ctx context.Context, link Link, b Brief) (engine.Shard, error) {
	n, err := newNarrator(b)
	if err != nil {
		return nil, err
	}
	s := &jsonShard{link: link, brief: b, name: shardName(b.Drivers), narrator: n}
	if b.Agent() != "" {
		s.name = "agent " + b.Agent()
	}
	return s, s.tell(ctx, describeBrief(b))
}

func (s *jsonShard) Drivers() drivers.Range { return s.brief.Drivers }

func (s *jsonShard) Load(ctx context.Context, tables []byte) error {
	return s.tell(ctx, jsonTables{tablesType, tables})
}

func (s *jsonShard) Send(ctx context.Context, tick *event.Tick) error {
	s.turns = tick.Turns
	return s.sendSome(ctx, *tick)
}

func (s *jsonShard) Receive(ctx context.Context, decisions []event.Decision) error {
	for {
		n := len(s.sent.Turns)
		if err := s.receiveSome(ctx, decisions[:n]); err != nil {
			return err
		}
		if s.turns, decisions = s.turns[n:], decisions[n:]; len(s.turns) == 0 {
			return nil
		}
		rest := event.Tick{Day: s.sent.Day, Date: s.sent.Date, Time: s.sent.Time, HeatFrom: s.sent.HeatFrom + len(s.sent.Heat)}
		if err := s.sendSome(ctx, rest); err != nil {
			return err
		}
	}
}

// sendSome sends a tick with the first of the unanswered turns.
func (s *jsonShard) sendSome(ctx context.Context, tick event.Tick) (err error) {
	tick.Turns = s.turns[:min(len(s.turns), turnsPerMessage)]
	if s.sent, err = s.narrator.tick(&tick); err == nil {
		err = s.send(ctx, s.sent)
	}
	return s.locate(0, err)
}

func (s *jsonShard) receiveSome(ctx context.Context, decisions []event.Decision) error {
	replies, err := s.reply(ctx)
	if err == nil && len(replies) != len(decisions) {
		err = fmt.Errorf(`the reply has %d "decisions" for a tick of %d "turns"`, len(replies), len(decisions))
	}
	if err != nil {
		return s.locate(min(len(replies), len(decisions)-1), err)
	}
	for i, reply := range replies {
		if decisions[i], err = parseDecision(reply, s.sent.Turns[i].Options); err == nil {
			err = s.turns[i].Check(&decisions[i], s.brief.Map.Zones())
		}
		if err == nil && decisions[i].Table != 0 && s.brief.Agent() != "" {
			err = errors.New(`only a built-in learner has a "table"`)
		}
		if err != nil {
			return s.locate(i, fmt.Errorf("%s is illegal: %w", term.Excerpt(reply, 80), err))
		}
	}
	return nil
}

// locate names the shard, and the decision for one of the unanswered turns.
func (s *jsonShard) locate(turn int, err error) error {
	if err == nil {
		return nil
	}
	t := &s.turns[turn]
	return fmt.Errorf("%s, driver %d's decision at %s: %w", s.name, t.Driver.Number(), t.Time.Clock(), err)
}

func (s *jsonShard) tell(ctx context.Context, message any) error {
	err := s.send(ctx, message)
	if err == nil {
		_, err = s.reply(ctx)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return nil
}

func (s *jsonShard) send(ctx context.Context, message any) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return s.link.Send(ctx, data)
}

func (s *jsonShard) reply(ctx context.Context) ([]json.RawMessage, error) {
	data, err := s.link.Receive(ctx)
	if err != nil {
		return nil, err
	}
	var reply jsonReply[json.RawMessage]
	if json.Unmarshal(data, &reply) != nil {
		return nil, fmt.Errorf(`the reply %q is malformed: it must be a JSON object, such as {"decisions": [0, 2]}`, term.Excerpt(data, 80))
	}
	if reply.Error != "" {
		return nil, errors.New(reply.Error)
	}
	return reply.Decisions, nil
}

func parseDecision(data []byte, options []jsonOption) (d event.Decision, err error) {
	var j jsonDecision
	if data[0] == '{' {
		strict := json.NewDecoder(bytes.NewReader(data))
		strict.DisallowUnknownFields()
		err = strict.Decode(&j)
	} else {
		err = json.Unmarshal(data, &j.Option)
	}
	reason, known := named(cmp.Or(j.Reason, event.Best.String()), event.Exploring)
	switch {
	case err != nil || (j.Option == nil) == (j.Go == nil):
		return d, errors.New(`a decision is an option's index, or an object with "option" or "go" and perhaps "probability" and "reason"`)
	case !known:
		return d, errors.New("the reasons are best, tie and exploring")
	case j.Go != nil:
		d.Action = event.Action{Verb: event.Go, Zone: *j.Go}
	case *j.Option < 0 || *j.Option >= len(options):
		return d, fmt.Errorf("her options are 0 to %d", len(options)-1)
	default:
		d.Action = action(options, *j.Option)
	}
	d.Reason, d.Table, d.Probability = reason, j.Table, 1
	if p := j.Probability; p != nil {
		if d.Probability = float32(min(max(*p, -math.MaxFloat32), math.MaxFloat32)); *p > 0 {
			d.Probability = max(d.Probability, math.SmallestNonzeroFloat32)
		}
	}
	return d, nil
}

// action returns what one of a turn's options stands for.
func action(options []jsonOption, index int) (a event.Action) {
	if a.Verb, _ = named(options[index].Action, event.Rest); a.Verb == event.Go {
		a.Zone = options[index].To
	}
	for _, earlier := range options[:index] {
		if earlier.Offer != nil {
			a.Offer++
		}
	}
	return a
}
