package bus

import "github.com/nats-io/nats.go"

// An Answer returns the reply to a message. The reply need only last until the next call.
type Answer func(message []byte) (reply []byte)

// answerAll is the shard's end of a link. It returns when it reads nil.
func (b *Bus) answerAll(requests <-chan *nats.Msg, answer Answer) {
	var (
		last        int    // the number of the latest piece taken
		message     []byte // the pieces of an unfinished one
		piece, rest []byte // of the reply: the one that answers last, and what follows it
	)
	for m := <-requests; m != nil; m = <-requests {
		switch n := number(m.Reply); {
		case n == last && n > 0: // a repeat, so its reply may have been lost
		case n != last+1:
			continue
		case len(rest) > 0:
			last = n
			piece, rest = b.cut(rest)
		case hasMore(m):
			last, piece, message = n, nil, append(message, m.Data...)
		default:
			if message != nil {
				m.Data, message = append(message, m.Data...), nil
			}
			last = n
			piece, rest = b.cut(answer(m.Data))
		}
		b.post(m.Reply, "", piece, len(rest) > 0)
	}
}
