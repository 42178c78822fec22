package bus

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"
)

// Jobs are numbered from 0. Calls of the two functions never overlap.
type Jobs struct {
	Len int
	// Make returns a job, which is not empty. It is called when a worker first asks.
	Make func(i int) ([]byte, error)
	// Done takes each job's result once, however often the job was delivered.
	Done func(i int, result []byte) error
}

const (
	// maxTickets bounds one study's jobs in the queue or under way.
	maxTickets = 4096
	// maxStarts bounds the deliveries of one job, since it may be what kills its workers.
	maxStarts = 8
)

// A study is jobs being handed out.
type study struct {
	Jobs
	bus     *Bus
	tickets string // the subject of each, less its number
	posted  int
	open    map[int]*openJob
}

type openJob struct {
	data   []byte
	starts int
}

// Dispatch hands jobs to the workers of a queue, and returns when all are done or one has failed.
func (b *Bus) Dispatch(ctx context.Context, queue string, jobs Jobs) error {
	if !token.MatchString(queue) {
		return fmt.Errorf("%q cannot be part of a NATS subject", queue)
	}
	id, requests := newToken(), make(chan *nats.Msg, 2*maxTickets)
	sub, err := b.conn.ChanSubscribe(studiesRoot+id+".*.*", requests)
	if err != nil {
		return b.explain(err)
	}
	defer func() { _ = sub.Unsubscribe() }()
	if _, err := b.queue(ctx, queue); err != nil {
		return err
	}
	s := &study{Jobs: jobs, bus: b, tickets: jobsRoot + queue + "." + id + ".", open: map[int]*openJob{}}
	rounds, quiet := time.NewTicker(b.Patience), 0
	defer rounds.Stop()
	for s.refill(); len(s.open) > 0 && err == nil; s.refill() {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case m := <-requests:
			quiet, err = 0, s.answer(m)
		case <-rounds.C:
			if quiet++; quiet > 2 {
				err = b.checkQueue(ctx, queue)
			}
			for _, i := range slices.Sorted(maps.Keys(s.open)) {
				s.post(i)
			}
		}
	}
	if err != nil {
		b.withdraw(s.tickets + "*")
	}
	return err
}

// checkQueue says why a queue is quiet, unless its workers are only busy with other studies.
func (b *Bus) checkQueue(ctx context.Context, queue string) error {
	manned := func(cards []Card) bool {
		return slices.ContainsFunc(cards, func(c Card) bool { return c.Queue == queue })
	}
	cards, err := b.Roll(ctx, manned)
	if err != nil {
		return err
	}
	if !manned(cards) {
		return fmt.Errorf("no workers are left at %s; start one with 'ridesim worker --nats URL'", b)
	}
	zerolog.Ctx(ctx).Debug().Msg("the workers are busy with other jobs")
	_, err = b.queue(ctx, queue)
	return err
}

func (s *study) refill() {
	for ; s.posted < s.Len && len(s.open) < maxTickets; s.posted++ {
		s.open[s.posted] = &openJob{}
		s.post(s.posted)
	}
}

func (s *study) post(i int) { s.bus.post(s.tickets+strconv.Itoa(i), "", nil, false) }

func (s *study) answer(m *nats.Msg) (err error) {
	i, words := number(m.Subject), strings.Split(m.Subject, ".")
	var piece, rest []byte
	switch job, verb := s.open[i], words[len(words)-2]; {
	case job == nil:
	case verb == aliveVerb:
		piece = []byte(aliveVerb)
	case verb == failedVerb:
		err = errors.New(string(m.Data))
	case verb == resultVerb:
		delete(s.open, i)
		err = s.Done(i, m.Data)
	case verb == fetchVerb:
		offset := max(number(string(m.Data)), 0)
		if job.data == nil {
			job.data, err = s.Make(i)
		}
		if offset == 0 {
			job.starts++
		}
		if job.starts > maxStarts {
			err = fmt.Errorf("workers started job %d of %d %d times and never finished it; they may be short of memory", i+1, s.Len, maxStarts)
		}
		if err == nil {
			piece, rest = s.bus.cut(job.data[min(offset, len(job.data)):])
		}
	}
	s.bus.post(m.Reply, "", piece, len(rest) > 0)
	return err
}
