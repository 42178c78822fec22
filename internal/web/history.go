package web

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"ridesim/internal/web/portrait"
	"ridesim/replay"
)

// refresh is how often the overview is brought up to date while days are coming in.
const refresh = 200 * time.Millisecond

// A history replays the log once, in the background, so that pages need not wait for all of it.
type history struct {
	// ranks says whether to rank each day's shifts on the way.
	ranks bool
	// firstDay ranks day 1 on a fold of its own, once, so that the first overview does not wait for it.
	firstDay func() (*replay.Highlights, error)
	latest   atomic.Pointer[progress]
	// traffic holds the slow answers that the city opens with: those of the first and the last day.
	traffic atomic.Pointer[map[int]*portrait.Traffic]
	// ready is closed once there is a latest, and done once it is final.
	ready, done chan struct{}
}

// progress is the overview of the days replayed so far.
type progress struct {
	*portrait.Portrait
	// Logged counts the days in the log.
	Logged int   `json:"logged"`
	State  state `json:"state"`

	// highlights are the fleet's, from day 2 on.
	highlights []*replay.Highlights
	// outdated is closed once there is a later progress.
	outdated chan struct{}
	err      error
}

func (p *progress) final() bool { return p.State == complete || p.State == incomplete }

type state string

const (
	running    state = "running"
	replaying  state = "replaying"
	complete   state = "complete"
	incomplete state = "incomplete"
)

func (h *history) follow(ctx context.Context, log *replay.Log, live bool) {
	h.ready, h.done = make(chan struct{}), make(chan struct{})
	h.firstDay = sync.OnceValues(func() (*replay.Highlights, error) {
		return log.Highlights(ctx, replay.Scope{Day: 1}, highlightsEach)
	})
	go func() {
		defer close(h.done)
		var aside sync.WaitGroup
		defer aside.Wait()
		if h.ranks {
			aside.Go(func() { _, _ = h.highlights(ctx, 1) })
		}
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
	var highlights []*replay.Highlights
	for {
		// Days are read after the end record, so that none can follow them unseen.
		finished, logged := log.Complete(), log.Days()
		due := time.Now().Add(refresh)
		for census.Days() < logged && time.Now().Before(due) {
			if census.Days() == logged-1 && (finished || !live) {
				if err := h.countTraffic(log); err != nil {
					return err
				}
			}
			if highlights, err = h.next(ctx, census, highlights); err != nil {
				return err
			}
		}
		p := &progress{Portrait: census.Portrait(), Logged: logged, State: incomplete, highlights: highlights}
		switch {
		case live && !finished:
			p.State = running
		case p.Days < logged:
			p.State = replaying
		case finished:
			p.State = complete
		}
		if h.publish(p); p.final() {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Until(due)):
		}
	}
}

func (h *history) countTraffic(log *replay.Log) (err error) {
	traffic := map[int]*portrait.Traffic{}
	for _, day := range []int{1, log.Days()} {
		if traffic[day], err = portrait.CountTraffic(log, day); err != nil {
			return err
		}
	}
	h.traffic.Store(&traffic)
	return nil
}

// next folds one more day, and adds its highlights to those given if the history ranks.
func (h *history) next(ctx context.Context, census *portrait.Census, days []*replay.Highlights) ([]*replay.Highlights, error) {
	if !h.ranks || census.Days() == 0 {
		return nil, census.Through(ctx, census.Days()+1)
	}
	day, err := census.HighlightsThrough(ctx, census.Days()+1, highlightsEach)
	return append(days, day), err
}

func (h *history) publish(p *progress) {
	p.outdated = make(chan struct{})
	if old := h.latest.Swap(p); old == nil {
		close(h.ready)
	} else {
		close(old.outdated)
	}
}

// highlights returns the fleet's on a day, once the replay has passed it.
func (h *history) highlights(ctx context.Context, day int) (*replay.Highlights, error) {
	p, err := h.await(ctx, day)
	if err != nil {
		return nil, err
	}
	if day == 1 {
		return h.firstDay()
	}
	return p.highlights[day-2], nil
}

// await returns the first progress that has so many days, or else why the replay ended before them.
func (h *history) await(ctx context.Context, days int) (*progress, error) {
	for news := h.ready; ; {
		select {
		case <-news:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		p := h.latest.Load()
		if p.err != nil || p.Days >= days {
			return p, p.err
		}
		if p.final() {
			return nil, fmt.Errorf("the log ends before day %d", days)
		}
		news = p.outdated
	}
}
