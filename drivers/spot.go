package drivers

import (
	"math"

	"ridesim/event"
)

// A spot is what q makes of one zone as of one heat map. Many options lead there meanwhile, so it is worked out once.
type spot struct {
	serial              int32 // of the outlook that it was read from
	level, region, cell int32 // for [waitCell] and [layout.regionCell], and the zone's own
	// wait and demand are in doublings, and wait counts from usualWait.
	wait, demand, crowding float64
	// elbow is, by verb, the square root of the other drivers free there. It is 0 for a ride.
	elbow [event.Rest]float64
}

// spots are a group's, for one turn at a time.
type spots struct {
	byZone  []spot // each is of whichever outlook last asked for it
	outlook *Outlook
	heat    *event.Heat
	layout  *layout
}

func (p *q) spots(v *View) *spots {
	s := &v.group.spots
	if s.byZone == nil {
		s.byZone, s.layout = make([]spot, v.Map.Zones()), &p.layout
	}
	s.outlook, s.heat = v.Outlook(&p.Smoothing), v.Heat
	return s
}

func (s *spots) at(z event.Zone) *spot {
	there := &s.byZone[z]
	if there.serial != s.outlook.serial {
		s.read(z)
	}
	return there
}

// ready returns the spots by zone, with those that the options lead to up to date.
func (s *spots) ready(options []Option) []spot {
	for i := range options {
		s.at(options[i].To)
	}
	return s.byZone
}

// read is rare. Were it inlined, at would be too large to be.
//
//go:noinline
func (s *spots) read(z event.Zone) {
	there, prospect, free := &s.byZone[z], s.outlook.Around(z), s.heat.Free[z]
	wait := doublings(prospect.Wait)
	there.serial, there.level, there.region, there.cell = s.outlook.serial, waitLevel(wait), int32(s.layout.regionOf[z]), s.layout.zoneCell(z)
	there.wait, there.demand, there.crowding = wait-usualWait, log2(prospect.Demand), prospect.Crowding()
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
