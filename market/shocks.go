package market

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ridesim/city"
	"ridesim/event"
)

// Shocks are what happens to the city on given days, as a scenario spells it.
type Shocks struct {
	Downpours []Downpour `toml:"downpours" doc:"spells in which the whole city is slower and busier, on top of its own rain"`
	Crowds    []Crowd    `toml:"crowds" doc:"extra riders at one place, such as a match or, with last_day = \"end\", a new mall"`
	Closures  []Closure  `toml:"closures" doc:"closed corridors, which delay the drives that would use them"`
}

// When is the same hours on each of some days.
type When struct {
	Day     string `toml:"day" doc:"the first day: its number from 1, or its date"`
	LastDay string `toml:"last_day" doc:"the last day, or end for a lasting change; the first if left out"`
	From    string `toml:"from" doc:"the time of day at which it starts, as in 17:30; 04:00 if left out"`
	To      string `toml:"to" doc:"the time at which it stops; 04:00 of the next morning if left out"`
}

// A Downpour makes the whole city slower and busier.
type Downpour struct {
	When
	ExtraTime   float64 `toml:"extra_time" min:"0" max:"5" doc:"fraction added to travel times: 0.5 adds half"`
	ExtraDemand float64 `toml:"extra_demand" min:"-1" max:"5" doc:"fraction added to the number of riders"`
}

// A Crowd is extra riders to and from one place.
type Crowd struct {
	When
	Zone     string `toml:"zone" doc:"the place: a zone's name or id, or a landmark"`
	Arriving int    `toml:"arriving" min:"0" max:"5000000" doc:"mean riders a day who ask to go there"`
	Leaving  int    `toml:"leaving" min:"0" max:"5000000" doc:"mean riders a day who ask to be fetched from there"`
}

// A Closure delays the drives that would use a corridor.
type Closure struct {
	When
	Through      []string `toml:"through" doc:"two or more places along the corridor, in order"`
	ExtraMinutes int      `toml:"extra_minutes" min:"1" max:"600" doc:"what the way round adds to a drive"`
}

// Limits on shocks.
const (
	maxShocks      = 1000       // of each kind
	maxCorridor    = 100        // places
	maxCrowdRiders = 10_000_000 // on one day
)

// Calendar checks shocks whose figures are in range, and finds their places and
// dates in a run that begins on start.
func (s *Shocks) Calendar(m *city.Map, start event.Date) (c Calendar, err error) {
	c.downpours, err = schedule("downpours", s.Downpours, start, Downpour.resolve)
	if err != nil {
		return c, err
	}
	c.crowds, err = schedule("crowds", s.Crowds, start, func(c Crowd, h hours) (city.Crowd, error) { return c.resolve(m, h) })
	if err != nil {
		return c, err
	}
	c.closures, err = schedule("closures", s.Closures, start, func(c Closure, h hours) (closure, error) { return c.resolve(m, h) })
	return c, cmp.Or(err, c.check())
}

func schedule[S interface{ when() When }, E any](kind string, shocks []S, start event.Date, resolve func(S, hours) (E, error)) ([]entry[E], error) {
	if len(shocks) > maxShocks {
		return nil, fmt.Errorf("shocks.%s has %d items, and may have %d; use last_day for a run of days", kind, len(shocks), maxShocks)
	}
	entries := make([]entry[E], len(shocks))
	for i, shock := range shocks {
		e := &entries[i]
		e.name = fmt.Sprintf("shocks.%s[%d]", kind, i+1)
		h, err := shock.when().hours()
		if err == nil {
			e.first, e.last, err = shock.when().dates(start)
		}
		if err == nil {
			e.effect, err = resolve(shock, h)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.name, err)
		}
	}
	return entries, nil
}

// Dated returns the shocks of a run that begins on start, with each day's number replaced by its date.
func (s Shocks) Dated(start event.Date) Shocks {
	return Shocks{dated(s.Downpours, start), dated(s.Crowds, start), dated(s.Closures, start)}
}

