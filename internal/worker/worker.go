// Package worker is a process that hosts shards for others' runs and does their
// jobs, and the finding of such processes. A worker needs no file: messages tell it everything.
package worker

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"ridesim/drivers"
	"ridesim/internal/bus"
	"ridesim/internal/protocol"
	"ridesim/market"
)

// A Load is what a worker has in hand.
type Load struct{ Shards, Jobs int }

// Serve hosts shards, and does so many jobs at a time, until the context ends or the server turns it away.
// It calls onLoad, one call at a time, whenever a shard or a job starts or ends.
func Serve(ctx context.Context, b *bus.Bus, jobs int, do bus.Labour, onLoad func(Load)) error {
	log := zerolog.Ctx(ctx)
	machine, _ := os.Hostname() // the name is only for people
	card := bus.Card{Name: fmt.Sprintf("%s/%d", machine, os.Getpid()), Protocol: protocol.Version, Model: market.Version, Policies: Policies()}
	// Workers share a queue only if any of them can do any of its jobs.
	card.Queue = fmt.Sprintf("v%d-%d-%08x", card.Protocol, card.Model, crc32.ChecksumIEEE(fmt.Append(nil, card.Policies)))

	var (
		counting sync.Mutex
		load     Load
	)
	count := func(what *int, change int) {
		counting.Lock()
		defer counting.Unlock()
		*what += change
		onLoad(load)
	}
	labour := func(ctx context.Context, job []byte) ([]byte, error) {
		count(&load.Jobs, 1)
		defer count(&load.Jobs, -1)
		return do(ctx, job)
	}

	var working sync.WaitGroup
	defer working.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	working.Go(func() { b.Work(ctx, card.Queue, jobs, labour) })
	ready := func() { log.Info().Str("worker", card.Name).Stringer("server", b).Msg("waiting for work") }
	return b.Host(ctx, card, ready, func(shard string, serve func(bus.Answer)) {
		log.Info().Str("shard", shard).Msg("hosting a shard")
		count(&load.Shards, 1)
		defer count(&load.Shards, -1)
		serve(new(protocol.Host).Answer)
	})
}

// Policies names those whose code this program has.
func Policies() (names []string) {
	for _, kind := range drivers.Kinds() {
		names = append(names, kind.Name)
	}
	return names
}

// A Need is the workers that some work calls for.
type Need struct {
	// Most are taken if they are there, and Least will do.
	Least, Most int
	// Policies are those whose code they must have.
	Policies []string
	// Wait is how long to go on calling the roll, if they may be yet to start.
	Wait time.Duration
}

// settle is how long the roll call goes on once the least will do.
const settle = 500 * time.Millisecond

// Find returns workers who meet a need, least busy first, or says why there are too few.
func Find(ctx context.Context, b *bus.Bus, need Need) ([]bus.Card, error) {
	for said, deadline := "", time.Now().Add(need.Wait); ; {
		cards, err := callRoll(ctx, b, need)
		if err == nil || ctx.Err() != nil || !time.Now().Before(deadline) {
			return cards, err
		}
		if err.Error() != said {
			said = err.Error()
			zerolog.Ctx(ctx).Warn().Err(err).Msg("still waiting for workers")
		}
	}
}

func callRoll(ctx context.Context, b *bus.Bus, need Need) ([]bus.Card, error) {
	var enoughSince time.Time
	cards, err := b.Roll(ctx, func(cards []bus.Card) bool {
		fit, _ := need.sift(cards)
		if len(fit) < need.Least || enoughSince.IsZero() {
			enoughSince = time.Now()
		}
		return len(fit) >= need.Most || time.Since(enoughSince) > settle
	})
	if err != nil {
		return nil, err
	}
	fit, refusals := need.sift(cards)
	switch {
	case len(fit) >= need.Least:
		for _, refusal := range refusals {
			zerolog.Ctx(ctx).Debug().Err(refusal).Msg("passed over a worker")
		}
		return fit[:min(len(fit), need.Most)], nil
	case len(refusals) > 0:
		return nil, refusals[0]
	case len(fit) == 0:
		return nil, fmt.Errorf("no workers answered at %s within %v; start one with 'ridesim worker --nats URL'", b, b.Patience)
	}
	return nil, fmt.Errorf("only %d of %d workers answered at %s within %v; start more with 'ridesim worker --nats URL', or lower --workers",
		len(fit), need.Least, b, b.Patience)
}

func (n Need) sift(cards []bus.Card) (fit []bus.Card, refusals []error) {
	for _, c := range cards {
		if err := n.refuse(c); err != nil {
			refusals = append(refusals, err)
		} else {
			fit = append(fit, c)
		}
	}
	return fit, refusals
}

func (n Need) refuse(c bus.Card) error {
	const cure = "start it from the same ridesim program as this one"
	if c.Protocol != protocol.Version {
		return fmt.Errorf("worker %s speaks protocol version %d, not %d; %s", c.Name, c.Protocol, protocol.Version, cure)
	}
	if c.Model != market.Version {
		return fmt.Errorf("worker %s has version %d of the simulation model, not %d; %s", c.Name, c.Model, market.Version, cure)
	}
	for _, policy := range n.Policies {
		if !slices.Contains(c.Policies, policy) {
			return fmt.Errorf("worker %s has no policy %s; %s", c.Name, policy, cure)
		}
	}
	return nil
}
