package runner

import (
	"context"
	"fmt"

	"ridesim/event"
	"ridesim/internal/agent"
	"ridesim/internal/engine"
	"ridesim/internal/scenario"
	"ridesim/replay"
)

// Verify simulates a log's days again from its header, and returns the digest
// if each day comes out as logged. It calls onDay after each.
func Verify(ctx context.Context, log *replay.Log, onDay func()) (link event.Digest, err error) {
	s, err := scenario.FromHeader(log.Header())
	if err != nil {
		return link, err
	}
	if err := s.Plan.CheckCode(); err != nil {
		return link, err
	}
	err = Direct(ctx, s, log.Header().Tables, agent.Roster{}, func(e *engine.Engine) (err error) {
		link, err = verifyDays(ctx, e, log, onDay)
		return err
	})
	return link, err
}

func verifyDays(ctx context.Context, e *engine.Engine, log *replay.Log, onDay func()) (link event.Digest, err error) {
	for number := 1; number <= log.Days(); number++ {
		// Reading the whole day checks its events against the link that the log keeps.
		if _, err := log.Day(number, log.Whole()); err != nil {
			return link, err
		}
		logged, err := log.Link(number)
		if err != nil {
			return link, err
		}
		day, err := e.Day(ctx, number)
		if err != nil {
			return link, err
		}
		if link = day.Link(link); link != logged {
			return link, fmt.Errorf("day %d does not come out as logged: the log's digest is %.12s there, and the simulation's %.12s", number, logged, link)
		}
		onDay()
	}
	return link, nil
}
