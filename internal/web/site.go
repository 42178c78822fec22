package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"sync"
	"time"

	"ridesim/internal/web/sketch"
	"ridesim/replay"
)

//go:embed assets/index.html assets/css assets/fonts assets/js
var embedded embed.FS

var assets, _ = fs.Sub(embedded, "assets")

// Bounds on work. A request also stops when its browser goes away.
const (
	// maxWait bounds one request, with its time in the queue.
	maxWait = 5 * time.Minute
	// maxQueue bounds the requests that wait or work in a lane.
	maxQueue = 32
)

// A site answers questions about one log.
type site struct {
	// reading is held for reading by all who use log.
	reading sync.RWMutex
	log     *replay.Log
	path    string
	history history
	sketch  func() *sketch.Sketch
}

func newSite(log *replay.Log, path string) *site {
	return &site{log: log, path: path, sketch: sync.OnceValue(func() *sketch.Sketch { return sketch.Draw(log.Map) })}
}

// An endpoint returns the JSON value that answers a query.
type endpoint func(context.Context, *query) (any, error)

func (s *site) routes() http.Handler {
	// Slow forks have a lane of their own, so that they hold up no click.
	ready, reads, forks := newLane(maxQueue), newLane(4), newLane(1)
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(assets))
	mux.Handle("GET /api/run", s.serve(ready, s.run))
	mux.Handle("GET /api/overview", s.serve(ready, s.overview))
	mux.Handle("GET /api/driver", s.serve(reads, s.driver))
	mux.Handle("GET /api/traffic", s.serve(reads, s.traffic))
	mux.Handle("GET /api/worth", s.serve(reads, s.worth))
	mux.Handle("GET /api/highlights", s.serve(reads, s.highlights))
	mux.Handle("GET /api/find", s.serve(reads, s.find))
	mux.Handle("GET /api/shift", s.serve(reads, s.shift))
	mux.Handle("GET /api/blame", s.serve(reads, s.blame))
	mux.Handle("GET /api/fork", s.serve(forks, s.fork))
	return mux
}

func (s *site) serve(l lane, answer endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), maxWait)
		defer cancel()
		var body []byte
		err := l.do(ctx, func() (err error) {
			body, err = s.ask(ctx, answer, r.URL.RawQuery)
			return err
		})
		switch {
		case err == nil:
			reply(w, http.StatusOK, body)
		case errors.As(err, new(replay.QueryError)):
			fail(w, http.StatusBadRequest, err.Error())
		case errors.Is(err, errBusy):
			fail(w, http.StatusTooManyRequests, err.Error())
		case errors.Is(err, context.DeadlineExceeded):
			fail(w, http.StatusServiceUnavailable, fmt.Sprintf("it took over %v; the command line has no such limit", maxWait))
		default:
			fail(w, http.StatusInternalServerError, err.Error())
		}
	}
}

func (s *site) ask(ctx context.Context, answer endpoint, rawQuery string) ([]byte, error) {
	s.reading.RLock()
	defer s.reading.RUnlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	value, err := answer(ctx, parseQuery(s.log, rawQuery))
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func reply(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

func fail(w http.ResponseWriter, status int, why string) {
	body, _ := json.Marshal(map[string]string{"error": why})
	reply(w, status, body)
}

// A lane lets so many requests work at once, and a few more wait.
type lane struct{ admitted, working chan struct{} }

var errBusy = errors.New("too many requests are waiting; try again in a moment")

func newLane(width int) lane {
	return lane{make(chan struct{}, maxQueue), make(chan struct{}, width)}
}

func (l lane) do(ctx context.Context, work func() error) error {
	select {
	case l.admitted <- struct{}{}:
		defer func() { <-l.admitted }()
	default:
		return errBusy
	}
	select {
	case l.working <- struct{}{}:
		defer func() { <-l.working }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
