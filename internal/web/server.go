// Package web shows a log in a browser, and writes reports that need no server.
//
// It computes no figure. The JSON API returns what the command line prints and what
// package portrait counts, and the pages in assets/ draw it. A report is the same pages with their answers built in.
package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"ridesim/replay"
)

// A Server serves the pages of one log.
type Server struct {
	listener net.Listener
	guard    guard
	http     *http.Server
	site     *site
	stop     context.CancelFunc
}

// Listen claims an address such as 127.0.0.1:8080. Port 0 picks a free one.
func Listen(address string) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, errors.Unwrap(err))
	}
	name, _, _ := net.SplitHostPort(address)
	return &Server{listener: listener, guard: guard{name, !listener.Addr().(*net.TCPAddr).IP.IsLoopback()}}, nil
}

// URL returns the address to open on this machine.
func (s *Server) URL() string {
	addr := s.listener.Addr().(*net.TCPAddr)
	host := addr.IP.String()
	if addr.IP.IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(addr.Port)) + "/"
}

// Exposed reports whether other machines can reach the server.
func (s *Server) Exposed() bool { return s.guard.exposed }

// Show starts to serve a log, which users know by a path. A live one is followed until its run completes.
func (s *Server) Show(ctx context.Context, log *replay.Log, path string, live bool) {
	ctx, s.stop = context.WithCancel(ctx)
	s.site = newSite(log, path)
	s.site.history.ranks = true
	s.site.history.follow(ctx, log, live)
	s.http = &http.Server{
		Handler: s.guard.protect(gzhttp.GzipHandler(s.site.routes())), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, WriteTimeout: maxWait + time.Minute, MaxHeaderBytes: 64 << 10,
	}
	go func() { _ = s.http.Serve(s.listener) }()
}

// Reopen holds requests back while open replaces the log of a complete run with another handle on it.
func (s *Server) Reopen(open func() (*replay.Log, error)) error {
	<-s.site.history.done
	s.site.reading.Lock()
	defer s.site.reading.Unlock()
	log, err := open()
	if err == nil {
		s.site.log = log
	}
	return err
}

// Close stops all work, so that the log may be closed.
func (s *Server) Close() error {
	if s.site == nil {
		return s.listener.Close()
	}
	s.stop()
	err := s.http.Close()
	<-s.site.history.done
	s.site.reading.Lock()
	defer s.site.reading.Unlock()
	return err
}
