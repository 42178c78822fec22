package web

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"ridesim/internal/web/portrait"
	"ridesim/replay"
)

// refresh is how often the overview is brought up to date while days are coming in.
const refresh = 200 * time.Millisecond

// A history replays the log once, in the background, so that pages need not wait for all of it.
type history struct {
	latest   atomic.Pointer[progress]
	prepared atomic.Pointer[prepared]
	// ready is closed once there is a latest, and done once it is final.
	ready, done chan struct{}
}

// progress is the overview of the days replayed so far.
type progress struct {
	*portrait.Portrait
	// Logged counts the days in the log.
	Logged int   `json:"logged"`
	State  state `json:"state"`

	err error
}

// prepared holds the slow answers that the city and the debugger open with.
type prepared struct {
	// highlights are those of the last day, which would otherwise take a replay of their own.
	highlights *replay.Highlights
	// traffic is by day, for the first and the last.
	traffic map[int]*portrait.Traffic
}

type state string

const (
	running    state = "running"
	replaying  state = "replaying"
	complete   state = "complete"
	incomplete state = "incomplete"
)

func (h *history) follow(ctx context.Context, log *replay.Log, live bool) {
	h.ready, h.done = make(chan struct{}), make(chan struct{})
	go func() {
		defer close(h.done)
		if err := h.replay(ctx, log, live); err != nil {
			h.publish(&progress{err: err})
		}
	}()
}

func (h *history) replay(ctx context.Context, log *replay.Log, live bool) error {
	census, err := portrait.NewCensus(log)
	if err != nil {
		return err
	}
	for {
		// Days are read after the end record, so that none can follow them unseen.
		finished, logged := log.Complete(), log.Days()
		due := time.Now().Add(refresh)
		for census.Days() < logged && time.Now().Before(due) {
			if census.Days() == logged-1 && (finished || !live) {
				err = h.prepare(ctx, log, census)
			}
			if err := cmp.Or(err, census.Through(ctx, census.Days()+1)); err != nil {
				return err
			}
		}
		p := &progress{Portrait: census.Portrait(), Logged: logged, State: incomplete}
		switch {
		case live && !finished:
			p.State = running
		case p.Days < logged:
			p.State = replaying
		case finished:
			p.State = complete
		}
		if h.publish(p); p.State == complete || p.State == incomplete {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Until(due)):
		}
	}
}

// prepare takes a census that is at the last day's dawn.
func (h *history) prepare(ctx context.Context, log *replay.Log, census *portrait.Census) (err error) {
	p := &prepared{traffic: map[int]*portrait.Traffic{}}
	for _, day := range []int{1, log.Days()} {
		if p.traffic[day], err = portrait.CountTraffic(log, day); err != nil {
			return err
		}
	}
	if p.highlights, err = census.NextHighlights(ctx, highlightsEach); err == nil {
		h.prepared.Store(p)
	}
	return err
}

func (h *history) publish(p *progress) {
	if h.latest.Swap(p) == nil {
		close(h.ready)
	}
}
