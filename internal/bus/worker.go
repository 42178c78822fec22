package bus

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// A Card is how a worker answers the roll call. Every version keeps its first three keys.
type Card struct {
	// ID is its word in subjects, new at each start. Name is for people.
	ID       string `json:"id"`
	Name     string `json:"name"`
	Protocol int    `json:"protocol"`
	Model    int    `json:"model"`
	// Policies are those whose code it has.
	Policies []string `json:"policies"`
	// Queue names the queue that it takes jobs from.
	Queue string `json:"queue"`
	// Shards counts those that it hosts now.
	Shards int `json:"shards"`
}

// Roll calls the roll until enough says so or patience runs out, and returns
// the workers who answered, least busy first. It asks enough after each pulse.
func (b *Bus) Roll(ctx context.Context, enough func([]Card) bool) (cards []Card, err error) {
	answers, inbox := make(chan *nats.Msg, 4096), decisionsRoot+newToken()
	sub, err := b.conn.ChanSubscribe(inbox, answers)
	if err != nil {
		return nil, b.explain(err)
	}
	defer func() { _ = sub.Unsubscribe() }()
	ticker := time.NewTicker(b.Pulse)
	defer ticker.Stop()
	heard := map[string]Card{}
	for pulse := range b.pulses(b.Patience) {
		if pulse%firstGap == 0 {
			b.post(rollSubject, inbox, nil, false)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-ticker.C:
		}
		for len(answers) > 0 {
			var c Card
			if json.Unmarshal((<-answers).Data, &c) == nil && token.MatchString(c.ID) {
				heard[c.ID] = c
			}
		}
		cards = slices.SortedFunc(maps.Values(heard), func(a, b Card) int { return cmp.Or(a.Shards-b.Shards, cmp.Compare(a.ID, b.ID)) })
		if enough(cards) {
			return cards, nil
		}
	}
	return cards, b.explain(nil)
}

// idleShardLife is how long a worker keeps the shard of a run that died without a word.
const idleShardLife = 10 * time.Minute

// A hosted is a shard on a worker.
type hosted struct {
	requests chan *nats.Msg
	idle     bool // since the last sweep
}

// Host answers the roll call with a card, and hosts a shard for each run that
// writes to it, until the context or the connection ends. It calls ready once runs
// can find it, and host for each shard, whose serve returns when the run is done with it.
func (b *Bus) Host(ctx context.Context, card Card, ready func(), host func(name string, serve func(Answer))) error {
	card.ID = "worker-" + newToken()
	inbox, shards := make(chan *nats.Msg, 64*backlog), map[string]*hosted{}
	for _, subject := range []string{offersRoot + card.ID + ".*.*", doneRoot + card.ID + ".*.*", rollSubject} {
		sub, err := b.conn.ChanSubscribe(subject, inbox)
		if err != nil {
			return b.explain(err)
		}
		defer func() { _ = sub.Unsubscribe() }()
	}
	if err := b.explain(b.conn.Flush()); err != nil {
		return err
	}
	ready()

	var running sync.WaitGroup
	drop := func(name string) {
		if s := shards[name]; s != nil {
			close(s.requests)
			delete(shards, name)
		}
	}
	defer func() {
		for name := range shards {
			drop(name)
		}
		running.Wait()
	}()
	// Sweeps come by way of a plain channel: a select pays for each ticker that it waits on.
	sweeps := make(chan struct{}, 1)
	sweeper := time.AfterFunc(idleShardLife, func() { sweeps <- struct{}{} })
	defer sweeper.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-b.closed:
			return b.explain(nats.ErrConnectionClosed)
		case <-sweeps:
			for name, s := range shards {
				if s.idle {
					drop(name)
				}
				s.idle = true
			}
			sweeper.Reset(idleShardLife)
		case m := <-inbox:
			if m.Subject == rollSubject {
				card.Shards = len(shards)
				reply, _ := json.Marshal(card) // strings and integers always marshal
				b.post(m.Reply, "", reply, false)
				continue
			}
			kind, name, _ := strings.Cut(m.Subject, card.ID+".")
			if kind == doneRoot {
				drop(name)
				continue
			}
			if shards[name] == nil && number(m.Reply) == 1 {
				s := &hosted{requests: make(chan *nats.Msg, backlog)}
				shards[name] = s
				running.Go(func() { host(name, func(answer Answer) { b.answerAll(s.requests, answer) }) })
			}
			if s := shards[name]; s != nil && len(s.requests) < backlog {
				s.idle = false
				s.requests <- m
			}
		}
	}
}
