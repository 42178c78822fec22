package bus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// ErrSilent is wrapped by the error of a link whose other end stopped answering.
var ErrSilent = errors.New("no reply")

// A Run opens the links of one run, on subjects that no other run uses.
type Run struct {
	bus    *Bus
	id     string
	shards int
}

// NewRun returns a run with no links.
func (b *Bus) NewRun() *Run { return &Run{bus: b, id: newToken()} }

// Local returns a link to a new shard in this process, which replies with answer.
func (r *Run) Local(answer Answer) (*Link, error) {
	l, err := r.open("local", "this process")
	if err != nil {
		return nil, err
	}
	side, requests := cmp.Or(r.bus.shardSide, r.bus), make(chan *nats.Msg, backlog)
	sub, err := side.conn.ChanSubscribe(offersRoot+l.address, requests)
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	l.running.Go(func() { side.answerAll(requests, answer) })
	l.running.Go(func() {
		<-l.stop
		_ = sub.Unsubscribe()
		requests <- nil
	})
	if side != r.bus {
		_ = side.conn.Flush() // or the first message could overtake the subscription, and have to be repeated
	}
	return l, nil
}

// Worker returns a link to a new shard on a worker.
func (r *Run) Worker(w Card) (*Link, error) { return r.open(w.ID, "worker "+w.Name) }

// Agent returns a link to an outside agent, who subscribes under her name.
func (r *Run) Agent(name string) (*Link, error) {
	host := "agent-" + name
	l, err := r.open(host, "a subscriber to "+offersRoot+host+".>")
	if err == nil {
		l.grace = r.bus.Grace
	}
	return l, err
}

// backlog bounds the messages that wait for one reader. Beyond one, all are repeats.
const backlog = 64

func (r *Run) open(host, peer string) (l *Link, err error) {
	if !token.MatchString(host) {
		return nil, fmt.Errorf("%q cannot be part of a NATS subject", host)
	}
	r.shards++
	shard := r.id + "." + strconv.Itoa(r.shards)
	l = &Link{
		bus: r.bus, peer: peer, address: host + "." + shard, decisions: decisionsRoot + shard + ".",
		inbox: make(chan *nats.Msg, backlog), stop: make(chan struct{}),
	}
	l.offers = offersRoot + l.address
	if l.replies, err = r.bus.conn.ChanSubscribe(l.decisions+"*", l.inbox); err != nil {
		return nil, r.bus.explain(err)
	}
	l.running.Go(l.pulse)
	return l, nil
}

// A Link is the market's end of one shard's subjects. It carries one message at
// a time, of any size, and the shard answers each exactly once.
type Link struct {
	bus                        *Bus
	peer                       string
	address, offers, decisions string
	replies                    *nats.Subscription
	// inbox gets replies, and nil for each pulse, so that waiting needs no timer and no select.
	inbox   chan *nats.Msg
	stop    chan struct{}
	running sync.WaitGroup
	grace   time.Duration // more patience, until the first reply

	message     []byte
	piece, rest []byte // of message: the one in flight, and what follows it
	sent        int    // pieces so far
	replyTo     string // of the piece in flight
}

// Send publishes a message, or its first piece.
func (l *Link) Send(_ context.Context, message []byte) error {
	l.message = append(l.message[:0], message...)
	l.rest = l.message
	l.advance()
	return nil
}

// advance publishes the next piece. Once the message is all sent, an empty one asks for more of the reply.
func (l *Link) advance() {
	l.piece, l.rest = l.bus.cut(l.rest)
	l.sent++
	l.replyTo = l.decisions + strconv.Itoa(l.sent)
	l.publish()
}

func (l *Link) publish() { l.bus.post(l.offers, l.replyTo, l.piece, len(l.rest) > 0) }

// Receive waits for the whole reply.
func (l *Link) Receive(ctx context.Context) (reply []byte, err error) {
	for ; ; l.advance() {
		m, err := l.await(ctx)
		switch {
		case err != nil:
			return nil, err
		case len(l.rest) > 0: // it acknowledges a piece
		case hasMore(m):
			reply = append(reply, m.Data...)
		case reply == nil:
			return m.Data, nil
		default:
			return append(reply, m.Data...), nil
		}
	}
}

// A piece is repeated after so many pulses of silence, then after twice as many, up to a longest gap.
const firstGap, longestGap = 3, 20

// await repeats the piece in flight until it is answered. It counts pulses, not
// time, so a machine that slept does not wake to find every peer lost.
func (l *Link) await(ctx context.Context) (*nats.Msg, error) {
	for waited, repeatAt := 0, firstGap; ; {
		if m := <-l.inbox; m != nil {
			if m.Subject == l.replyTo && !fromServer(m) {
				l.grace = 0
				return m, nil
			}
			continue
		}
		waited++
		switch patience := l.bus.Patience + l.grace; {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case l.bus.conn.IsClosed() || l.bus.shardSide != nil && l.bus.shardSide.conn.IsClosed():
			return nil, l.bus.explain(nats.ErrConnectionClosed)
		case patience > 0 && waited > l.bus.pulses(patience):
			return nil, l.bus.explain(fmt.Errorf("%w from %s within %v", ErrSilent, l.peer, patience))
		case waited == repeatAt:
			repeatAt += min(repeatAt, longestGap)
			l.publish()
		}
	}
}

func (l *Link) pulse() {
	ticker := time.NewTicker(l.bus.Pulse)
	defer ticker.Stop()
	for {
		select {
		case <-l.stop:
			return
		case <-ticker.C:
			if len(l.inbox) == 0 {
				select {
				case l.inbox <- nil:
				default: // replies have filled it meanwhile
				}
			}
		}
	}
}

// Close tells the shard that the run is done with it. Call it once.
func (l *Link) Close() error {
	l.bus.post(doneRoot+l.address, "", nil, false)
	_ = l.replies.Unsubscribe() // it fails only if the connection, and so the subscription, is gone
	close(l.stop)
	l.running.Wait()
	return nil
}
