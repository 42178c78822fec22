package journal

import (
	"errors"
	"fmt"
	"iter"

	"ridesim/event"
)

// maxQueueBytes bounds the blocks that wait for the disk. A larger day waits alone.
const maxQueueBytes = 32 << 20

// A queue holds what is not durable yet. The log's mutex guards it.
type queue struct {
	waiting []*entry
	bytes   int   // of waiting days, and of those being committed
	last    int   // the last day appended
	ending  bool  // the end record is to follow
	busy    bool  // a goroutine is draining the queue
	err     error // the first failed commit; nothing is written after it
}

// Append packs and queues the next day, and returns the chain after it, given the chain before.
// It waits for the disk only while the queue is full, and returns any earlier write error.
func (l *Log) Append(day int, link event.Digest, blocks iter.Seq[event.Block]) (event.Digest, error) {
	e, err := pack(day, link, blocks)
	if err != nil {
		return link, fmt.Errorf("cannot append to log %s: %w", l.path, err)
	}
	link = e.link // e is not ours once it is queued
	return link, l.enqueue(e)
}

func (l *Log) enqueue(e *entry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	q := &l.queue
	for q.busy && q.bytes+e.bytes > maxQueueBytes {
		l.changed.Wait()
	}
	switch {
	case q.err != nil:
		return q.err
	case l.refusal != nil:
		return fmt.Errorf("cannot append to log %s: %w", l.path, l.refusal)
	case e.day != q.last+1:
		return fmt.Errorf("cannot append to log %s: day %d does not follow day %d", l.path, e.day, q.last)
	}
	q.waiting, q.bytes, q.last = append(q.waiting, e), q.bytes+e.bytes, e.day
	l.startDraining()
	return nil
}

// Flush waits until all appended days are durable.
func (l *Log) Flush() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.drained()
}

// Finish writes the end record after all appended days, and waits until it is
// durable. It does nothing to a log that is complete.
func (l *Log) Finish() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.queue.err != nil || l.refusal == errFinished:
	case l.refusal != nil:
		return fmt.Errorf("cannot finish log %s: %w", l.path, l.refusal)
	default:
		l.refusal, l.queue.ending = errFinished, true
		l.startDraining()
	}
	return l.drained()
}

func (l *Log) drained() error {
	for l.queue.busy {
		l.changed.Wait()
	}
	return l.queue.err
}

func (l *Log) startDraining() {
	if !l.queue.busy {
		l.queue.busy = true
		go l.drain()
	}
}

// drain commits all that is waiting in one transaction, again and again, until
// nothing is or a commit fails.
func (l *Log) drain() {
	l.mu.Lock()
	defer l.mu.Unlock()
	q := &l.queue
	for q.err == nil && (len(q.waiting) > 0 || q.ending) {
		batch, bytes, next := q.waiting, q.bytes, head{days: q.last, complete: q.ending}
		q.waiting, q.ending = nil, false

		l.mu.Unlock()
		err := l.commit(batch, next)
		l.mu.Lock()

		switch {
		case err == nil:
			l.head = next
		case errors.Is(err, errCutShort):
			q.err = explain(l.path, err)
		default:
			q.err = fmt.Errorf("cannot write log %s: %w; it is safe up to day %d: make room on the disk, then resume the run",
				l.path, err, l.head.days)
		}
		q.bytes -= bytes
		l.changed.Broadcast()
	}
	q.busy, q.waiting = false, nil
}

// commit makes days durable together with the head that counts them, and gives up their entries.
func (l *Log) commit(days []*entry, next head) error {
	var records []record
	for _, e := range days {
		records = append(records, e.records()...)
		defer entries.Put(e)
	}
	if err := l.store.commit(append(records, next.record())); err != nil || !next.complete {
		return err
	}
	// bbolt falls back on the commit before if a meta page is damaged. Now both are the whole log.
	return l.store.commit([]record{next.record()})
}
