package bus

import (
	"cmp"
	"io"
	"net"
	"syscall"
	"unsafe"
)

// quiet returns a TCP connection whose reads and writes leave Go's monitor thread asleep.
//
// An ordinary system call wakes it, in case the call blocks, and it then polls every 20 µs.
// A process that sleeps between ticks would pay for that at each, and be pushed from core to
// core. Go's sockets never block, so their calls need no watching.
func quiet(conn net.Conn) net.Conn {
	if tcp, ok := conn.(*net.TCPConn); ok {
		if raw, err := tcp.SyscallConn(); err == nil {
			return quietConn{conn, raw}
		}
	}
	return conn
}

type quietConn struct {
	net.Conn
	raw syscall.RawConn
}

func (c quietConn) Read(b []byte) (int, error) {
	n, err := transfer(c.raw.Read, syscall.SYS_READ, b)
	if n == 0 && len(b) > 0 {
		return 0, cmp.Or(err, io.EOF)
	}
	return n, err
}

func (c quietConn) Write(b []byte) (written int, err error) {
	for n := 0; written < len(b) && err == nil; written += n {
		n, err = transfer(c.raw.Write, syscall.SYS_WRITE, b[written:])
	}
	return written, err
}

// transfer makes one read or write, once the socket is ready for it.
func transfer(whenReady func(func(fd uintptr) bool) error, call uintptr, b []byte) (int, error) {
	var n uintptr
	var errno syscall.Errno
	err := whenReady(func(fd uintptr) bool {
		for errno = syscall.EINTR; errno == syscall.EINTR; {
			n, _, errno = syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b)))
		}
		return errno != syscall.EAGAIN
	})
	if err != nil || errno != 0 {
		return 0, cmp.Or[error](err, errno)
	}
	return int(n), nil
}
