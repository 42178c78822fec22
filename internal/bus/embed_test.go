package bus

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
)

func listen(t *testing.T, a Access) *Bus {
	t.Helper()
	b, err := Listen("127.0.0.1:0", a)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestAnOpenServerWantsItsOwnCredentials(t *testing.T) {
	for _, right := range []Access{{Token: "s3cret"}, {User: "asha", Password: "s3cret"}} {
		b := listen(t, right)
		right.URL = b.String()
		expect(t, right, "")
		expect(t, Access{URL: right.URL}, refused)
		expect(t, Access{URL: right.URL, Token: "s3cretly"}, refused)
		expect(t, Access{URL: right.URL, User: "asha", Password: "s3cretly"}, refused)
		b.Close()
		expect(t, right, "no NATS server answers")
	}
}

func TestListenRefuses(t *testing.T) {
	taken := listen(t, Access{})
	defer taken.Close()
	for _, c := range []struct {
		address string
		Access
		want string
	}{
		{":0", Access{}, "set NATS_TOKEN"},
		{"4222", Access{}, "HOST:PORT"},
		{"s3cret@127.0.0.1:0", Access{}, "HOST:PORT"},
		{"127.0.0.1:0", Access{User: "asha"}, "both NATS_USER and NATS_PASSWORD"},
		{"127.0.0.1:0", Access{Password: "s3cret"}, "both NATS_USER and NATS_PASSWORD"},
		{taken.String(), Access{}, "cannot open"},
	} {
		if _, err := Listen(c.address, c.Access); !strings.Contains(fmt.Sprint(err), c.want) || strings.Contains(fmt.Sprint(err), "s3cr") {
			t.Errorf("%s: got %v, want %q", c.address, err, c.want)
		}
	}
}

func TestAWorkerAtAnOpenServerAnswersAndHearsTheEnd(t *testing.T) {
	b := listen(t, Access{})
	mute, err := net.Dial("tcp", b.String()) // she must not keep the server from closing
	if err != nil {
		t.Fatal(err)
	}
	defer mute.Close()
	worker, err := Connect(t.Context(), Access{URL: b.String()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(worker.Close)
	ready, done := make(chan struct{}), make(chan struct{})
	background(t, func(ctx context.Context) {
		_ = worker.Host(ctx, Card{}, func() { close(ready) }, func(_ string, serve func(Answer)) {
			serve(func(message []byte) []byte { return message })
			close(done)
		})
	})
	<-ready
	cards, err := b.Roll(t.Context(), func(cards []Card) bool { return len(cards) > 0 })
	if err != nil || len(cards) != 1 {
		t.Fatalf("the roll call gave %v, %v", cards, err)
	}
	link, err := b.NewRun().Worker(cards[0])
	if err != nil {
		t.Fatal(err)
	}
	message := noise(5 << 20)
	if reply, err := call(t.Context(), link, message); err != nil || !bytes.Equal(reply, message) {
		t.Errorf("got %d bytes back, and %v", len(reply), err)
	}
	link.Close()
	b.Close()
	select {
	case <-done:
	case <-time.After(30 * time.Second):
		t.Error("the worker keeps the shard")
	}
}

func TestAnAgentMayStartLateButNotFallSilent(t *testing.T) {
	b := listen(t, Access{})
	defer b.Close()
	b.Timing = Timing{5 * time.Millisecond, 20 * time.Millisecond}
	link, err := b.NewRun().Agent("late")
	if err != nil {
		t.Fatal(err)
	}
	defer link.Close()
	agent, err := nats.Connect(b.String())
	if err != nil {
		t.Fatal(err)
	}
	defer agent.Close()
	time.AfterFunc(10*b.Patience, func() {
		_, _ = agent.Subscribe(offersRoot+"agent-late.>", func(m *nats.Msg) {
			if string(m.Data) == "brief" {
				_ = m.Respond(m.Data)
			}
		})
	})
	if _, err := call(t.Context(), link, []byte("brief")); err != nil {
		t.Fatal(err)
	}
	if _, err := call(t.Context(), link, []byte("tick")); !strings.Contains(fmt.Sprint(err), "within 20ms") {
		t.Errorf("got %v", err)
	}
}
