package cli

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"time"

	"github.com/spf13/cobra"

	"ridesim/internal/bus"
)

// natsFlags are the flags of every command that can use a NATS server.
type natsFlags struct {
	access  bus.Access
	timeout time.Duration
	// listen is where a run opens its own server, instead of connecting to another.
	listen string
}

func addNATSFlags(cmd *cobra.Command, purpose string) *natsFlags {
	f := &natsFlags{}
	flags := cmd.Flags()
	flags.StringVar(&f.access.URL, "nats", "", "the `URL` of a NATS server, or several with commas between, "+purpose)
	flags.StringVar(&f.access.Creds, "nats-creds", "", "a NATS credentials `file` (default $NATS_CREDS)")
	flags.StringVar(&f.access.CA, "nats-ca", "", "the `file` of the authority that signed the server's TLS certificate (default $NATS_CA)")
	flags.StringVar(&f.access.Cert, "nats-cert", "", "the `file` of a TLS client certificate (default $NATS_CERT)")
	flags.StringVar(&f.access.Key, "nats-key", "", "the `file` of that certificate's key (default $NATS_KEY)")
	flags.DurationVar(&f.timeout, "nats-timeout", bus.DefaultPatience, "how long a silence on NATS means that the other side is gone")
	return f
}

// connect fills in from the environment what the flags leave out. Secrets have
// no flags of their own, since any user of a machine can read a command line.
func (f *natsFlags) connect(ctx context.Context) (b *bus.Bus, err error) {
	a := f.access
	for name, value := range map[string]*string{
		"NATS_URL": &a.URL, "NATS_USER": &a.User, "NATS_PASSWORD": &a.Password, "NATS_TOKEN": &a.Token,
		"NATS_CREDS": &a.Creds, "NATS_CA": &a.CA, "NATS_CERT": &a.Cert, "NATS_KEY": &a.Key,
	} {
		*value = cmp.Or(*value, os.Getenv(name))
	}
	if f.timeout < 200*time.Millisecond {
		return nil, usagef("--nats-timeout is %v, and must be at least 200ms", f.timeout)
	}
	switch given := f.access; {
	case f.listen != "" && given.URL != "":
		return nil, usagef("give --nats to use a server, or --nats-listen to open the run's own, but not both")
	case f.listen != "" && given != bus.Access{}:
		return nil, usagef("the server of --nats-listen has no TLS or credentials file; for those, use a server of yours with --nats")
	case f.listen != "":
		if b, err = bus.Listen(f.listen, a); err != nil && !errors.As(err, new(*net.OpError)) {
			err = usageError{err}
		}
	case a.URL == "":
		return nil, usagef("no NATS server is named; give --nats URL, or set NATS_URL")
	default:
		b, err = bus.Connect(ctx, a)
	}
	if err == nil {
		b.Patience = f.timeout
	}
	return b, err
}
