package market

import (
	"fmt"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
)

// A Market is one day of a world. The zero day has not begun: call Open.
type Market struct {
	*World
	date       event.Date
	key        exact.Key // of the day, or of a branch's future
	conditions city.Conditions
	today      agenda
	now        event.Time
	pace       city.Pace

	riders   []city.Rider    // the whole day's, in order of time
	requests []event.Request // of the riders who have asked so far
	open     []openRequest   // oldest first

	drivers  []driver
	declined []memory         // by driver
	working  int              // drivers whose shift has not ended
	free     [][]event.Driver // by zone
	alarms   [][]event.Driver // by tick; an entry is stale if the driver is not due then

	round round
	heat  heatMaps
}

// New returns a market that can run any of the world's days, one after another.
func New(w *World) *Market {
	zones := w.City.Zones()
	return &Market{
		World: w, drivers: make([]driver, w.Drivers), declined: make([]memory, w.Drivers), free: make([][]event.Driver, zones), round: newRound(zones),
	}
}

// Open starts a day, with every driver at home. What happens on it depends on
// the date and the drivers' decisions, and on no earlier day.
func (m *Market) Open(date event.Date) {
	m.date, m.key = date, exact.NewKey(m.Seed, "day").With(int(date))
	m.conditions = m.City.Conditions(m.key.For("conditions"), date)
	m.readCalendar()
	m.now, m.working = -m.tick, m.Drivers
	m.riders, m.requests, m.open = m.riders[:0], m.requests[:0], m.open[:0]
	m.drawRiders(0)
	m.heat = heatMaps{}
	clear(m.declined)
	for _, lists := range [...][][]event.Driver{m.free, m.alarms} {
		for i := range lists {
			lists[i] = lists[i][:0]
		}
	}
	kind := 0
	if date.WeekendAt(0) {
		kind = 1
	}
	for id, w := range m.roster {
		m.drivers[id] = driver{zone: w.home, home: w.home, shiftEnd: w.start[kind] + w.length, stage: event.Starting, place: notFree}
		m.wakeAt(event.Driver(id), w.start[kind])
	}
}

// Next runs the city until some drivers have a turn, and returns their turns,
// which stay valid until the next call. It returns none when the day is over.
func (m *Market) Next() []event.Turn {
	m.round.turns = m.round.turns[:0]
	for len(m.round.turns) == 0 && (m.now < event.DayLength || m.working > 0 || len(m.open) > 0) {
		m.now += m.tick
		m.pace = m.City.Pace(m.date, m.now).Slowed(m.conditions.Slowdown(m.now))
		m.round.begin()
		m.wakeDrivers()
		m.dropEnded()
		m.admitRiders()
		newMap := m.now%event.HeatInterval == 0 && m.now < event.DayLength
		if newMap {
			m.publishHeat()
		}
		m.dispatch()
		if newMap && m.Follows != nil {
			m.rebalance()
		}
	}
	m.round.attachOffers()
	return m.round.turns
}

// Apply takes one decision for each turn that Next returned, in the same order.
// If one is illegal it changes nothing, and returns an [*IllegalError].
func (m *Market) Apply(decisions []event.Decision) error {
	if err := m.takeBids(decisions); err != nil {
		return err
	}
	for _, b := range m.round.bids {
		m.rank(b)
	}
	for i := range m.round.turns {
		m.settle(&m.round.turns[i], &m.round.slates[i], decisions[i].Action)
	}
	return nil
}

// An IllegalError is a decision that does not answer its turn.
type IllegalError struct {
	Driver event.Driver
	Time   event.Time
	Err    error
}

func (e *IllegalError) Error() string {
	return fmt.Sprintf("driver %d's decision at %s is illegal: %v", e.Driver.Number(), e.Time.Clock(), e.Err)
}

// Heat returns the day's heat maps so far.
func (m *Market) Heat() []event.Heat { return m.heat.maps }

// Requests returns the day's requests so far. All have ended once the day is over.
func (m *Market) Requests() []event.Request { return m.requests }

// Clone returns an independent market at the same moment, with the same turns to answer.
func (m *Market) Clone() *Market {
	c := *m
	c.riders, c.requests, c.open = slices.Clone(m.riders), slices.Clone(m.requests), slices.Clone(m.open)
	c.drivers, c.declined = slices.Clone(m.drivers), slices.Clone(m.declined)
	c.free, c.alarms = cloneLists(m.free), cloneLists(m.alarms)
	c.round, c.heat.maps = m.round.clone(), slices.Clip(m.heat.maps)
	return &c
}

// Rekey gives the rest of the day other riders and other travel times. The
// day's weather and level of demand stay. Markets given one future meet the same riders.
func (m *Market) Rekey(future int) {
	m.key = m.key.For("future").With(future)
	m.riders = m.riders[:len(m.requests)]
	m.drawRiders(m.now)
	for i := range m.open {
		m.open[i].key = m.key.With(int(m.open[i].key))
	}
}

func cloneLists(lists [][]event.Driver) [][]event.Driver {
	lists = slices.Clone(lists)
	for i := range lists {
		lists[i] = slices.Clone(lists[i])
	}
	return lists
}
