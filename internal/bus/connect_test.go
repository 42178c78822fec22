package bus

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ridesim/internal/testkit"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
)

// expect connects. With no text it must succeed; otherwise it must fail with that text, and tell no secret.
func expect(t *testing.T, a Access, text string) {
	t.Helper()
	b, err := Connect(t.Context(), a)
	said := fmt.Sprint(err)
	if err == nil {
		said = b.String()
		b.Close()
	}
	if (err == nil) != (text == "") || !strings.Contains(said, text) || strings.Contains(said, "s3cr") {
		t.Errorf("%+v: got %q, want %q", a, said, text)
	}
}

const refused = "refused the credentials"

func TestPasswordsAndTokens(t *testing.T) {
	at := serve(t, server.Options{Username: "asha", Password: "s3cr/et"}).Addr().String()
	expect(t, Access{URL: "nats://asha:s3cr%2Fet@" + at}, "")
	expect(t, Access{URL: at, User: "asha", Password: "s3cr/et"}, "")
	expect(t, Access{URL: "nats://asha:s3cret@" + at}, refused)
	expect(t, Access{URL: at}, refused)

	s := serve(t, server.Options{Authorization: "s3cret"})
	at = s.Addr().String()
	expect(t, Access{URL: "nats://s3cret@" + at}, "")
	expect(t, Access{URL: at, Token: "s3cret"}, "")
	expect(t, Access{URL: "s3cretly@" + at}, refused)
	s.Shutdown()
	expect(t, Access{URL: "nats://s3cret@" + at}, "no NATS server answers at "+at)
}

func TestAURLThatWouldSpillASecretIsRefused(t *testing.T) {
	for _, url := range []string{"asha:s3cr/et@h", "s3cr:12/et@h", "s3cr#et@h", "s3cr?et@h", "s3cr,et@h", "asha:s3cr%et@h", "nats://", "h,,h"} {
		if hosts, err := (Access{URL: url}).hosts(); err != errBadURL {
			t.Errorf("%s: got %q, %v", url, hosts, err)
		}
	}
	if hosts, _ := (Access{URL: "tls://asha:s3cr@et@a:1, s3cret@b:2,c"}).hosts(); hosts != "a:1, b:2, c" {
		t.Errorf("got %q", hosts)
	}
}

func TestCredentialsFiles(t *testing.T) {
	operator, account := testkit.Must(nkeys.CreateOperator()), testkit.Must(nkeys.CreateAccount())
	accounts, accountKey := &server.MemAccResolver{}, testkit.Must(account.PublicKey())
	if err := accounts.Store(accountKey, testkit.Must(jwt.NewAccountClaims(accountKey).Encode(operator))); err != nil {
		t.Fatal(err)
	}
	url := serve(t, server.Options{TrustedKeys: []string{testkit.Must(operator.PublicKey())}, AccountResolver: accounts}).ClientURL()
	creds := func(signer nkeys.KeyPair) string {
		user := testkit.Must(nkeys.CreateUser())
		return testkit.Write(t, "file", testkit.Must(jwt.FormatUserConfig(testkit.Must(jwt.NewUserClaims(testkit.Must(user.PublicKey())).Encode(signer)), testkit.Must(user.Seed()))))
	}
	expect(t, Access{URL: url, Creds: creds(account)}, "")
	expect(t, Access{URL: url, Creds: creds(testkit.Must(nkeys.CreateAccount()))}, refused)
	expect(t, Access{URL: url, Creds: testkit.Write(t, "file", []byte("s3cret"))}, "cannot connect")
	expect(t, Access{URL: url, Creds: filepath.Join(t.TempDir(), "absent.creds")}, "absent.creds")
}

func TestMutualTLS(t *testing.T) {
	private := testkit.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	cert := testkit.Write(t, "file", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: testkit.Must(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))}))
	key := testkit.Write(t, "file", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testkit.Must(x509.MarshalPKCS8PrivateKey(private))}))
	config := testkit.Must(server.GenTLSConfig(&server.TLSConfigOpts{CertFile: cert, KeyFile: key, CaFile: cert, Verify: true}))
	url := serve(t, server.Options{TLSConfig: config, TLSVerify: true, TLSTimeout: 10}).ClientURL()
	expect(t, Access{URL: url, CA: cert, Cert: cert, Key: key}, "")
	expect(t, Access{URL: url, Cert: cert, Key: key}, "--nats-ca")
	expect(t, Access{URL: url, CA: cert}, "cannot connect")
}

func TestAUserWithoutPermissionIsToldSo(t *testing.T) {
	deny := &server.Permissions{Publish: &server.SubjectPermission{Deny: []string{"ridesim.>"}}}
	s := serve(t, server.Options{Users: []*server.User{{Username: "asha", Password: "s3cret", Permissions: deny}}})
	b := testkit.Must(Connect(t.Context(), Access{URL: s.ClientURL(), User: "asha", Password: "s3cret"}))
	defer b.Close()
	b.Patience = 300 * time.Millisecond
	if _, err := b.Roll(t.Context(), func([]Card) bool { return false }); !strings.Contains(fmt.Sprint(err), "does not let this user") {
		t.Errorf("got %v", err)
	}
}
