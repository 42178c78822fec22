package bus

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The work queue holds tickets, not jobs, which can be far over the payload
// limit. A ticket is an empty message whose subject names a job. The worker who
// draws it fetches the job from its study, and takes the result there.
//
// The study alone knows what is done. It posts each unfinished job's ticket again
// and again, and the queue keeps one of each, so a lost ticket costs only time.
const streamName = "RIDESIM_JOBS"

// What a worker can ask of a study about a job. An empty reply says that the job is not wanted.
const (
	fetchVerb  = "fetch"  // the request holds an offset, and the reply is the piece from there
	aliveVerb  = "alive"  // the job is under way
	resultVerb = "result" // the request holds it
	failedVerb = "failed" // the request says why
)

// queue returns one queue's end of the stream, and makes both if they are not there.
func (b *Bus) queue(ctx context.Context, name string) (jetstream.Consumer, error) {
	js, err := jetstream.New(b.conn, jetstream.WithDefaultTimeout(b.Patience))
	if err != nil {
		return nil, err
	}
	consumer, err := js.Consumer(ctx, streamName, name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		err = createStream(ctx, js)
	}
	if consumer == nil && (err == nil || errors.Is(err, jetstream.ErrConsumerNotFound)) {
		consumer, err = js.CreateOrUpdateConsumer(ctx, streamName, jetstream.ConsumerConfig{
			Durable: name, FilterSubject: jobsRoot + name + ".*.*", AckWait: b.Patience, MaxAckPending: -1,
		})
	}
	switch {
	case err == nil || ctx.Err() != nil:
		return consumer, ctx.Err()
	case errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount), errors.Is(err, nats.ErrNoResponders):
		return nil, fmt.Errorf("the NATS server at %s has no JetStream, which hands out the jobs; start it with 'nats-server -js'", b)
	}
	return nil, b.explain(fmt.Errorf("cannot open the JetStream stream %s at %s: %w", streamName, b, err))
}

// createStream asks for three replicas, so that a cluster can lose a node, and settles for one.
func createStream(ctx context.Context, js jetstream.JetStream) (err error) {
	for _, replicas := range []int{3, 1} {
		_, err = js.CreateStream(ctx, jetstream.StreamConfig{
			Name: streamName, Subjects: []string{jobsRoot + ">"}, Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage,
			MaxMsgsPerSubject: 1, Discard: jetstream.DiscardNew, DiscardNewPerSubject: true, Replicas: replicas,
		})
		if err == nil || errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
			return nil
		}
	}
	return err
}

// withdraw takes tickets off the queue, to spare workers the asking. It need not succeed.
func (b *Bus) withdraw(subject string) {
	ctx, cancel := context.WithTimeout(context.Background(), b.Patience/beats)
	defer cancel()
	if js, err := jetstream.New(b.conn); err == nil {
		if stream, err := js.Stream(ctx, streamName); err == nil {
			_ = stream.Purge(ctx, jetstream.WithPurgeSubject(subject))
		}
	}
}
