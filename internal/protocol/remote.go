package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/engine"
)

// Remote briefs whoever is at the other end of a link, and returns them as a
// shard. An outside agent is always spoken to in JSON. The caller closes the link.
func Remote(ctx context.Context, link Link, form Form, b Brief) (engine.Shard, error) {
	if form == JSON || b.Agent() != "" {
		return remoteJSON(ctx, link, b)
	}
	body, err := json.Marshal(kit{b.Plan, b.Drivers, b.Map.Marshal()})
	if err != nil {
		return nil, err
	}
	s := &binaryShard{link: link, drivers: b.Drivers}
	return s, s.tell(ctx, briefMessage, body)
}

// A kit is a brief as built-in policies need it.
type kit struct {
	Plan    drivers.Plan  `json:"plan"`
	Drivers drivers.Range `json:"drivers"`
	Map     []byte        `json:"map"`
}

// The first byte of a binary message or reply says what it is.
const (
	briefMessage  = 'b'
	tablesMessage = 'q'
	tickMessage   = 't'
	doneReply     = '+'
	failedReply   = '-'
)

type binaryShard struct {
	link    Link
	drivers drivers.Range
	buffer  []byte
}

func (s *binaryShard) Drivers() drivers.Range { return s.drivers }

func (s *binaryShard) Load(ctx context.Context, tables []byte) error {
	return s.tell(ctx, tablesMessage, tables)
}

func (s *binaryShard) Send(ctx context.Context, tick *event.Tick) error {
	s.buffer = tick.Append(append(s.buffer[:0], tickMessage))
	return s.locate(s.link.Send(ctx, s.buffer))
}

func (s *binaryShard) Receive(ctx context.Context, decisions []event.Decision) error {
	reply, err := s.reply(ctx)
	if err == nil {
		err = event.DecodeDecisions(reply, decisions)
	}
	return s.locate(err)
}

func (s *binaryShard) tell(ctx context.Context, kind byte, body []byte) error {
	err := s.link.Send(ctx, append([]byte{kind}, body...))
	if err == nil {
		_, err = s.reply(ctx)
	}
	return s.locate(err)
}

func (s *binaryShard) reply(ctx context.Context) ([]byte, error) {
	switch reply, err := s.link.Receive(ctx); {
	case err != nil:
		return nil, err
	case len(reply) > 0 && reply[0] == doneReply:
		return reply[1:], nil
	case len(reply) > 0 && reply[0] == failedReply:
		return nil, errors.New(string(reply[1:]))
	}
	return nil, event.ErrMalformed
}

func (s *binaryShard) locate(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", shardName(s.drivers), err)
}

func shardName(r drivers.Range) string {
	return fmt.Sprintf("the shard of drivers %d to %d", r.First.Number(), r.End)
}