func dated[S any, P interface {
	*S
	date(event.Date)
}](shocks []S, start event.Date) []S {
	shocks = slices.Clone(shocks)
	for i := range shocks {
		P(&shocks[i]).date(start)
	}
	return shocks
}

func (w *When) date(start event.Date) {
	for _, day := range []*string{&w.Day, &w.LastDay} {
		if date, err := parseDay("", *day, start); err == nil {
			*day = date.String()
		}
	}
}

// Len counts the shocks.
func (s Shocks) Len() int { return len(s.Downpours) + len(s.Crowds) + len(s.Closures) }

func (w When) when() When { return w }

func (w When) dates(start event.Date) (first, last event.Date, err error) {
	if first, err = parseDay("day", w.Day, start); err != nil || strings.EqualFold(strings.TrimSpace(w.LastDay), "end") {
		return first, endOfTime, err
	}
	if last, err = parseDay("last_day", cmp.Or(w.LastDay, w.Day), start); err == nil && last < first {
		err = fmt.Errorf("last_day is %s, which is before its first day, %s", last, first)
	}
	return first, last, err
}

const endOfTime = 1 << 30

func parseDay(key, text string, start event.Date) (event.Date, error) {
	text = strings.TrimSpace(text)
	if number, err := strconv.Atoi(text); err == nil && number >= 1 && number <= 1_000_000 {
		return start + event.Date(number-1), nil
	}
	if date, err := event.ParseDate(text); err == nil {
		return date, nil
	}
	return 0, fmt.Errorf("%s is %.40q, but must be a day's number from 1, or a date such as %s", key, text, start)
}

func (w When) hours() (hours, error) {
	from, fromErr := event.ParseClock(cmp.Or(w.From, "04:00"))
	to, toErr := event.ParseClock(cmp.Or(w.To, "04:00"))
	h, err := hours{from, cmp.Or(to, event.DayLength)}, cmp.Or(fromErr, toErr)
	if err == nil && h.from >= h.to {
		err = fmt.Errorf("from %s to %s is no part of one day, which runs from 04:00 to 04:00; split it there, or leave both out for the whole day", from.Clock(), to.Clock())
	}
	return h, err
}

func (d Downpour) resolve(h hours) (city.Spell, error) {
	if d.ExtraTime == 0 && d.ExtraDemand == 0 {
		return city.Spell{}, errors.New("it changes nothing; give extra_time, extra_demand or both")
	}
	rain := city.Rain{ExtraTime: d.ExtraTime, ExtraDemand: d.ExtraDemand}
	return rain.Spell(h.from, h.to), nil
}

func (c Crowd) resolve(m *city.Map, h hours) (city.Crowd, error) {
	switch {
	case c.Zone == "":
		return city.Crowd{}, errors.New("it has no place; give zone")
	case c.Arriving == 0 && c.Leaving == 0:
		return city.Crowd{}, errors.New("it has no riders; give arriving, leaving or both")
	}
	zone, err := m.Find(c.Zone)
	return city.Crowd{Zone: zone, From: h.from, To: h.to, Arriving: float64(c.Arriving), Leaving: float64(c.Leaving)}, err
}

func (c Closure) resolve(m *city.Map, h hours) (closure, error) {
	closed := closure{hours: h, delay: event.Time(c.ExtraMinutes) * event.Minute}
	if len(c.Through) < 2 || len(c.Through) > maxCorridor {
		return closed, fmt.Errorf("through must list from 2 to %d places, not %d", maxCorridor, len(c.Through))
	}
	for i, name := range c.Through {
		zone, err := m.Find(name)
		if err != nil {
			return closed, err
		}
		if i > 0 && zone == closed.through[i-1] {
			return closed, fmt.Errorf("%.60q and %.60q are both in %s; name places in different zones", c.Through[i-1], name, m.Places[zone].Name)
		}
		closed.through = append(closed.through, zone)
	}
	return closed, nil
}
