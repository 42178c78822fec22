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
		return replay.Queryf("%w", q.fault)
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

func (q *query) textOrEmpty(name string) string {
	if !q.has(name) {
		return ""
	}
	return q.text(name)
}

func (q *query) number(name string) int {
	text := q.text(name)
	n, err := strconv.Atoi(text)
	if err != nil {
		q.note(fmt.Errorf("%s is %.40q, and must be a whole number", name, text))
	}
	return n
}

func (q *query) within(name string, low, high int) int {
	n := q.number(name)
	if n < low || n > high {
		q.note(fmt.Errorf("%s is %d, and here must be from %d to %d", name, n, low, high))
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

func (q *query) decision() replay.DecisionID {
	id, err := replay.ParseDecisionID(q.text("decision"))
	q.note(err)
	return id
}

// optional parses a parameter that may be left out.
func optional[T any](q *query, name string, parse func(string) (T, error)) *T {
	if !q.has(name) {
		return nil
	}
	value, err := parse(q.text(name))
	q.note(err)
	return &value
}
