package portrait

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"ridesim/event"
	"ridesim/replay"
)

// hoursPerDay is the length of a list by hour. Such a list starts at dawn.
const hoursPerDay = int(event.DayLength / event.Hour)

// maxFlows bounds the flows that an hour lists.
const maxFlows = 60

// Traffic is where and when one day's riders and drivers were.
type Traffic struct {
	Day   int                      `json:"day"`
	Date  event.Date               `json:"date"`
	Hours [hoursPerDay]TrafficHour `json:"hours"`
}

// A TrafficHour has lists by zone. A request counts at its origin, when it was made.
type TrafficHour struct {
	Clock    string  `json:"clock"`
	Rain     bool    `json:"rain"`
	Requests []int32 `json:"requests"`
	Unserved []int32 `json:"unserved"`
	// Free is the mean number of waiting drivers, and Surge the mean multiple of the tariff, if prices move.
	Free  []float64 `json:"free"`
	Surge []float64 `json:"surge,omitempty"`
	// Flows holds the commonest empty drives, commonest first. Exploring does not count.
	Flows []Flow `json:"flows"`
}

// A Flow counts the decisions to drive empty from one zone to another.
type Flow struct {
	From    event.Zone `json:"from"`
	To      event.Zone `json:"to"`
	Drivers int        `json:"drivers"`
}

// CountTraffic counts one day by hour and zone. It rebuilds no table.
func CountTraffic(log *replay.Log, number int) (*Traffic, error) {
	day, err := log.Day(number, log.Whole())
	if err != nil {
		return nil, err
	}
	flows, err := countFlows(log, day)
	if err != nil {
		return nil, err
	}
	t, zones, perHour := &Traffic{Day: number, Date: day.Date}, log.Map.Zones(), len(day.Heat)/hoursPerDay
	for i := range t.Hours {
		heat := day.Heat[i*perHour : (i+1)*perHour]
		t.Hours[i] = TrafficHour{
			Clock:    (event.Time(i) * event.Hour).Clock(),
			Rain:     slices.ContainsFunc(heat, func(h event.Heat) bool { return h.Slowdown > 100 }),
			Requests: make([]int32, zones), Unserved: make([]int32, zones),
			Free:  meanByZone(heat, 1, func(h *event.Heat) []int32 { return h.Free }),
			Surge: meanByZone(heat, 100, func(h *event.Heat) []int32 { return h.Surge }),
			Flows: commonest(flows[i]),
		}
	}
	for i := range day.Requests {
		r := &day.Requests[i]
		hour := &t.Hours[r.Time/event.Hour]
		if hour.Requests[r.Origin]++; r.Fate != event.Served {
			hour.Unserved[r.Origin]++
		}
	}
	return t, nil
}

// meanByZone returns the mean of a list over heat maps, in the unit given, to two decimals.
func meanByZone(heat []event.Heat, unit float64, list func(*event.Heat) []int32) []float64 {
	means := make([]float64, len(list(&heat[0])))
	for i := range heat {
		for zone, n := range list(&heat[i])[:min(len(means), len(list(&heat[i])))] {
			means[zone] += float64(n)
		}
	}
	for zone, sum := range means {
		means[zone] = hundredths(sum / unit / float64(len(heat)))
	}
	return means
}

func hundredths(x float64) float64 { return math.Round(100*x) / 100 }

// countFlows counts each hour's moves, keyed by a Flow of no drivers.
func countFlows(log *replay.Log, day *event.Day) (counts [hoursPerDay]map[Flow]int, err error) {
	for i := range counts {
		counts[i] = map[Flow]int{}
	}
	var shift event.Shift
	for id := range day.Tapes {
		if err := log.Decode(&shift, day, event.Driver(id)); err != nil {
			return counts, err
		}
		for i := range shift.Steps {
			if s := &shift.Steps[i]; s.Decision.Verb == event.Go && s.Decision.Reason != event.Exploring && s.Time < event.DayLength {
				counts[s.Time/event.Hour][Flow{From: s.Zone, To: s.Decision.Zone}]++
			}
		}
	}
	return counts, nil
}

func commonest(counts map[Flow]int) []Flow {
	flows := slices.AppendSeq([]Flow{}, maps.Keys(counts))
	for i := range flows {
		flows[i].Drivers = counts[flows[i]]
	}
	slices.SortFunc(flows, func(a, b Flow) int {
		return cmp.Or(cmp.Compare(b.Drivers, a.Drivers), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	return flows[:min(len(flows), maxFlows)]
}
