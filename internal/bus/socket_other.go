//go:build !linux

package bus

import "net"

// quiet changes nothing here: see socket_linux.go.
func quiet(conn net.Conn) net.Conn { return conn }
