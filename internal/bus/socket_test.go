package bus

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"
)

func quietPair(t *testing.T) (near, far net.Conn) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if near, err = (quietDialer{}).Dial("tcp", listener.Addr().String()); err == nil {
		far, err = listener.Accept()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { near.Close(); far.Close() })
	return near, quiet(far)
}

func TestAQuietSocketCarriesMoreThanItsBuffersHold(t *testing.T) {
	near, far := quietPair(t)
	sent := noise(16 << 20)
	go func() {
		defer near.Close()
		_, _ = near.Write(sent)
	}()
	if got, err := io.ReadAll(far); err != nil || !bytes.Equal(got, sent) {
		t.Errorf("got %d of %d bytes, and %v", len(got), len(sent), err)
	}
}

func TestAQuietSocketKeepsItsDeadlinesAndReportsAHangUp(t *testing.T) {
	near, far := quietPair(t)
	_ = near.SetDeadline(time.Now().Add(20 * time.Millisecond))
	if n, err := near.Write(make([]byte, 64<<20)); !errors.Is(err, os.ErrDeadlineExceeded) || n == 64<<20 {
		t.Errorf("a write that nobody reads gave %d, %v", n, err)
	}
	if _, err := near.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a read of nothing gave %v", err)
	}
	far.Close()
	_ = near.SetDeadline(time.Now().Add(30 * time.Second))
	if _, err := near.Write(make([]byte, 64<<20)); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a write after the hang-up gave %v", err)
	}
}
