package city

import (
	"slices"

	"ridesim/event"
)

// A Map is all that drivers know of the city: it says nothing of demand. Each
// log keeps its map, so that replay never depends on [City.Build].
type Map struct {
	Name      string     `json:"name"`
	Currency  string     `json:"currency"`
	Places    []Place    `json:"places"` // by event.Zone
	Landmarks []Landmark `json:"landmarks,omitempty"`
	// Legs holds the drive from each zone to each, at from*len(Places)+to. A
	// leg from a zone to itself is a typical drive within it.
	Legs []Leg `json:"-"`
	// Paces holds travel times in thousandths of Leg.Seconds, on weekdays and
	// at weekends, by clock hour.
	Paces [2][24]int32 `json:"paces"`
	// Moves lists where a free driver in each zone considers driving: its
	// neighbours, nearest first, then a few distant hubs. Never the zone itself.
	Moves [][]event.Zone `json:"moves"`
	// Regions counts the compact groups of zones, of similar demand, that Place.Region numbers.
	Regions int `json:"regions"`
}

// A Place is a zone as the map shows it. Lat and Lon are both zero if it is not located.
type Place struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Aliases []string `json:"aliases,omitempty"`
	Lat     float64  `json:"lat"`
	Lon     float64  `json:"lon"`
	AreaKm2 float64  `json:"area_km2"`
	Region  uint8    `json:"region"`
	Outline Outline  `json:"outline,omitempty"`
}

// Located reports whether the place's position is known.
func (p *Place) Located() bool { return p.Lat != 0 || p.Lon != 0 }

// A Leg is one drive by road. Seconds holds at the city's reference speed.
type Leg struct {
	Metres  int32
	Seconds event.Time
}

// Bounds on a leg, and on a pace.
const (
	maxMetres  = 2_000_000
	maxSeconds = event.DayLength
	maxPace    = 10_000_000
)

// Km returns the leg's length.
func (l Leg) Km() float64 { return float64(float64(l.Metres) * 0.001) }

// Zones returns the number of zones.
func (m *Map) Zones() int { return len(m.Places) }

// Inbound returns the legs at to*len(Places)+from, so that all the drives to one
// zone lie together. It is Legs itself if each drive is the same both ways.
func (m *Map) Inbound() []Leg {
	n, inbound := m.Zones(), m.Legs
	for to := range n {
		for from := range to {
			if there, back := m.Legs[from*n+to], m.Legs[to*n+from]; there != back {
				if &inbound[0] == &m.Legs[0] {
					inbound = slices.Clone(m.Legs)
				}
				inbound[to*n+from], inbound[from*n+to] = there, back
			}
		}
	}
	return inbound
}

// Leg returns the drive from one zone to another.
func (m *Map) Leg(from, to event.Zone) Leg { return *m.LegAt(from, to) }

// LegAt returns where [Map.Leg] is kept.
func (m *Map) LegAt(from, to event.Zone) *Leg { return &m.Legs[int(from)*len(m.Places)+int(to)] }

// A Pace is the state of traffic: travel time in thousandths of Leg.Seconds.
type Pace int32

// Pace returns the usual pace, in dry weather, at a moment that may be past the day's end.
func (m *Map) Pace(date event.Date, t event.Time) Pace {
	return Pace(m.Paces[dayKind(date.WeekendAt(t))][t.ClockHour()])
}

// Slowed returns the pace at which drives take the given percentage of their time.
func (p Pace) Slowed(percent int32) Pace { return Pace(min(int64(p)*int64(percent)/100, maxPace)) }

// Time returns how long a leg takes: at least a second, and at most a day.
func (p Pace) Time(l Leg) event.Time {
	return event.Time(min((uint64(p)*uint64(l.Seconds)+999)/1000, uint64(maxSeconds)))
}

// dayKind indexes tables that hold weekdays, then weekends.
func dayKind(weekend bool) int {
	if weekend {
		return 1
	}
	return 0
}
