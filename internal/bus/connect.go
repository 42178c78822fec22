package bus

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"
)

// Access is what it takes to reach a NATS server. No error or log line repeats a secret of it.
type Access struct {
	// URL is one server's, or several with commas between. Each may hold USER:PASSWORD@ or TOKEN@.
	URL                   string
	User, Password, Token string
	// These are paths: of a .creds file, of the authority that signed the server's
	// certificate, and of the client's own certificate and key.
	Creds, CA, Cert, Key string
}

// Connect joins a server or a cluster, and from then on reconnects whenever it must.
func Connect(ctx context.Context, a Access) (*Bus, error) {
	address, err := a.hosts()
	if err != nil {
		return nil, err
	}
	b, log := &Bus{Timing: Timing{defaultPulse, DefaultPatience}, address: address}, zerolog.Ctx(ctx)
	options := []nats.Option{
		nats.SetCustomDialer(quietDialer{}), nats.MaxReconnects(-1), nats.ReconnectWait(200 * time.Millisecond),
		// Requests are repeated anyway, so none need be kept while the server is away.
		nats.ReconnectBufSize(-1),
		// A server that hangs, with its socket open, is left within a few seconds.
		nats.PingInterval(time.Second), nats.MaxPingsOutstanding(3), nats.FlusherTimeout(DefaultPatience),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn().Err(err).Msg("lost the NATS server; reconnecting")
			}
		}),
		nats.ReconnectHandler(func(c *nats.Conn) { log.Info().Str("server", c.ConnectedAddr()).Msg("reconnected to NATS") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			log.Debug().Err(err).Msg("NATS reported an error")
		}),
		nats.UserInfo(a.User, a.Password), nats.Token(a.Token),
	}
	if a.Creds != "" {
		options = append(options, nats.UserCredentials(a.Creds))
	}
	if a.CA != "" {
		options = append(options, nats.RootCAs(a.CA))
	}
	if a.Cert != "" || a.Key != "" {
		options = append(options, nats.ClientCert(a.Cert, cmp.Or(a.Key, a.Cert)))
	}
	if err := b.dial(a.URL, options...); err != nil {
		return nil, b.refusal(err)
	}
	return b, nil
}

type quietDialer struct{}

func (quietDialer) Dial(network, address string) (net.Conn, error) {
	conn, err := net.DialTimeout(network, address, nats.DefaultTimeout)
	return quiet(conn), err
}

var errBadURL = errors.New("the NATS URL is malformed; write nats://HOST:PORT or nats://USER:PASSWORD@HOST:PORT, " +
	"with any / , # ? or % of a password percent-encoded, or put the password in NATS_PASSWORD")

// hosts returns the URL's servers without their credentials. It refuses a URL
// in which part of a secret could be taken for a host.
func (a Access) hosts() (string, error) {
	var hosts []string
	anonymous := false
	for text := range strings.SplitSeq(a.URL, ",") {
		if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		u, err := url.Parse(text)
		if err != nil || u.Hostname() == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") || anonymous && u.User != nil {
			return "", errBadURL
		}
		hosts, anonymous = append(hosts, u.Host), u.User == nil
	}
	return strings.Join(hosts, ", "), nil
}

// refusal says why a connection could not be made, and what to do.
func (b *Bus) refusal(err error) error {
	var network *net.OpError
	switch text := strings.ToLower(err.Error()); {
	case errors.Is(err, nats.ErrAuthorization), strings.Contains(text, "authorization violation"), strings.Contains(text, "authentication"):
		return fmt.Errorf("the NATS server at %s refused the credentials; give the right ones in the URL, "+
			"in NATS_USER and NATS_PASSWORD or NATS_TOKEN, or with --nats-creds", b)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return fmt.Errorf("the NATS server at %s has a certificate that is not trusted (%w); name its authority with --nats-ca", b, err)
	case errors.Is(err, nats.ErrNoServers), errors.As(err, &network) && network.Op == "dial":
		return fmt.Errorf("no NATS server answers at %s; check the URL, or first start 'nats-server -js' or a run with --nats-listen", b)
	}
	return fmt.Errorf("cannot connect to the NATS server at %s: %w", b, err)
}

// explain returns the connection's own trouble if it has any, which is then the
// cause of whatever else went wrong. Otherwise it returns err.
func (b *Bus) explain(err error) error {
	switch last := b.conn.LastError(); {
	case errors.Is(last, nats.ErrPermissionViolation):
		return fmt.Errorf("the NATS server at %s does not let this user use the subjects ridesim.>: %w", b, last)
	case b.conn.IsClosed() && last != nil:
		return b.refusal(last)
	case !b.conn.IsConnected():
		return fmt.Errorf("lost the NATS server at %s, and it has not come back", b)
	}
	return err
}
