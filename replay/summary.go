package replay

import (
	"ridesim/drivers"
	"ridesim/event"
)

// A Summary is a run's result. The live run and its replay build it with the same code.
type Summary struct {
	// Digest covers every event, and TablesDigest every driver's latest Q-table.
	Digest       event.Digest `json:"digest"`
	TablesDigest event.Digest `json:"tables_digest"`
	Complete     bool         `json:"complete"`
	Requests     int64        `json:"requests"`
	Served       int64        `json:"served"`
	Transitions  int64        `json:"transitions"`
	Funnel       event.Stages `json:"funnel"`
	Curve        []Point      `json:"curve"`

	fates event.Funnel
}

// A Point is one day of the fleet's curve.
type Point struct {
	Day         int        `json:"day"`
	Date        event.Date `json:"date"`
	NetPerHour  float64    `json:"net_per_hour"`
	ServedShare float64    `json:"served_share"`
	// Groups has an entry for each policy of a mixed fleet.
	Groups []Earnings `json:"groups,omitempty"`
	// Totals is what the figures come from.
	Totals event.Totals `json:"-"`
}

// Earnings are those of the drivers who follow one policy, on one day.
type Earnings struct {
	Policy     string     `json:"policy"`
	Drivers    int        `json:"drivers"`
	NetPerHour float64    `json:"net_per_hour"`
	Work       event.Work `json:"-"`
}

// Add takes in the next day, with its totals and the chain's link after it.
func (s *Summary) Add(day *event.Day, totals event.Totals, link event.Digest) {
	s.Digest, s.TablesDigest = link, day.TablesDigest()
	s.Requests += totals.Requests()
	s.Served += totals.ByFate[event.Served]
	s.Transitions += totals.Transitions
	s.fates.Add(totals.Funnel)
	s.Funnel = s.fates.Stages()
	s.Curve = append(s.Curve, Point{day.Number, day.Date, totals.NetPerHour(), totals.ServedShare(), nil, totals})
}

// Split adds what each group of a mixed fleet earned on the latest day, from each driver's work.
func (s *Summary) Split(plan drivers.Plan, byDriver []event.Work) {
	if len(plan.Groups) < 2 {
		return
	}
	day := &s.Curve[len(s.Curve)-1]
	for i, g := range plan.Groups {
		members := plan.Members(i)
		work := event.SumWork(byDriver[members.First:members.End])
		day.Groups = append(day.Groups, Earnings{g.Policy, g.Drivers, work.NetPerHour(), work})
	}
}

// Sum returns the totals of some days of a curve.
func Sum(days []Point) (t event.Totals) {
	for i := range days {
		t.Add(days[i].Totals)
	}
	return t
}
