// Package bus carries a run's messages over NATS.
package bus

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// A Bus is a NATS server in this process, with no port open, and a connection for each side of the market.
type Bus struct {
	server          *server.Server
	market, drivers *nats.Conn
}

// Embed starts a bus.
func Embed() (*Bus, error) {
	s, err := server.NewServer(&server.Options{DontListen: true, NoSigs: true, NoLog: true, MaxPayload: 64 << 20})
	if err != nil {
		return nil, err
	}
	s.Start()
	if !s.ReadyForConnections(10 * time.Second) {
		return nil, errors.New("the embedded NATS server did not start")
	}
	b := &Bus{server: s}
	if b.market, err = nats.Connect("", nats.InProcessServer(s)); err == nil {
		b.drivers, err = nats.Connect("", nats.InProcessServer(s))
	}
	return b, err
}

// Close stops the bus.
func (b *Bus) Close() {
	b.market.Close()
	b.drivers.Close()
	b.server.Shutdown()
}

// A Link is the market's end of one shard's subjects.
type Link struct {
	conn              *nats.Conn
	offers, decisions string
	replies           *nats.Subscription
}

// Host subscribes answer to a shard's offers, and returns the link to it.
func (b *Bus) Host(shard int, answer func([]byte) []byte) (l *Link, err error) {
	l = &Link{conn: b.market, offers: fmt.Sprint("ridesim.run.offers.", shard), decisions: fmt.Sprint("ridesim.run.decisions.", shard)}
	if l.replies, err = b.market.SubscribeSync(l.decisions); err != nil {
		return nil, err
	}
	if _, err := b.drivers.Subscribe(l.offers, func(m *nats.Msg) { _ = m.Respond(answer(m.Data)) }); err != nil {
		return nil, err
	}
	return l, b.drivers.Flush()
}

// Send publishes a message.
func (l *Link) Send(_ context.Context, message []byte) error {
	return l.conn.PublishRequest(l.offers, l.decisions, message)
}

// Receive waits for the reply.
func (l *Link) Receive(ctx context.Context) ([]byte, error) {
	m, err := l.replies.NextMsgWithContext(ctx)
	if err != nil {
		return nil, err
	}
	return m.Data, nil
}

// Close stops listening for replies.
func (l *Link) Close() error { return l.replies.Unsubscribe() }
