package web

import (
	"context"
	"fmt"

	"ridesim/event"
	"ridesim/internal/fork"
	"ridesim/internal/term"
	"ridesim/replay"
)

// The lengths of the lists that the debugger's front page shows.
const (
	highlightsEach = 6
	maxFound       = 30
)

// forkShifts bounds the futures of one fork, counted in drivers' shifts.
const forkShifts = 500_000

func (s *site) maxFutures() int { return min(max(forkShifts/s.log.Plan.Drivers(), 1), 1000) }

// highlights ranks all of one driver's shifts, or the fleet's on a day.
func (s *site) highlights(ctx context.Context, q *query) (any, error) {
	scope := replay.Scope{Day: q.day()}
	if q.has("driver") {
		scope = replay.Scope{Driver: q.driver().Number()}
	}
	if err := q.check(); err != nil {
		return nil, err
	}
	if scope.Driver == 0 {
		// If the replay failed, the days before its fault can still be ranked anew.
		if ranked, err := s.history.highlights(ctx, scope.Day); err == nil {
			return ranked, nil
		}
	}
	return s.log.Highlights(ctx, scope, highlightsEach)
}

func (s *site) find(ctx context.Context, q *query) (any, error) {
	search := replay.Search{Zone: optional(q, "zone", s.log.Map.Find), Go: optional(q, "to", s.log.Map.Find), Time: optional(q, "time", event.ParseClock)}
	if q.has("driver") {
		search.Driver = q.driver().Number()
	}
	if err := q.check(); err != nil {
		return nil, err
	}
	return s.log.Find(ctx, search, maxFound)
}

func (s *site) shift(ctx context.Context, q *query) (any, error) {
	id, day := q.driver(), q.day()
	if err := q.check(); err != nil {
		return nil, err
	}
	return s.log.Shift(ctx, id.Number(), day)
}

func (s *site) blame(ctx context.Context, q *query) (any, error) {
	question := replay.Question{Decision: q.decision(), Option: q.textOrEmpty("option"), Against: q.textOrEmpty("against")}
	if err := q.check(); err != nil {
		return nil, err
	}
	return s.log.Blame(ctx, question)
}

func (s *site) fork(ctx context.Context, q *query) (any, error) {
	asked := fork.Query{Decision: q.decision(), Change: fork.Change{Verb: q.textOrEmpty("verb")}, Futures: q.within("futures", 0, s.maxFutures())}
	if asked.Verb == "go" {
		asked.Zone = event.Zone(q.within("zone", 0, s.log.Map.Zones()-1))
	}
	if asked.Verb == "take" && q.has("offer") {
		asked.Offer = q.number("offer")
	}
	if err := q.check(); err != nil {
		return nil, err
	}
	result, err := fork.Run(ctx, s.log, asked)
	return struct {
		*fork.Result
		Command string `json:"command"`
	}{result, s.forkCommand(asked)}, err
}

func (s *site) forkCommand(r fork.Query) string {
	change := ""
	switch {
	case r.Verb == "go":
		change = " --go " + term.Quote(s.log.Map.Handle(r.Zone))
	case r.Verb == "wait":
		change = " --decline"
	case r.Offer > 0:
		change = fmt.Sprint(" --accept=", r.Offer)
	case r.Verb == "take":
		change = " --accept"
	}
	return fmt.Sprintf("ridesim fork %s --decision %s%s --futures %d", term.Quote(s.path), r.Decision, change, r.Futures)
}
