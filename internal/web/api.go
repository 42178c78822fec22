package web

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"ridesim/drivers"
	"ridesim/internal/term"
	"ridesim/internal/web/portrait"
	"ridesim/internal/web/sketch"
	"ridesim/replay"
)

// runFacts is what stays the same all through a run.
type runFacts struct {
	// File is the log's name, and Argument its path as a shell takes it.
	File       string         `json:"file"`
	Argument   string         `json:"argument"`
	City       string         `json:"city"`
	Currency   string         `json:"currency"`
	Drivers    int            `json:"drivers"`
	Plan       drivers.Plan   `json:"plan"`
	Scenario   string         `json:"scenario"`
	MaxFutures int            `json:"max_futures"`
	Sketch     *sketch.Sketch `json:"sketch"`
}

func (s *site) run(_ context.Context, q *query) (any, error) {
	return runFacts{
		File: filepath.Base(s.path), Argument: term.Quote(s.path), City: s.log.Map.Name, Currency: s.log.Map.Currency,
		Drivers: s.log.Plan.Drivers(), Plan: s.log.Plan, Scenario: string(s.log.Header().Scenario),
		MaxFutures: s.maxFutures(), Sketch: s.sketch(),
	}, q.check()
}

func (s *site) overview(ctx context.Context, q *query) (any, error) {
	if err := q.check(); err != nil {
		return nil, err
	}
	return s.history.await(ctx, 0)
}

// driver returns one driver's trends up to a day.
func (s *site) driver(ctx context.Context, q *query) (any, error) {
	id, day := q.driver(), q.day()
	if err := q.check(); err != nil {
		return nil, err
	}
	fold, err := s.log.Fold(replay.One(id))
	if err != nil {
		return nil, err
	}
	err = fold.Through(ctx, day)
	return portrait.Trends(fold.Curve), err
}

func (s *site) traffic(_ context.Context, q *query) (any, error) {
	day := q.day()
	if err := q.check(); err != nil {
		return nil, err
	}
	if ready := s.history.traffic.Load(); ready != nil && (*ready)[day] != nil {
		return (*ready)[day], nil
	}
	return portrait.CountTraffic(s.log, day)
}

// worth reads one driver's table, or those of the fleet's panel.
func (s *site) worth(ctx context.Context, q *query) (any, error) {
	day, panel := q.day(), portrait.Panel(s.log)
	if panel.Len() == 0 {
		q.note(errors.New("no driver in this log has a Q-table"))
	}
	if q.has("driver") {
		id := q.driver()
		if g := s.log.Plan.Groups[s.log.Plan.GroupOf(id)]; !g.Learns {
			q.note(fmt.Errorf("driver %d follows %s, which has no Q-table", id.Number(), g.Policy))
		}
		panel = replay.One(id).Drivers
	}
	if err := q.check(); err != nil {
		return nil, err
	}
	return portrait.ReadWorth(ctx, s.log, panel, day)
}
