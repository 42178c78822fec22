package bus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// Embed starts a NATS server in this process, with no port open, and connects to it.
func Embed() (*Bus, error) { return embed(Access{}) }

func embed(a Access) (*Bus, error) {
	s, err := server.NewServer(&server.Options{
		DontListen: true, NoSigs: true, NoLog: true, NoSystemAccount: true,
		Username: a.User, Password: a.Password, Authorization: a.Token,
		// Each reply has a subject of its own, so none would be found again.
		NoSublistCache: true,
	})
	if err != nil {
		return nil, err
	}
	s.Start()
	b := &Bus{Timing: Timing{Pulse: defaultPulse}, embedded: s, shardSide: new(Bus), address: "the embedded server"}
	if !s.ReadyForConnections(10 * time.Second) {
		err = errors.New("the embedded NATS server did not start")
	} else {
		// A write deadline costs a timer for each message, and a pipe needs none.
		pipe := []nats.Option{nats.InProcessServer(s), nats.FlusherTimeout(0), nats.NoReconnect(), nats.UserInfo(a.User, a.Password), nats.Token(a.Token)}
		err = errors.Join(b.dial("", pipe...), b.shardSide.dial("", pipe...))
	}
	if err != nil {
		s.Shutdown()
		return nil, err
	}
	return b, nil
}

// Listen is Embed, with the server open at HOST:PORT to clients who have the access's
// token, or its user and password. Only on loopback may it have neither.
func Listen(address string, a Access) (*Bus, error) {
	if _, _, err := net.SplitHostPort(address); err != nil || strings.ContainsAny(address, "@/") {
		return nil, errors.New("write the address to listen on as HOST:PORT, such as 127.0.0.1:4222")
	}
	if (a.User == "") != (a.Password == "") || a.User != "" && a.Token != "" {
		return nil, errors.New("a server wants either NATS_TOKEN, or both NATS_USER and NATS_PASSWORD")
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot open the NATS server: %w", err)
	}
	var b *Bus
	if a.Token == "" && a.User == "" && !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		err = fmt.Errorf("at %s other machines could answer for the drivers; set NATS_TOKEN, here and for the workers, or listen on 127.0.0.1", address)
	} else {
		b, err = embed(a)
	}
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	b.Patience, b.Grace = DefaultPatience, 2*time.Minute
	b.address, b.door = listener.Addr().String(), openDoor(listener, b.embedded)
	return b, nil
}

// A door lets TCP clients in to an embedded server. The server could listen itself, but not on [quiet] sockets.
type door struct {
	listener net.Listener
	closing  context.CancelFunc
	relays   sync.WaitGroup
}

func openDoor(listener net.Listener, s *server.Server) *door {
	ctx, closing := context.WithCancel(context.Background())
	d := &door{listener: listener, closing: closing}
	d.relays.Go(func() {
		for ctx.Err() == nil {
			if client, err := listener.Accept(); err == nil {
				d.relays.Go(func() { relay(ctx, quiet(client), s) })
			} else {
				sleep(ctx, defaultPulse) // the process may be out of files for now
			}
		}
	})
	return d
}

// lastWords is how long a client has to read what a stopping server left for her.
const lastWords = time.Second

// relay carries a client's bytes to the server and back, until either hangs up.
func relay(ctx context.Context, client net.Conn, s *server.Server) {
	defer client.Close()
	pipe, err := s.InProcessConn()
	if err != nil {
		return
	}
	defer context.AfterFunc(ctx, func() { _ = client.SetDeadline(time.Now().Add(lastWords)) })()
	go func() {
		defer pipe.Close()
		_, _ = io.Copy(pipe, client)
	}()
	_, _ = io.Copy(client, pipe)
}

// shut lets nobody else in, and gives those inside their lastWords.
func (d *door) shut() {
	d.closing()
	_ = d.listener.Close()
}
