package bus

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"
)

// A Labour carries out one job. Its result must fit in one message.
type Labour func(ctx context.Context, job []byte) (result []byte, err error)

// Work carries out a queue's jobs, so many at a time, until the context ends.
// While the server has no JetStream it only waits.
func (b *Bus) Work(ctx context.Context, queue string, atOnce int, do Labour) {
	var running sync.WaitGroup
	defer running.Wait()
	slots := make(chan struct{}, atOnce)
	for ctx.Err() == nil {
		consumer, err := b.queue(ctx, queue)
		for err == nil {
			slots <- struct{}{}
			var ticket jetstream.Msg
			if ticket, err = b.draw(ctx, consumer); err != nil {
				<-slots
				break
			}
			running.Go(func() {
				b.redeem(ctx, ticket, consumer.CachedInfo().Config.AckWait/beats, do)
				<-slots
			})
		}
		if !errors.Is(err, nats.ErrTimeout) { // which only says that the queue stayed empty
			zerolog.Ctx(ctx).Debug().Err(err).Msg("cannot take jobs for now")
			sleep(ctx, b.Patience/beats)
		}
	}
}

// draw waits for a ticket, but not for ever: a server that restarts forgets the pull, and the queue too.
func (b *Bus) draw(ctx context.Context, consumer jetstream.Consumer) (jetstream.Msg, error) {
	ctx, cancel := context.WithTimeout(ctx, b.Patience)
	defer cancel()
	return consumer.Next(jetstream.FetchContext(ctx))
}

// beats is how many times a worker shows that it is alive, in the span after which it is taken for dead.
const beats = 5

// redeem does a ticket's job, and takes the ticket off the queue unless the worker is stopping.
func (b *Bus) redeem(ctx context.Context, ticket jetstream.Msg, beat time.Duration, do Labour) {
	words := strings.Split(ticket.Subject(), ".")
	wanted, abandon := context.WithCancel(ctx)
	ask := func(verb string, data []byte) *nats.Msg {
		return b.ask(wanted, studiesRoot+words[len(words)-2]+"."+verb+"."+words[len(words)-1], data)
	}
	var beating sync.WaitGroup
	beating.Go(func() {
		for sleep(wanted, beat) {
			_ = ticket.InProgress() // if it is lost, the job is done twice and counts once
		}
	})
	beating.Go(func() {
		for sleep(wanted, beat) && len(ask(aliveVerb, nil).Data) > 0 {
		}
		abandon()
	})
	if job := fetch(func(offset []byte) *nats.Msg { return ask(fetchVerb, offset) }); job != nil {
		if result, err := do(wanted, job); err == nil {
			ask(resultVerb, result)
		} else if wanted.Err() == nil {
			ask(failedVerb, []byte(err.Error()))
		}
	}
	abandon()
	beating.Wait()
	// Either way a failure leaves the ticket in the queue, to be drawn again.
	if ctx.Err() != nil {
		_ = ticket.Nak()
	} else {
		_ = ticket.Ack()
	}
}

// fetch joins a job's pieces. It returns nil if the job is not wanted.
func fetch(pieceAt func(offset []byte) *nats.Msg) (job []byte) {
	for {
		piece := pieceAt(strconv.AppendInt(nil, int64(len(job)), 10))
		if len(piece.Data) == 0 {
			return nil
		}
		if job = append(job, piece.Data...); !hasMore(piece) {
			return job
		}
	}
}

// ask returns a study's reply, or an empty one if the study seems to be gone.
// That may be wrong, and then the study posts the ticket again.
func (b *Bus) ask(ctx context.Context, subject string, data []byte) *nats.Msg {
	ctx, cancel := context.WithTimeout(ctx, b.Patience)
	defer cancel()
	for {
		m, err := b.conn.RequestWithContext(ctx, subject, data)
		if err == nil {
			return m
		}
		if b.conn.IsConnected() || !sleep(ctx, b.Pulse) {
			return &nats.Msg{}
		}
	}
}

// sleep reports whether the span passed before the context ended.
func sleep(ctx context.Context, span time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(span):
		return true
	}
}
