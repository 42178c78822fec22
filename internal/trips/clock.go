package trips

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ridesim/internal/trips/cell"
)

// A clock turns a batch's times into the city's.
type clock struct {
	order cell.Order
	zone  *time.Location // nil if not given
	// unmarkedUTC is set if times that name no zone are in UTC, and localEpoch if counts since 1970 are not.
	unmarkedUTC, localEpoch bool
}

// start reads when a trip starts, from one column or two.
func (c *clock) start(r *row) (cell.Time, bool) {
	t, ok := cell.ParseTime(r[start], c.order)
	if ok && r[date] != "" {
		var day cell.Time
		day, ok = cell.ParseTime(r[date], c.order)
		t.Seconds, t.HasDate = day.Seconds-day.Seconds%cell.Day+t.Seconds%cell.Day, day.HasDate
	}
	return t, ok && t.HasDate
}

// minutes returns the time from a trip's start to an end, which may be a time of day alone.
func (c *clock) minutes(from cell.Time, end string) (float64, bool) {
	to, ok := cell.ParseTime(end, c.order)
	seconds := (to.Seconds - to.Offset) - (from.Seconds - from.Offset)
	if !to.HasDate {
		seconds = (to.Seconds - from.Seconds%cell.Day + cell.Day) % cell.Day
	}
	return float64(seconds) / 60, ok
}

// isInstant reports whether a time is fixed to UTC, so that a time zone can move it.
func (c *clock) isInstant(t cell.Time) bool {
	return c.unmarkedUTC || t.Zoned && (!t.Epoch || !c.localEpoch)
}

// local returns what the city's clocks showed, in seconds since 1970.
func (c *clock) local(t cell.Time) int64 {
	if c.zone == nil || !c.isInstant(t) {
		return t.Seconds
	}
	_, offset := time.Unix(t.Seconds-t.Offset, 0).In(c.zone).Zone()
	return t.Seconds - t.Offset + int64(offset)
}

func (s *Source) settleTimes(b *batch) error {
	o, c := &s.options, &b.clock
	name := cell.Squash(b.name(start))
	c.localEpoch, c.unmarkedUTC = b.layout.localEpoch, o.UTC || strings.HasSuffix(name, "utc") || strings.HasSuffix(name, "gmt")
	if o.TimeZone != "" {
		c.zone, _ = time.LoadLocation(o.TimeZone) // Options.Check has loaded it.
	}
	dated := start
	if b.has(date) {
		dated = date
	}
	orderMatters, err := s.settleOrder(b, dated)
	if err != nil {
		return err
	}
	var readable, timed, instants, inUTC, epochs int
	example := ""
	for i := range b.sample {
		t, ok := c.start(&b.sample[i])
		if !ok {
			example = cmp.Or(example, b.sample[i][dated])
			continue
		}
		readable++
		timed += count(t.Seconds%cell.Day != 0)
		instants += count(c.isInstant(t))
		inUTC += count(c.isInstant(t) && t.Offset == 0)
		epochs += count(t.Epoch)
	}
	switch {
	case readable == 0 || 2*readable < len(b.values(start)):
		return fmt.Errorf("column %q holds values such as %.40q, which cannot be read as a date and time: write them like 2024-01-31 17:45, or name a column of dates with --column date=NAME", b.name(dated), example)
	case timed == 0:
		return fmt.Errorf("column %q holds dates with no time of day: name the times with --column start=NAME and the dates with --column date=NAME", b.name(start))
	case inUTC > 0 && c.zone == nil:
		return fmt.Errorf("column %q holds times in UTC or counted from 1970, such as %.40q: give the city's --time-zone, such as America/Chicago, or --time-zone UTC if they already show its clock", b.name(start), b.values(start)[0])
	}
	meaning := "the city's clock, as written"
	switch {
	case instants > 0 && c.zone != nil:
		meaning = "moved to the clock of " + o.TimeZone
	case epochs > 0:
		meaning = "counted from 1970 on the city's clock (" + b.layout.name + " layout)"
	case c.zone != nil:
		s.Warnings.Add("time_zone_unused", "The times in %q name no zone, so they are taken as the city's clock. If they are in UTC, add --utc.", b.name(start))
	}
	b.meanings[start], b.meanings[date] = meaning, "the date"
	if orderMatters {
		b.meanings[dated] += [cell.Orders]string{"; month first", "; day first", "; year first"}[c.order]
	}
	return nil
}

// dateEvidence is what a column's dates say about their order.
type dateEvidence struct {
	unread   [cell.Orders]int    // dates that another order reads and this one cannot
	failures [cell.Orders]string // one of them
	open     string              // a date that reads in two ways
	// Whether some dates are open, and whether some show their order: without and with slashes.
	someOpen, someClear [2]bool
}

func (e *dateEvidence) add(text string) {
	var readings []int64
	var read [cell.Orders]bool
	for order := range cell.Orders {
		if t, ok := cell.ParseTime(text, order); ok {
			read[order], readings = true, append(readings, t.Seconds)
		}
	}
	for order := range cell.Orders {
		if readings != nil && !read[order] {
			e.unread[order], e.failures[order] = e.unread[order]+1, text
		}
	}
	if spelling := count(strings.Contains(text, "/")); readings != nil && slices.Min(readings) != slices.Max(readings) {
		e.open, e.someOpen[spelling] = cmp.Or(e.open, text), true
	} else if read[cell.DayFirst] != read[cell.MonthFirst] {
		e.someClear[spelling] = true
	}
}

// settleOrder finds the one order in which the dates can be read, and reports whether it matters.
func (s *Source) settleOrder(b *batch, dated role) (matters bool, err error) {
	var e dateEvidence
	values, given := b.values(dated), s.options.DateOrder
	for _, text := range values {
		e.add(text)
	}
	var fitting []cell.Order
	for order := range cell.Orders {
		// A short year comes first only before dashes, unless the user says so.
		likely := given == "" && (order != cell.YearFirst || strings.Contains(e.open, "-"))
		// A stray date in a thousand neither settles the order nor upsets it.
		if (likely || order.String() == given) && e.unread[order] <= len(values)/1000 {
			fitting = append(fitting, order)
		} else if order.String() == given {
			return false, fmt.Errorf("--date-order %s does not fit %.40q in column %q", given, e.failures[order], b.name(dated))
		}
	}
	switch {
	case len(fitting) > 1 && fitting[0] == cell.MonthFirst && b.layout.monthFirst && strings.HasSuffix(e.open, "M"):
	case fitting == nil:
		return false, fmt.Errorf("column %q mixes dates like %.40q and %.40q: write them all in one order, such as 2024-01-31", b.name(dated), e.failures[cell.DayFirst], e.failures[cell.MonthFirst])
	case len(fitting) > 1 && e.open != "":
		return false, fmt.Errorf("nothing in column %q says how to read %.40q: pass --date-order %s or --date-order %s", b.name(dated), e.open, fitting[0], fitting[1])
	case given == "" && e.someClear[0] != e.someClear[1] && e.someOpen[count(e.someClear[0])]:
		s.Warnings.Add("dates_mixed", "Column %q spells dates in two ways, and only one shows its order. Both are read as %s.", b.name(dated), fitting[0])
	}
	b.clock.order = fitting[0]
	return e.open != "" || e.unread[cell.DayFirst] != e.unread[cell.MonthFirst], nil
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
