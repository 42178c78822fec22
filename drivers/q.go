package drivers

import (
	"fmt"

	"ridesim/city"
	"ridesim/event"
	"ridesim/learner"
)

func init() {
	Register(Kind{
		Name: "q",
		Does: "learns what each place is worth, and chooses offers and moves by where they lead",
		Sees: seesEverything,
		New: func() Policy {
			return &q{Smoothing: DefaultSmoothing(), Settings: learner.Settings{
				Rule: "q-learning", Alpha: 0.02, PriorVisits: 4, Gamma: 1, HalfLife: 180, RateWindow: 5000,
				Explore: "epsilon", Epsilon: 0.05, EpsilonMin: 0.005, Temperature: 5, TemperatureMin: 1, Decay: 0.95,
			}}
		},
	})
}

// q values an option as what it pays, less the worth of its time, plus the
// worth of where and when it leaves her. That last part is learned, as the sum
// of a few small tables, because one big one would starve.
type q struct {
	learner.Settings
	Smoothing
}

const (
	slots      = 8 // of three hours
	waitLevels = 8 // of the heat map's wait
	leftLevels = 8 // of the time left in her shift
	homeLevels = 8 // of the drive home
	waitCell   = 0
	homeCell   = waitCell + waitLevels
	regionCell = homeCell + leftLevels*homeLevels
)

func (p *q) Learning() learner.Settings { return p.Settings }

func (p *q) Layout(m *city.Map) (cells, parts int) {
	return regionCell + m.Regions*slots + m.Zones(), 4
}

func (p *q) Decide(v *View) event.Decision { return v.BestOffer() }

func (p *q) Estimate(v *View, estimates []learner.Estimate) bool {
	outlook, zoneCell := v.Outlook(&p.Smoothing), regionCell+v.Map.Regions*slots
	for i := range v.Options {
		o := &v.Options[i]
		left := v.MinutesLeft() - o.Minutes
		homeMinutes, homeCost := v.Drive(o.To, v.Home)
		if left <= 0 {
			estimates[i] = learner.Estimate{Known: o.Net - homeCost, Minutes: o.Minutes + homeMinutes}
			continue
		}
		wait, scale := min(float64(outlook.Around(o.To).Wait), left, 30), v.Discount(o.Minutes)
		slot := min(int(v.Time.Minutes()+o.Minutes)/180, slots-1)
		estimates[i] = learner.Estimate{Known: o.Net, Minutes: o.Minutes + float64(scale*wait/2), Scale: scale, Cells: [learner.MaxParts]int32{
			int32(waitCell + min(int(wait/4), waitLevels-1)),
			int32(homeCell + min(int(left/30), leftLevels-1)*homeLevels + min(int(homeCost/10), homeLevels-1)),
			int32(regionCell + slot*v.Map.Regions + int(v.Map.Places[o.To].Region)),
			int32(zoneCell + int(o.To)),
		}}
	}
	return true
}

func (p *q) CellName(m *city.Map, cell int) string {
	switch zoneCell := regionCell + m.Regions*slots; {
	case cell >= zoneCell:
		return "being in " + m.Places[cell-zoneCell].Name
	case cell >= regionCell:
		return fmt.Sprintf("region %d from %s", (cell-regionCell)%m.Regions+1, (event.Time((cell-regionCell)/m.Regions) * 3 * event.Hour).Clock())
	case cell >= homeCell:
		return fmt.Sprintf("%d+ min left, distance from home level %d", (cell-homeCell)/homeLevels*30, (cell-homeCell)%homeLevels)
	}
	return fmt.Sprintf("a wait of %d+ min on the heat map", 4*cell)
}
