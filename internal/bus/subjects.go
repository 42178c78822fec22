package bus

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"
)

// The subjects, as docs/protocol.md lists them.
const (
	offersRoot    = "ridesim.offers."    // HOST.RUN.SHARD: messages to a shard
	decisionsRoot = "ridesim.decisions." // RUN.SHARD.NUMBER: the reply to each
	doneRoot      = "ridesim.done."      // HOST.RUN.SHARD: no more will come
	rollSubject   = "ridesim.roll"       // every worker replies with its card
	jobsRoot      = "ridesim.jobs."      // QUEUE.STUDY.JOB: a ticket
	studiesRoot   = "ridesim.studies."   // STUDY.VERB.JOB: a worker's request about a job
)

// token matches what may stand between the dots of a subject.
var token = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// moreHeader marks each piece but the last of a message or reply that is over the server's payload limit.
const moreHeader = "Ridesim-More"

// headerRoom is what a piece leaves for that header, which counts toward the limit.
const headerRoom = 64

// cut returns as much of data as one message holds, and the rest.
func (b *Bus) cut(data []byte) (piece, rest []byte) {
	n := min(len(data), max(int(b.conn.MaxPayload())-headerRoom, 1))
	return data[:n], data[n:]
}

// post publishes a piece. A failure is one more way to lose it, which repeating mends.
func (b *Bus) post(subject, reply string, piece []byte, more bool) {
	m := nats.Msg{Subject: subject, Reply: reply, Data: piece}
	if more {
		m.Header = nats.Header{moreHeader: {"1"}}
	}
	_ = b.conn.PublishMsg(&m)
}

func hasMore(m *nats.Msg) bool { return m.Header.Get(moreHeader) != "" }

// fromServer reports whether a message is the server's word that nobody listens.
// That proves nothing: the listener may be reconnecting.
func fromServer(m *nats.Msg) bool { return m.Header.Get("Status") != "" }

// number returns the number that ends a subject, or 0.
func number(subject string) int {
	n, _ := strconv.Atoi(subject[strings.LastIndexByte(subject, '.')+1:])
	return n
}
