package market

import (
	"ridesim/event"
)

// Rebalancing is how the platform moves the idle drivers who follow its advice.
type Rebalancing struct {
	ForecastMinutes int     `toml:"forecast_minutes" min:"5" max:"240" doc:"how far ahead the platform looks when it advises drivers of policy rebalance"`
	RebalanceKm     float64 `toml:"rebalance_km" min:"0" max:"100" doc:"the longest move that it advises, by road"`
}

// rebalance sends idle followers from zones that will have more drivers than
// requests to zones that will have fewer: as many as it can, in the least total time.
func (m *Market) rebalance() {
	horizon := m.now + event.Time(m.ForecastMinutes)*event.Minute
	idle := func(id event.Driver) bool {
		d := &m.drivers[id]
		if d.turn != 0 && (m.round.slates[d.turn-1].count > 0 || m.round.turns[d.turn-1].Advised) {
			return false
		}
		return d.shiftEnd > horizon && m.Follows(id)
	}
	t := &m.round.transport
	t.reset(m.moves)
	for z, short := range m.shortfall(horizon) {
		if short >= 1 {
			t.addNeed(event.Zone(z), alike, int32(short))
		}
		for _, id := range m.free[z] {
			if short <= -1 && idle(id) {
				t.addStock(event.Zone(z), alike, 1)
				short++
			}
		}
	}
	t.solve(nil)
	key := m.key.For("advice").With(int(m.now))
	for need := range int32(len(t.needs)) {
		for s := t.take(need); s != nil; s = t.take(need) {
			key = key.With(0)
			m.advise(drawDriver(m.free[s.zone], key, idle), t.needs[need].zone)
		}
	}
}

// shortfall returns the requests that each zone can expect until a moment, less
// the drivers who are there or will be by then. The forecast knows the city's true
// demand by zone and hour, and the crowds on the calendar, but not the weather.
func (m *Market) shortfall(until event.Time) []float64 {
	short := make([]float64, m.City.Zones())
	for from := m.now; from < min(until, event.DayLength); {
		to := min(until, from-from%event.Hour+event.Hour)
		riders, weekend, hour := float64(m.RequestsPerDay)*float64(to-from)/float64(event.Hour), m.date.WeekendAt(from), from.ClockHour()
		for z := range short {
			short[z] += float64(riders * m.City.Rate(event.Zone(z), weekend, hour))
		}
		from = to
	}
	for _, c := range m.today.crowds {
		short[c.Zone] += c.Leaving * float64(max(min(c.To, until)-max(c.From, m.now), 0)) / float64(c.To-c.From)
	}
	for i := range m.drivers {
		if d := &m.drivers[i]; d.shiftEnd > until && (d.place != notFree || d.due <= until) {
			short[d.zone]--
		}
	}
	return short
}

// advise gives a free driver a chance to move, with the platform's advice.
func (m *Market) advise(id event.Driver, to event.Zone) {
	d := &m.drivers[id]
	if d.turn == 0 {
		m.callOn(id, event.Free)
	}
	turn := &m.round.turns[d.turn-1]
	turn.Advised, turn.Advice = true, to
}
