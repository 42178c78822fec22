package drivers

import (
	"fmt"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/learner"
)

// A q table is a price and three small tables, one after another, and a value
// sums a cell of each. One big table would starve on a driver's few dozen decisions a day.
//
//	the price of the heat map's wait where an option leaves her
//	what she does × that wait
//	time of day × region
//	zone
const (
	waitLevels = 7 // each a doubling
	slots      = 8 // each of slotMinutes

	slotMinutes = 24 * 60 / slots

	priceCell       = 0
	firstWaitCell   = priceCell + 1
	firstRegionCell = firstWaitCell + int(deeds)*waitLevels
)

// A layout is what places one map's zones in the table.
type layout struct {
	regionOf      []uint8 // by zone: the map's, but close together in memory
	regions       int
	firstZoneCell int
}

// A deed is a kind of option. Waiting with no offer hints at a dead spot, and declining at a busy one.
type deed uint8

const (
	waiting deed = iota
	declining
	moving
	riding
	deeds
)

// waitCellsAt returns, by verb, where the cells of its deed at a turn start. A [waitLevel] counts from there.
func waitCellsAt(v *View) *[4]int32 { return &waitCellsByOffers[min(len(v.Offers), 1)] }

var waitCellsByOffers = [2][4]int32{
	{event.Wait: waiting.cells(), event.Go: moving.cells()},
	{event.Wait: declining.cells(), event.Go: moving.cells(), event.Take: riding.cells()},
}

func (d deed) cells() int32 { return firstWaitCell + int32(d)*waitLevels }

func waitLevel(doublings float64) int32 { return min(int32(doublings), waitLevels-1) }

// slotCells returns where the cells of a time of day start. A region counts from there.
func (l *layout) slotCells(sinceDawn float64) int32 {
	return int32(firstRegionCell + min(int(sinceDawn*(1.0/slotMinutes)), slots-1)*l.regions)
}

func (l *layout) zoneCell(z event.Zone) int32 { return int32(l.firstZoneCell + int(z)) }

func (l *layout) Layout(m *city.Map) learner.Shape {
	*l = layout{regions: m.Regions, firstZoneCell: firstRegionCell + m.Regions*slots}
	for i := range m.Places {
		l.regionOf = append(l.regionOf, m.Places[i].Region)
	}
	return learner.Shape{Cells: l.firstZoneCell + m.Zones(), Parts: 4, Priced: true}
}

func (l *layout) CellName(m *city.Map, cell int) string {
	if z := cell - l.firstZoneCell; z >= 0 {
		return "being in " + m.Places[z].Name
	}
	if n := cell - firstRegionCell; n >= 0 {
		from := event.Time(n/m.Regions*slotMinutes) * event.Minute
		return fmt.Sprintf("being around %s, %s–%s", regionName(m, n%m.Regions), from.Clock(), (from + slotMinutes*event.Minute).Clock())
	}
	if n := cell - firstWaitCell; n >= 0 {
		doing := [deeds]string{"waiting", "declining", "driving empty to", "ending a ride"}[n/waitLevels]
		return fmt.Sprintf("%s where the heat map's wait is %s", doing, waitRange(n%waitLevels))
	}
	return "the price of waiting, by the heat map"
}

func waitRange(level int) string {
	start := func(level int) float64 { return shortWait * float64(int(1)<<level-1) }
	switch level {
	case 0:
		return fmt.Sprintf("under %g min", start(1))
	case waitLevels - 1:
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
