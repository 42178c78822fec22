package bus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ridesim/internal/testkit"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

const patience = 500 * time.Millisecond

func checksum(_ context.Context, job []byte) ([]byte, error) {
	return fmt.Append(nil, crc32.ChecksumIEEE(job)), nil
}

func work(t *testing.T, s *server.Server, do Labour) *Bus {
	b := join(t, s, patience)
	background(t, func(ctx context.Context) { b.Work(ctx, "q", 2, do) })
	background(t, func(ctx context.Context) { _ = b.Host(ctx, Card{Queue: "q"}, func() {}, nil) })
	return b
}

// dispatch hands out n jobs of growing size, and checks that each is made once and counted once.
func dispatch(t *testing.T, b *Bus, n int) error {
	made, done := make([]byte, n), make([]byte, n)
	err := b.Dispatch(t.Context(), "q", Jobs{
		Len:  n,
		Make: func(i int) ([]byte, error) { made[i]++; return noise(1 + 1000*i), nil },
		Done: func(i int, result []byte) error {
			if want, _ := checksum(t.Context(), noise(1+1000*i)); !bytes.Equal(result, want) {
				t.Errorf("job %d gave %s, want %s", i, result, want)
			}
			done[i]++
			return nil
		},
	})
	if once := bytes.Repeat([]byte{1}, n); err == nil && (!bytes.Equal(made, once) || !bytes.Equal(done, once)) {
		t.Errorf("jobs were made %v times and counted %v times", made, done)
	}
	return err
}

func TestStudiesShareWorkersAndJobsMayExceedThePayloadLimit(t *testing.T) {
	t.Parallel()
	s := serve(t, server.Options{JetStream: true, MaxPayload: 4096})
	work(t, s, checksum)
	work(t, s, checksum)
	var studies sync.WaitGroup
	for _, n := range []int{0, 7, 20} {
		b := join(t, s, patience)
		studies.Go(func() {
			if err := dispatch(t, b, n); err != nil {
				t.Error(err)
			}
		})
	}
	studies.Wait()
}

func TestAJobDeliveredTwiceCountsOnce(t *testing.T) {
	t.Parallel()
	s := serve(t, server.Options{JetStream: true})
	// Job 0 is held until it has been delivered again, and job 1 until both results are in.
	var starts, results atomic.Int32
	twice, both := make(chan struct{}), make(chan struct{})
	do := func(ctx context.Context, job []byte) ([]byte, error) {
		if len(job) > 1 {
			<-both
		} else if starts.Add(1) == 2 {
			close(twice)
		}
		<-twice
		return checksum(ctx, job)
	}
	b := work(t, s, do)
	work(t, s, do)
	testkit.Must(b.conn.Subscribe(studiesRoot+"*.alive.0", func(m *nats.Msg) {
		if starts.Load() == 1 {
			b.withdraw(jobsRoot + "q.*.0") // so the study's next ticket for it is taken
		}
	}))
	testkit.Must(b.conn.Subscribe(studiesRoot+"*.result.0", func(*nats.Msg) {
		if results.Add(1) == 2 {
			close(both)
		}
	}))
	if err := dispatch(t, join(t, s, patience), 2); err != nil {
		t.Error(err)
	}
}

func TestADeadWorkersJobGoesToAnother(t *testing.T) {
	t.Parallel()
	s := serve(t, server.Options{JetStream: true})
	drawn := make(chan struct{}, 2)
	doomed := work(t, s, func(ctx context.Context, _ []byte) ([]byte, error) {
		drawn <- struct{}{}
		<-ctx.Done()
		return nil, ctx.Err()
	})
	done, b := make(chan error), join(t, s, patience)
	go func() { done <- dispatch(t, b, 5) }()
	<-drawn
	doomed.Close()
	work(t, s, checksum)
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestAStudyOutlivesARestartThatEmptiesTheQueue(t *testing.T) {
	t.Parallel()
	s := serve(t, server.Options{JetStream: true})
	port, drawn, restarted := s.Addr().(*net.TCPAddr).Port, make(chan struct{}, 100), make(chan struct{})
	work(t, s, func(ctx context.Context, job []byte) ([]byte, error) {
		drawn <- struct{}{}
		<-restarted
		return checksum(ctx, job)
	})
	done, b := make(chan error), join(t, s, 2*patience)
	go func() { done <- dispatch(t, b, 6) }()
	<-drawn
	s.Shutdown()
	s.WaitForShutdown()
	serve(t, server.Options{JetStream: true, Port: port})
	close(restarted)
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestAStudyThatCannotFinishSaysWhy(t *testing.T) {
	t.Parallel()
	check := func(s *server.Server, patience time.Duration, want string) {
		if err := dispatch(t, join(t, s, patience), 3); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	check(serve(t, server.Options{}), patience, "has no JetStream")
	s := serve(t, server.Options{JetStream: true})
	check(s, patience, "no workers are left")
	work(t, s, func(context.Context, []byte) ([]byte, error) { return nil, errors.New("out of fuel") })
	check(s, patience, "out of fuel")
}
