package replay

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ridesim/event"
)

// A QueryError is a fault in what was asked of a log, and not in the log.
type QueryError struct{ error }

// Queryf formats a [QueryError].
func Queryf(format string, args ...any) error { return QueryError{fmt.Errorf(format, args...)} }

// A DecisionID names the nth decision of a driver's shift. All three count from 1.
type DecisionID struct{ Driver, Day, N int }

// ParseDecisionID reads DRIVER.DAY.N.
func ParseDecisionID(text string) (DecisionID, error) {
	var numbers []int
	fields := strings.Split(strings.TrimSpace(text), ".")
	for _, field := range fields {
		if n, err := strconv.Atoi(field); err == nil {
			numbers = append(numbers, n)
		}
	}
	if len(fields) != 3 || len(numbers) != 3 {
		return DecisionID{}, Queryf("%.40q is not a decision; write DRIVER.DAY.N, such as 17.3.12, as 'ridesim shift' lists them", text)
	}
	return DecisionID{numbers[0], numbers[1], numbers[2]}, nil
}

// Append spells the id as DRIVER.DAY.N.
func (id DecisionID) Append(b []byte) []byte {
	b = append(strconv.AppendInt(b, int64(id.Driver), 10), '.')
	b = append(strconv.AppendInt(b, int64(id.Day), 10), '.')
	return strconv.AppendInt(b, int64(id.N), 10)
}

func (id DecisionID) String() string { return string(id.Append(nil)) }

// MarshalText spells the id as DRIVER.DAY.N.
func (id DecisionID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads DRIVER.DAY.N.
func (id *DecisionID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseDecisionID(string(text))
	return err
}

// within says why a shift of so many decisions lacks this one, if it does.
func (id DecisionID) within(decisions int) error {
	if id.N < 1 || id.N > decisions {
		return Queryf("there is no decision %s: that shift has decisions %s to %s",
			id, DecisionID{id.Driver, id.Day, 1}, DecisionID{id.Driver, id.Day, decisions})
	}
	return nil
}

// driverOn returns the driver of a number, if the log has her shift on a day.
func (l *Log) driverOn(number, day int) (event.Driver, error) {
	id, err := l.Driver(number)
	if err = cmp.Or(err, l.CheckDay(day)); err != nil {
		return 0, QueryError{err}
	}
	return id, nil
}

// Step returns the step of a decision. It rebuilds no table.
func (l *Log) Step(id DecisionID) (*event.Step, error) {
	driver, err := l.driverOn(id.Driver, id.Day)
	if err != nil {
		return nil, err
	}
	day, err := l.Day(id.Day, One(driver))
	if err != nil {
		return nil, err
	}
	var shift event.Shift
	if err := l.Decode(&shift, day, driver); err != nil {
		return nil, err
	}
	if err := id.within(len(shift.Steps) - 1); err != nil {
		return nil, err
	}
	return &shift.Steps[id.N-1], nil
}
