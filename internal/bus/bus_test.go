package bus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// serve starts a server on a free loopback port.
func serve(t testing.TB, o server.Options) *server.Server {
	t.Helper()
	o.Host, o.NoSigs, o.NoLog, o.StoreDir = "127.0.0.1", true, true, t.TempDir()
	if o.Port == 0 {
		o.Port = server.RANDOM_PORT
	}
	s, err := server.NewServer(&o)
	if err != nil {
		t.Fatal(err)
	}
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(10 * time.Second) {
		t.Fatal("the server did not start")
	}
	return s
}

func join(t testing.TB, s *server.Server, patience time.Duration) *Bus {
	t.Helper()
	b, err := Connect(t.Context(), Access{URL: s.ClientURL()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	b.Timing = Timing{5 * time.Millisecond, patience}
	return b
}

// background runs work until it is stopped, or the test ends.
func background(t testing.TB, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

func host(t testing.TB, b *Bus, newShard func(string) Answer) Card {
	t.Helper()
	shard := func(name string, serve func(Answer)) { serve(newShard(name)) }
	background(t, func(ctx context.Context) { _ = b.Host(ctx, Card{Name: "one", Queue: "q"}, func() {}, shard) })
	cards, err := b.Roll(t.Context(), func(cards []Card) bool { return len(cards) > 0 })
	if err != nil || len(cards) != 1 {
		t.Fatalf("the roll call gave %v, %v", cards, err)
	}
	return cards[0]
}

func call(ctx context.Context, l *Link, message []byte) ([]byte, error) {
	if err := l.Send(ctx, message); err != nil {
		return nil, err
	}
	return l.Receive(ctx)
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	return data
}

func TestTheEmbeddedServerOpensNoPortAndCarriesAnySize(t *testing.T) {
	b, err := Embed()
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	if b.embedded.Addr() != nil || b.embedded.MonitorAddr() != nil || b.conn.MaxPayload() != 1<<20 {
		t.Errorf("it listens on %v and %v, with a payload limit of %d", b.embedded.Addr(), b.embedded.MonitorAddr(), b.conn.MaxPayload())
	}
	calls := 0
	link, err := b.NewRun().Local(func(message []byte) []byte { calls++; return bytes.Repeat(message, 2) })
	if err != nil {
		t.Fatal(err)
	}
	defer link.Close()
	const piece = 1<<20 - headerRoom
	for i, size := range []int{0, 1, piece / 2, piece/2 + 1, piece, piece + 1, 2 * piece, 7} {
		message := noise(size)
		if reply, err := call(t.Context(), link, message); err != nil || !bytes.Equal(reply, bytes.Repeat(message, 2)) || calls != i+1 {
			t.Errorf("%d bytes: %d came back after %d calls, %v", size, len(reply), calls, err)
		}
	}
}

func TestRunsOnOneWorkerKeepToTheirOwnShards(t *testing.T) {
	s := serve(t, server.Options{MaxPayload: 2048})
	card := host(t, join(t, s, time.Minute), func(string) Answer {
		var heard []byte
		return func(message []byte) []byte { heard = append(heard, message...); return heard }
	})
	var runs sync.WaitGroup
	for _, letter := range []string{"a", "b", "c"} {
		link, err := join(t, s, time.Minute).NewRun().Worker(card)
		if err != nil {
			t.Fatal(err)
		}
		runs.Go(func() {
			defer link.Close()
			for i := 1; i <= 50; i++ {
				if reply, err := call(t.Context(), link, bytes.Repeat([]byte(letter), 100)); string(reply) != strings.Repeat(letter, 100*i) {
					t.Errorf("run %s, message %d: got %d bytes, %v", letter, i, len(reply), err)
					return
				}
			}
		})
	}
	runs.Wait()
	freed := func(cards []Card) bool { return len(cards) == 1 && cards[0].Shards == 0 }
	if cards, _ := join(t, s, 10*time.Second).Roll(t.Context(), freed); !freed(cards) {
		t.Errorf("after the runs the worker is %+v", cards)
	}
}

func TestSilenceEndsAWaitAndNamesThePeer(t *testing.T) {
	s := serve(t, server.Options{})
	b := join(t, s, 50*time.Millisecond)
	link, err := b.NewRun().Agent("mine")
	if err != nil {
		t.Fatal(err)
	}
	defer link.Close()
	if _, err := call(t.Context(), link, nil); !errors.Is(err, ErrSilent) || !strings.Contains(err.Error(), "ridesim.offers.agent-mine.>") {
		t.Errorf("with nobody there: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := call(ctx, link, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("when interrupted: %v", err)
	}
	b.Patience = 500 * time.Millisecond
	s.Shutdown()
	if _, err := call(t.Context(), link, nil); errors.Is(err, ErrSilent) || !strings.Contains(fmt.Sprint(err), "lost the NATS server") {
		t.Errorf("with the server gone: %v", err)
	}
}

func TestNamesCannotReachIntoOtherSubjects(t *testing.T) {
	b := join(t, serve(t, server.Options{}), time.Second)
	for _, name := range []string{"a.b", "*", ">", "a b", "a\r\nPUB"} {
		if _, err := b.NewRun().Agent(name); err == nil {
			t.Errorf("%q was taken as a name", name)
		}
	}
	if _, err := b.conn.Subscribe(rollSubject, func(m *nats.Msg) { _ = m.Respond([]byte(`{"id": "a.>"}`)) }); err != nil {
		t.Fatal(err)
	}
	b.Patience = 50 * time.Millisecond
	if cards, _ := b.Roll(t.Context(), func(cards []Card) bool { return len(cards) > 0 }); len(cards) > 0 {
		t.Errorf("the roll call took %v", cards)
	}
}

func TestLosingTheShardsConnectionEndsAWait(t *testing.T) {
	b, err := Embed()
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	link, err := b.NewRun().Local(func(message []byte) []byte { return message })
	if err != nil {
		t.Fatal(err)
	}
	defer link.Close()
	b.shardSide.conn.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	if _, err := call(ctx, link, []byte("tick")); err == nil || ctx.Err() != nil {
		t.Errorf("got %v", err)
	}
}
