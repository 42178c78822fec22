package web

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"ridesim/event"
	"ridesim/replay"
)

// A badQuery is a fault in a request's parameters.
type badQuery struct{ error }

// A query reads a request's parameters, and keeps the first fault for check.
type query struct {
	log    *replay.Log
	unread url.Values
	fault  error
}

func parseQuery(log *replay.Log, raw string) *query {
	values, err := url.ParseQuery(raw)
	return &query{log, values, err}
}

// check says what was wrong with the parameters read, or which was not expected.
func (q *query) check() error {
	for _, name := range slices.Sorted(maps.Keys(q.unread)) {
		q.note(fmt.Errorf("unexpected parameter %.40q", name))
	}
	if q.fault != nil {
		return badQuery{q.fault}
	}
	return nil
}

func (q *query) note(err error) { q.fault = cmp.Or(q.fault, err) }

func (q *query) has(name string) bool { return q.unread.Has(name) }

func (q *query) text(name string) string {
	values := q.unread[name]
	if delete(q.unread, name); len(values) != 1 {
		q.note(fmt.Errorf("the parameter %s must be given once", name))
		return ""
	}
	return values[0]
}

func (q *query) number(name string) int {
	text := q.text(name)
	n, err := strconv.Atoi(text)
	if err != nil {
		q.note(fmt.Errorf("%s is %.40q, and must be a whole number", name, text))
	}
	return n
}

func (q *query) day() int {
	day := q.number("day")
	q.note(q.log.CheckDay(day))
	return day
}

func (q *query) driver() event.Driver {
	id, err := q.log.Driver(q.number("driver"))
	q.note(err)
	return id
}
