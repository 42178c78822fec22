// Package portrait counts what the pages show of a log: the run at a glance, one
// day's traffic, and what drivers believe each zone is worth.
package portrait

import (
	"cmp"
	"math"
	"slices"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/replay"
)

// incomeBins is the number of bars in a histogram of incomes.
const incomeBins = 32

// A Census folds the whole of a log, and keeps what a [Portrait] needs.
type Census struct {
	*replay.Fold
	plan drivers.Plan

	// shifts holds each driver's earnings by day: the first week, then the latest in a ring.
	shifts [2 * replay.Week][]earnings
	groups [][]event.Work // by group, then day
}

type earnings struct{ net, hours float64 }

// A Portrait is a run at a glance.
type Portrait struct {
	Days        int          `json:"days"`
	Digest      event.Digest `json:"digest"`
	Requests    int64        `json:"requests"`
	Served      int64        `json:"served"`
	Transitions int64        `json:"transitions"`
	// Periods are the first and the last week, or all of a shorter run.
	Periods []Period `json:"periods"`
	// IncomeRange holds the outer edges of the periods' Incomes.Bins.
	IncomeRange [2]float64       `json:"income_range"`
	Trends      map[string]Trend `json:"trends"`
	// Groups holds the net earnings per hour of each group of the plan.
	Groups []Trend `json:"groups"`
}

// A Period is the figures of some days in a row.
type Period struct {
	First       int          `json:"first"`
	Last        int          `json:"last"`
	NetPerHour  float64      `json:"net_per_hour"`
	ServedShare float64      `json:"served_share"`
	WaitMinutes float64      `json:"wait_minutes"`
	EmptyShare  float64      `json:"empty_share"`
	Funnel      event.Stages `json:"funnel"`
	Incomes     Incomes      `json:"incomes"`
}

// Incomes is the spread over drivers of net earnings per hour.
type Incomes struct {
	Lowest  Earner `json:"lowest"`
	P10     Earner `json:"p10"`
	Median  Earner `json:"median"`
	P90     Earner `json:"p90"`
	Highest Earner `json:"highest"`
	// Bins counts drivers in equal steps.
	Bins [incomeBins]int `json:"bins"`
}

// An Earner is a driver, by her number, with her income.
type Earner struct {
	Driver     int     `json:"driver"`
	NetPerHour float64 `json:"net_per_hour"`
}

// NewCensus starts at the first dawn.
func NewCensus(log *replay.Log) (*Census, error) {
	fold, err := log.Fold(log.Whole())
	if err != nil {
		return nil, err
	}
	c := &Census{Fold: fold, plan: log.Plan, groups: make([][]event.Work, len(log.Plan.Groups))}
	fold.OnShift = c.count
	return c, nil
}

func (c *Census) count(day *event.Day, shift *event.Shift, work event.Work) {
	id, today := shift.Steps[0].Driver, c.on(day.Number)
	*today = append((*today)[:id], earnings{work.Net(), work.Hours()})
	if id == 0 {
		for i := range c.groups {
			c.groups[i] = append(c.groups[i], event.Work{})
		}
	}
	c.groups[c.plan.GroupOf(id)][day.Number-1].Add(work)
}

func (c *Census) on(day int) *[]earnings {
	if day <= replay.Week {
		return &c.shifts[day-1]
	}
	return &c.shifts[replay.Week+day%replay.Week]
}

// Portrait describes the days folded so far. It shares no memory with the census.
func (c *Census) Portrait() *Portrait {
	s := &c.Summary
	o := &Portrait{
		Days: c.Days(), Digest: s.Digest, Requests: s.Requests, Served: s.Served, Transitions: s.Transitions,
		Periods: []Period{}, Trends: Trends(c.Curve),
	}
	o.Trends["served_share"] = newTrend(s.Curve, func(p replay.Point) float64 { return p.ServedShare })
	o.Trends["wait_minutes"] = newTrend(s.Curve, func(p replay.Point) float64 { return p.Totals.WaitMinutes() })
	o.Trends["empty_share"] = newTrend(s.Curve, func(p replay.Point) float64 { return p.Totals.EmptyShare() })
	for _, days := range c.groups {
		o.Groups = append(o.Groups, newTrend(days, event.Work.NetPerHour))
	}
	if o.Days == 0 {
		return o
	}
	low, high := math.Inf(1), math.Inf(-1)
	var rankings [][]Earner
	for _, days := range replay.FirstAndLastWeek(s.Curve) {
		ranked := c.rank(days)
		rankings, o.Periods = append(rankings, ranked), append(o.Periods, newPeriod(days, ranked))
		low, high = min(low, ranked[0].NetPerHour), max(high, ranked[len(ranked)-1].NetPerHour)
	}
	o.IncomeRange = [2]float64{math.Floor(low), math.Floor(high) + 1}
	for i, ranked := range rankings {
		for _, e := range ranked {
			o.Periods[i].Incomes.Bins[int(incomeBins*(e.NetPerHour-o.IncomeRange[0])/(o.IncomeRange[1]-o.IncomeRange[0]))]++
		}
	}
	return o
}

// rank returns the drivers by their income over some days, lowest first.
func (c *Census) rank(days []replay.Point) []Earner {
	ranked := make([]Earner, c.Fleet.Len())
	for id := range ranked {
		var sum earnings
		for i := range days {
			e := (*c.on(days[i].Day))[id]
			sum.net, sum.hours = sum.net+e.net, sum.hours+e.hours
		}
		ranked[id] = Earner{id + 1, sum.net / cmp.Or(sum.hours, 1)}
	}
	slices.SortFunc(ranked, func(a, b Earner) int { return cmp.Or(cmp.Compare(a.NetPerHour, b.NetPerHour), a.Driver-b.Driver) })
	return ranked
}

func newPeriod(days []replay.Point, ranked []Earner) Period {
	sum := replay.Sum(days)
	// at returns the first driver who has so many percent of the fleet at or below her.
	at := func(percent int) Earner { return ranked[max((percent*len(ranked)+99)/100-1, 0)] }
	return Period{
		First: days[0].Day, Last: days[len(days)-1].Day, Funnel: sum.Stages(),
		NetPerHour: sum.NetPerHour(), ServedShare: sum.ServedShare(), WaitMinutes: sum.WaitMinutes(), EmptyShare: sum.EmptyShare(),
		Incomes: Incomes{Lowest: at(0), P10: at(10), Median: at(50), P90: at(90), Highest: at(100)},
	}
}
