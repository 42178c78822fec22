package drivers

import (
	"math"

	"ridesim/event"
)

// A spot is what q makes of one zone as of one heat map. Many options lead there meanwhile, so it is worked out once.
type spot struct {
	serial              int32 // of the outlook that it was read from
	level, region, cell int32 // for [waitCellsAt] and [layout.slotCells], and the zone's own
	// wait and demand are in doublings, and wait counts from usualWait. amount is wait in the unit that has a price.
	wait, demand, crowding, amount float64
	// elbow is, by verb, the square root of the other drivers free there. It is 0 for a ride.
	elbow [event.Rest + 1]float64
}

// spots are a group's, for one turn at a time.
type spots struct {
	// Each of these is of whichever outlook last asked for it.
	byZone   []spot
	bearings []bearing

	serial int32 // of the latest turn's outlook
	// untilAll counts down the options valued under it. At 0 or below, every spot is of that outlook.
	untilAll int
}

// Once a fleet has asked about so many options to a zone, reading all the spots is cheaper than checking each.
const optionsPerZone = 5

// survey returns a turn's bearing, and the spots by zone. Those that her options touch are up to date.
func (p *q) survey(v *View) (*bearing, []spot) {
	s, outlook := &v.group.spots, v.Outlook(&p.Smoothing)
	if s.byZone == nil {
		s.byZone, s.bearings = make([]spot, v.Map.Zones()), make([]bearing, v.Map.Zones())
	}
	if s.serial != outlook.serial {
		s.serial, s.untilAll = outlook.serial, optionsPerZone*len(s.byZone)
	}
	if s.untilAll > 0 {
		s.update(v, outlook, &p.layout)
	}
	courtesy := &s.bearings[v.Zone]
	if courtesy.serial != s.serial {
		courtesy.take(&p.Manners, p.Courtesy, v.group.fleet.Plan.StartingRate, outlook.Busy, &s.byZone[v.Zone])
	}
	return courtesy, s.byZone
}

// update reads the stale spots that a turn's options touch, or all of them.
func (s *spots) update(v *View, outlook *Outlook, l *layout) {
	touch := func(z event.Zone) {
		if there := &s.byZone[z]; there.serial != s.serial {
			there.read(z, outlook, v.Heat, l)
		}
	}
	touch(v.Zone)
	for i := range v.Options {
		touch(v.Options[i].To)
	}
	for _, o := range v.Offers {
		touch(o.Origin)
	}
	if s.untilAll -= len(v.Options); s.untilAll <= 0 {
		for z := range event.Zone(len(s.byZone)) {
			touch(z)
		}
	}
}

func (there *spot) read(z event.Zone, outlook *Outlook, heat *event.Heat, l *layout) {
	prospect, free := outlook.Around(z), heat.Free[z]
	wait := doublings(prospect.Wait)
	there.serial, there.level, there.region, there.cell = outlook.serial, waitLevel(wait), int32(l.regionOf[z]), l.zoneCell(z)
	there.wait, there.demand, there.crowding = wait-usualWait, log2(prospect.Demand), prospect.Crowding()
	there.amount = float64(there.wait * stepsPerDoubling)
	there.elbow[event.Wait], there.elbow[event.Go] = math.Sqrt(float64(max(free-1, 0))), math.Sqrt(float64(free))
}

const (
	// shortWait is the wait, in minutes, below which one place is about as good as another.
	shortWait = 2.5
	// usualWait is about 12 minutes, in doublings.
	usualWait = 2.5
	// stepsPerDoubling sets the unit of wait that has a price. A finer one makes the price learn faster than the other cells.
	stepsPerDoubling = 1.5
)

// doublings returns log₂(1 + wait/shortWait).
func doublings(wait float32) float64 { return log2(1 + float32(wait*(1/shortWait))) }

// log2 runs in straight lines between powers of two. It reads the float's bits,
// which is quick and the same on every machine.
func log2(x float32) float64 {
	const one = 127 << 23
	return float64(float64(int32(math.Float32bits(x))-one) * (1.0 / (1 << 23)))
}
