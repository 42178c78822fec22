package drivers

import (
	"fmt"
	"math"
	"slices"

	"ridesim/city"
	"ridesim/event"
)

// A q table is four small tables, one after another, and a value sums a cell of
// each. One big table would starve on a driver's few dozen decisions a day.
//
//	what she does × the heat map's wait where it leaves her
//	the time left in her shift × the drive home
//	time of day × region
//	zone
const (
	waitLevels = 7 // each a doubling
	leftLevels = 5 // from 0, 1, 4, 9 and 16 times levelMinutes
	homeLevels = 5 // each of levelMinutes
	slots      = 8 // each of slotMinutes

	levelMinutes = 15
	slotMinutes  = 24 * 60 / slots

	firstHomeCell   = int(deeds) * waitLevels
	firstRegionCell = firstHomeCell + leftLevels*homeLevels
)

// A deed is a kind of option. Waiting with no offer hints at a dead spot, and declining at a busy one.
type deed int

const (
	waiting deed = iota
	declining
	moving
	riding
	deeds
)

func deedOf(v *View, o *Option) deed {
	switch {
	case o.Verb == event.Take:
		return riding
	case o.Verb == event.Go:
		return moving
	case len(v.Offers) > 0:
		return declining
	}
	return waiting
}

func waitCell(d deed, doublings float64) int32 {
	return int32(int(d)*waitLevels + min(int(doublings), waitLevels-1))
}

func homeCell(left, homeMinutes float64) int32 {
	const perMinute = 1.0 / levelMinutes
	leftLevel := min(int(math.Sqrt(left*perMinute)), leftLevels-1)
	return int32(firstHomeCell + leftLevel*homeLevels + min(int(homeMinutes*perMinute), homeLevels-1))
}

func regionCell(m *city.Map, z event.Zone, sinceDawn float64) int32 {
	return int32(firstRegionCell + min(int(sinceDawn)/slotMinutes, slots-1)*m.Regions + int(m.Places[z].Region))
}

func zoneCell(m *city.Map, z event.Zone) int32 {
	return int32(firstRegionCell + m.Regions*slots + int(z))
}

func (*q) Layout(m *city.Map) (cells, parts int) { return int(zoneCell(m, 0)) + m.Zones(), 4 }

func (*q) CellName(m *city.Map, cell int) string {
	if z := cell - int(zoneCell(m, 0)); z >= 0 {
		return "being in " + m.Places[z].Name
	}
	if n := cell - firstRegionCell; n >= 0 {
		from := event.Time(n/m.Regions*slotMinutes) * event.Minute
		return fmt.Sprintf("being around %s, %s–%s", regionName(m, n%m.Regions), from.Clock(), (from + slotMinutes*event.Minute).Clock())
	}
	if n := cell - firstHomeCell; n >= 0 {
		home := minutesAt(n%homeLevels, homeLevels, func(level int) float64 { return float64(level * levelMinutes) })
		left := minutesAt(n/homeLevels, leftLevels, func(level int) float64 { return float64(level * level * levelMinutes) })
		return fmt.Sprintf("being %s from home with %s left", home, left)
	}
	doing := [deeds]string{"waiting", "declining", "driving empty to", "ending a ride"}[cell/waitLevels]
	wait := minutesAt(cell%waitLevels, waitLevels, func(level int) float64 { return shortWait * float64(int(1)<<level-1) })
	return fmt.Sprintf("%s where the heat map's wait is %s", doing, wait)
}

// minutesAt spells the range of one of so many levels, given where each starts.
func minutesAt(level, levels int, start func(level int) float64) string {
	switch level {
	case 0:
		return fmt.Sprintf("under %g min", start(1))
	case levels - 1:
		return fmt.Sprintf("over %g min", start(level))
	}
	return fmt.Sprintf("%g–%g min", start(level), start(level+1))
}

// regionName names a region after its best-known zone: the one that the most moves lead to.
func regionName(m *city.Map, region int) string {
	arrivals := make([]int, m.Zones())
	for z, moves := range m.Moves {
		for _, to := range append(moves[:len(moves):len(moves)], event.Zone(z)) {
			if int(m.Places[to].Region) == region {
				arrivals[to]++
			}
		}
	}
	return m.Places[slices.Index(arrivals, slices.Max(arrivals))].Name
}
