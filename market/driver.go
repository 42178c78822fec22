package market

import (
	"slices"

	"ridesim/event"
	"ridesim/internal/reuse"
	"ridesim/internal/warm"
)

// A driver is what the market knows of one. While she drives, zone is where she will arrive.
type driver struct {
	zone, home event.Zone
	// stage is that of the turn she gets when due.
	stage event.Stage
	// place is her index among her zone's free drivers.
	place int32
	// turn is 1 + the index of her turn in this round, or 0.
	turn          int32
	due, shiftEnd event.Time
	last          event.Outcome
	// declines counts the requests that she has declined, and none is from declinedBelow on.
	declines, declinedBelow int32

	_ [4]byte // so that each fills one cache line
}

const notFree = -1

// A memory holds the latest requests that a driver declined, each plus 1. She is not shown them again.
type memory [16]int32

func (m *Market) decline(id event.Driver, request int32) {
	d := &m.drivers[id]
	m.declined[id][uint32(d.declines)%uint32(len(memory{}))] = request + 1
	d.declines, d.declinedBelow = d.declines+1, max(d.declinedBelow, request+1)
}

func (m *Market) hasDeclined(id event.Driver, request int32) bool {
	return request < m.drivers[id].declinedBelow && slices.Contains(m.declined[id][:], request+1)
}

// wakeAt makes a driver due at the first tick that is after now and not before t.
func (m *Market) wakeAt(id event.Driver, t event.Time) {
	tick := (max(t, m.now+1, 0) + m.tick - 1) / m.tick
	for int(tick) >= len(m.alarms) {
		m.alarms = append(m.alarms, nil)
	}
	m.drivers[id].due = tick * m.tick
	m.alarms[tick] = append(m.alarms[tick], id)
}

// wakeDrivers gives a turn to each driver who is due.
func (m *Market) wakeDrivers() {
	if int(m.now/m.tick) >= len(m.alarms) {
		return
	}
	alarms, lines := m.alarms[m.now/m.tick], m.round.lines
	for _, id := range alarms {
		lines = append(lines, warm.At(&m.drivers[id]))
	}
	m.round.lines = lines.Fetch()
	for _, id := range alarms {
		d := &m.drivers[id]
		if d.due != m.now || d.turn != 0 {
			continue
		}
		if d.stage != event.Starting && m.now >= d.shiftEnd {
			m.leaveZone(id)
			m.callOn(id, event.Ending).Homeward = m.homeward(id)
			continue
		}
		if turn := m.callOn(id, d.stage); d.stage == event.Starting {
			turn.ShiftEnd, d.stage = d.shiftEnd, event.Free
		}
		if d.place == notFree {
			d.place = int32(len(m.free[d.zone]))
			m.free[d.zone] = append(m.free[d.zone], id)
		}
	}
}

// callOn adds a turn for a driver to this round, and tells her of her last outcome.
func (m *Market) callOn(id event.Driver, stage event.Stage) *event.Turn {
	d, r := &m.drivers[id], &m.round
	turn := reuse.Extend(&r.turns)
	*turn = event.Turn{}
	reuse.Extend(&r.slates).count = 0
	turn.Driver, turn.Time, turn.Stage, turn.Zone = id, m.now, stage, d.zone
	turn.Last = d.last
	d.last = event.Outcome{}
	d.turn = int32(len(r.turns))
	return turn
}

// leaveZone takes a driver off the list of the free, if she is on it.
func (m *Market) leaveZone(id event.Driver) {
	if d := &m.drivers[id]; d.place != notFree {
		last := len(m.free[d.zone]) - 1
		m.swapFree(d, last)
		m.free[d.zone], d.place = m.free[d.zone][:last], notFree
	}
}

// swapFree moves a free driver to another place in her zone's list.
func (m *Market) swapFree(d *driver, place int) {
	list := m.free[d.zone]
	list[d.place], list[place] = list[place], list[d.place]
	m.drivers[list[d.place]].place, d.place = d.place, int32(place)
}
