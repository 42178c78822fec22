package engine

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"ridesim/city"
	"ridesim/drivers"
	"ridesim/event"
)

// A Link carries messages to one [Host] and its replies back, one at a time and each exactly once.
type Link interface {
	// Send is done with the message when it returns.
	Send(ctx context.Context, message []byte) error
	Receive(ctx context.Context) ([]byte, error)
}

// A message's first byte says what it is.
const (
	briefMessage  = 'b'
	tablesMessage = 'q'
	tickMessage   = 't'
	doneReply     = '+'
	failedReply   = '-'
)

// A brief is a host's first message.
type brief struct {
	Map     []byte        `json:"map"`
	Plan    drivers.Plan  `json:"plan"`
	Drivers drivers.Range `json:"drivers"`
}

// Remote briefs the host at the other end of a link, and returns it as a shard.
func Remote(ctx context.Context, link Link, m *city.Map, plan drivers.Plan, r drivers.Range) (Shard, error) {
	body, err := json.Marshal(brief{m.Marshal(), plan, r})
	if err != nil {
		return nil, err
	}
	s := &remote{link: link, drivers: r}
	return s, s.tell(ctx, briefMessage, body)
}

type remote struct {
	link    Link
	drivers drivers.Range
	buffer  []byte
}

func (r *remote) Drivers() drivers.Range { return r.drivers }

func (r *remote) Load(ctx context.Context, tables []byte) error {
	return r.tell(ctx, tablesMessage, tables)
}

func (r *remote) Send(ctx context.Context, tick *event.Tick) error {
	r.buffer = tick.Append(append(r.buffer[:0], tickMessage))
	return r.link.Send(ctx, r.buffer)
}

func (r *remote) Receive(ctx context.Context, decisions []event.Decision) error {
	reply, err := r.reply(ctx)
	if err != nil {
		return err
	}
	return event.DecodeDecisions(reply, decisions)
}

func (r *remote) tell(ctx context.Context, kind byte, body []byte) error {
	if err := r.link.Send(ctx, append([]byte{kind}, body...)); err != nil {
		return err
	}
	_, err := r.reply(ctx)
	return err
}

func (r *remote) reply(ctx context.Context) ([]byte, error) {
	switch reply, err := r.link.Receive(ctx); {
	case err != nil:
		return nil, err
	case len(reply) == 0:
		return nil, event.ErrMalformed
	case reply[0] != doneReply:
		return nil, errors.New(string(reply[1:]))
	default:
		return reply[1:], nil
	}
}

// A Host is the drivers' end of a link. It knows only what its messages say.
type Host struct {
	fleet     *drivers.Fleet
	tick      event.Tick
	decisions []event.Decision
	reply     []byte
}

// Answer returns the reply to a message. It is valid until the next call.
func (h *Host) Answer(message []byte) []byte {
	h.reply = append(h.reply[:0], doneReply)
	if err := h.handle(message); err != nil {
		return append([]byte{failedReply}, err.Error()...)
	}
	return h.reply
}

func (h *Host) handle(message []byte) error {
	switch {
	case len(message) > 0 && message[0] == briefMessage:
		return h.brief(message[1:])
	case len(message) == 0 || h.fleet == nil:
		return event.ErrMalformed
	case message[0] == tablesMessage:
		return h.fleet.LoadTables(message[1:])
	}
	if err := h.tick.Decode(message[1:], h.fleet.Map.Zones()); err != nil {
		return err
	}
	h.decisions = slices.Grow(h.decisions[:0], len(h.tick.Turns))[:len(h.tick.Turns)]
	err := h.fleet.Answer(&h.tick, h.decisions)
	h.reply = event.AppendDecisions(h.reply, h.decisions)
	return err
}

func (h *Host) brief(body []byte) error {
	var b brief
	if err := json.Unmarshal(body, &b); err != nil {
		return err
	}
	m, err := city.ParseMap(b.Map)
	if err == nil {
		h.fleet, err = drivers.NewFleet(m, b.Plan, b.Drivers)
	}
	return err
}
