package worker

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"ridesim/event"
	"ridesim/internal/bus"
	"ridesim/internal/engine"
	"ridesim/internal/protocol"
	"ridesim/internal/scenario"
	"ridesim/internal/testkit"
	"ridesim/market"
)

// A meddler stands between a run and a worker, on a real server, and mistreats
// the messages of both. It poses as a worker of its own.
type meddler struct {
	conn       *nats.Conn
	id, worker string

	mu     sync.Mutex
	random *rand.Rand
	held   []*nats.Msg
	faults map[string]int
}

func (m *meddler) relay(in *nats.Msg) {
	out := &nats.Msg{Header: in.Header, Data: in.Data}
	if subject, isReply := strings.CutPrefix(in.Subject, m.id+"."); isReply {
		out.Subject = subject
	} else if out.Subject = strings.Replace(in.Subject, m.id, m.worker, 1); in.Reply != "" {
		out.Reply = m.id + "." + in.Reply
	}
	send := func() { _ = m.conn.PublishMsg(out) }
	m.mu.Lock()
	defer m.mu.Unlock()
	switch m.random.IntN(30) {
	case 0:
		m.faults["dropped"]++
	case 1:
		m.faults["repeated"]++
		send()
		send()
	case 2:
		m.faults["delayed"]++
		time.AfterFunc(time.Duration(m.random.IntN(8000))*time.Microsecond, send)
	case 3:
		m.held = append(m.held, out)
	case 4:
		if send(); len(m.held) > 0 {
			m.faults["reordered"]++
			_ = m.conn.PublishMsg(m.held[m.random.IntN(len(m.held))])
		}
	default:
		send()
	}
}

// staff starts a server with a small payload limit and a worker, and returns a run's bus, the worker and the server's URL.
func staff(t *testing.T) (*bus.Bus, bus.Card, string) {
	s := testkit.Must(server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, MaxPayload: 512}))
	s.Start()
	t.Cleanup(s.Shutdown)
	if !s.ReadyForConnections(10 * time.Second) {
		t.Fatal("the server did not start")
	}
	connect := func() *bus.Bus {
		b := testkit.Must(bus.Connect(t.Context(), bus.Access{URL: s.ClientURL()}))
		t.Cleanup(b.Close)
		b.Timing = bus.Timing{Pulse: 2 * time.Millisecond, Patience: time.Minute}
		return b
	}
	runs, workers := connect(), connect()
	var serving sync.WaitGroup
	serving.Go(func() { _ = Serve(t.Context(), workers, 1, nil, func(Load) {}) })
	t.Cleanup(serving.Wait)
	return runs, testkit.Must(Find(t.Context(), runs, Need{Least: 1, Most: 1}))[0], s.ClientURL()
}

func twoDays(ctx context.Context, e *engine.Engine) (link event.Digest, err error) {
	for number := 1; number <= 2; number++ {
		day, err := e.Day(ctx, number)
		if err != nil {
			return link, err
		}
		link = day.Link(link)
	}
	return link, nil
}

func TestMistreatedMessagesChangeNoEvent(t *testing.T) {
	s := testkit.Must(scenario.Resolve(scenario.Source{Sets: []string{
		"city=testdata/towns.toml", "drivers=4", "requests_per_day=300", "adoption=0.5", "others=q:pooled=true",
		"market.shift_hours_min=1", "market.shift_hours_max=1",
	}}))
	direct, _, _ := engine.Direct(s.Setup())
	want := testkit.Must(twoDays(t.Context(), direct))
	b, card, url := staff(t)
	conn := testkit.Must(nats.Connect(url))
	defer conn.Close()

	play := func(m *meddler, form protocol.Form) (event.Digest, error) {
		for _, subject := range []string{"ridesim.*." + m.id + ".>", m.id + ".>"} {
			defer testkit.Must(conn.Subscribe(subject, m.relay)).Unsubscribe() //nolint:errcheck // the test is over
		}
		run := b.NewRun()
		var shards []engine.Shard
		for _, part := range engine.Split(s.Plan.Everyone(), 2) {
			link := testkit.Must(run.Worker(bus.Card{ID: m.id}))
			defer link.Close()
			shards = append(shards, testkit.Must(protocol.Remote(t.Context(), link, form, protocol.Brief{Map: s.Model.Map, Plan: s.Plan, Drivers: part})))
		}
		return twoDays(t.Context(), testkit.Must(engine.New(s.Setup(), shards)))
	}
	var seeds errgroup.Group
	seeds.SetLimit(10)
	meddlers := make([]*meddler, 200)
	for seed := range meddlers {
		m := &meddler{conn: conn, id: fmt.Sprint("meddler", seed), worker: card.ID, random: rand.New(rand.NewPCG(uint64(seed), 0)), faults: map[string]int{}}
		meddlers[seed] = m
		seeds.Go(func() error {
			form := protocol.Binary
			if seed%10 == 0 {
				form = protocol.JSON
			}
			if got, err := play(m, form); got != want {
				return fmt.Errorf("seed %d gives %s and %v, want %s", seed, got, err, want)
			}
			return nil
		})
	}
	if err := seeds.Wait(); err != nil {
		t.Fatal(err)
	}
	for _, fault := range []string{"dropped", "repeated", "delayed", "reordered"} {
		struck := 0
		for _, m := range meddlers {
			m.mu.Lock()
			struck += min(m.faults[fault], 1)
			m.mu.Unlock()
		}
		if struck < 180 {
			t.Errorf("messages were %s under only %d seeds", fault, struck)
		}
	}
}

func TestAWorkerWhoCannotGiveTheSameEventsIsRefusedByName(t *testing.T) {
	need := Need{Policies: []string{"q", "mine"}}
	fit := bus.Card{Name: "attic/7", Protocol: protocol.Version, Model: market.Version, Policies: []string{"mine", "q"}}
	if err := need.refuse(fit); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*bus.Card){
		"worker attic/7 speaks protocol version 99":             func(c *bus.Card) { c.Protocol = 99 },
		"worker attic/7 has version 99 of the simulation model": func(c *bus.Card) { c.Model = 99 },
		"worker attic/7 has no policy mine":                     func(c *bus.Card) { c.Policies = Policies() },
	} {
		card := fit
		if spoil(&card); !strings.HasPrefix(fmt.Sprint(need.refuse(card)), want) {
			t.Errorf("got %v, want %q", need.refuse(card), want)
		}
	}
}
