package agent

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
)

// maxReplyBytes is some fifty times the longest reply that a message calls for.
const maxReplyBytes = 1 << 20

var errHungUp = errors.New("she hung up with no reply")

// A pipe is a link over a pair of streams. Neither can be interrupted, so each
// exchange has a goroutine, which a failed link abandons.
type pipe struct {
	in      *bufio.Scanner
	out     io.Writer
	message []byte
	done    chan error
	// skip, if set, says whether a line is something other than the reply.
	skip func(line []byte) bool
}

func newPipe(in io.Reader, out io.Writer) *pipe {
	p := &pipe{in: bufio.NewScanner(in), out: out, done: make(chan error, 1)}
	p.in.Buffer(nil, maxReplyBytes)
	return p
}

func (p *pipe) Send(_ context.Context, message []byte) error {
	p.message = append(append(p.message[:0], message...), '\n')
	go func() { p.done <- p.exchange() }()
	return nil
}

func (p *pipe) exchange() error {
	// If she is gone the write fails, but what she said before she went tells more.
	_, _ = p.out.Write(p.message)
	for p.in.Scan() {
		if p.skip == nil || !p.skip(p.in.Bytes()) {
			return nil
		}
	}
	if errors.Is(p.in.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("her reply runs past %d bytes with no end of line", maxReplyBytes)
	}
	return errHungUp
}

func (p *pipe) Receive(ctx context.Context) ([]byte, error) {
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-p.done:
		return p.in.Bytes(), err
	}
}

func (p *pipe) Close() error { return nil }
