package market

import (
	"ridesim/city"
	"ridesim/event"
)

// A closure is a closed corridor. The map does not show it, so neither drivers
// nor the platform see its delay coming.
type closure struct {
	hours
	through []event.Zone
	delay   event.Time
}

// The map has no roads. A drive is taken to use a stretch if going along it is
// at most this many percent longer than the drive.
const corridorSlack = 10

// delay returns what closed corridors add to a drive that is begun now.
func (m *Market) delay(from, to event.Zone) (delay event.Time) {
	for i := range m.today.closures {
		if c := &m.today.closures[i]; c.from <= m.now && m.now < c.to && c.blocks(m.City.Map, from, to) {
			delay += c.delay
		}
	}
	return delay
}

// blocks reports whether a drive uses any stretch of the corridor, in either direction.
func (c *closure) blocks(m *city.Map, from, to event.Zone) bool {
	metres := func(a, b event.Zone) int32 {
		if a == b {
			return 0
		}
		return m.Leg(a, b).Metres
	}
	uses := func(a, b event.Zone) bool {
		return 100*(metres(from, a)+metres(a, b)+metres(b, to)) <= (100+corridorSlack)*metres(from, to)
	}
	for i, z := range c.through[1:] {
		if uses(c.through[i], z) || uses(z, c.through[i]) {
			return true
		}
	}
	return false
}
