// Package bus carries messages over NATS: a run's ticks to shards of drivers,
// and a study's jobs to workers. It knows nothing of what they say.
//
// Core NATS may lose any message. So each request is numbered and repeated until
// it is answered, and whoever answers does the work once and repeats the reply.
package bus

import (
	"cmp"
	"crypto/rand"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// A Bus is a process's way in to NATS. It is safe for concurrent use.
type Bus struct {
	Timing
	// Grace is how much longer to wait for others to start, who could not before this bus did.
	Grace    time.Duration
	conn     *nats.Conn
	embedded *server.Server
	// shardSide is a second connection to it, for the shards in this process. A server
	// that read ticks and replies from one would keep resizing its buffer to suit each.
	shardSide *Bus
	door      *door         // to the embedded server, if it has one
	address   string        // of the servers, with no credential
	closed    chan struct{} // when the connection is, for good
}

// Timing says how long to wait for others. It never changes a result.
type Timing struct {
	// Pulse is the unit of waiting. A request is first repeated after a few.
	Pulse time.Duration
	// Patience is how long a silence means that the other side is gone; 0 is for ever.
	Patience time.Duration
}

// The timing that a bus starts with, but that one with no port has no end of patience.
const (
	defaultPulse    = 50 * time.Millisecond
	DefaultPatience = 5 * time.Second
)

func (b *Bus) dial(url string, options ...nats.Option) (err error) {
	b.closed = make(chan struct{})
	b.conn, err = nats.Connect(url, append(options,
		nats.Name("ridesim"),
		// A tick waits for its reply, so there is never a second message to batch:
		// write at once, without the hop to the flusher's goroutine.
		nats.WriteBufferSize(1),
		nats.ClosedHandler(func(*nats.Conn) { close(b.closed) }),
	)...)
	return err
}

// Close ends its connections, and the server if it is embedded.
func (b *Bus) Close() {
	if b.door != nil {
		_ = b.conn.FlushTimeout(lastWords) // so that workers hear that the run is done
		b.door.shut()
		defer b.door.relays.Wait()
	}
	b.conn.Close()
	if b.embedded != nil {
		b.shardSide.Close()
		b.embedded.Shutdown()
	}
}

// String names the servers, without credentials.
func (b *Bus) String() string { return b.address }

// pulses returns how many pulses make a span, and at least one.
func (t Timing) pulses(span time.Duration) int { return int(cmp.Or(span/t.Pulse, 1)) }

// newToken returns a word for a subject that no other process will pick.
func newToken() string { return strings.ToLower(rand.Text()[:12]) }
