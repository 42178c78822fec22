package city

import (
	"cmp"
	"container/heap"
	"math"

	"ridesim/event"
	"ridesim/internal/exact"
)

// KmPerDegree is the length of a degree of latitude.
const KmPerDegree = 111.195

const (
	// The mean distance between two points of a square, in sides.
	withinSquare = 0.5214
	// The drive within a zone of which nothing else is known.
	loneZoneKm = 1
)

// StraightKm returns the distance between two points as the crow flies, on a
// flat map drawn at their mean latitude.
func StraightKm(lat1, lon1, lat2, lon2 float64) float64 {
	return flatKm(lat2-lat1, lon2-lon1, (parallel(lat1)+parallel(lat2))/2)
}

// parallel returns the length of a degree of longitude, in degrees of latitude.
func parallel(lat float64) float64 { return exact.Cos(lat * (math.Pi / 180)) }

func flatKm(north, east, parallel float64) float64 {
	east = min(math.Abs(east), 360-math.Abs(east)) * parallel
	return KmPerDegree * math.Sqrt(float64(north*north)+float64(east*east))
}

// legs returns the drive between each pair of zones. It takes the first that is
// known of: their link, the link back, their positions, the shortest chain of
// other drives, and the longest drive in the city.
func (c *City) legs() []Leg {
	n := len(c.Zones)
	legs := make([]Leg, n*n)
	parallels := c.column(func(z *Zone) float64 { return parallel(z.Lat) })
	for i := range c.Zones {
		a := &c.Zones[i]
		if a.AreaKm2 > 0 {
			legs[i*n+i] = c.drive(a, a, c.Travel.RoadFactor*withinSquare*math.Sqrt(a.AreaKm2), 0)
		}
		for j := range i {
			if b := &c.Zones[j]; a.located() && b.located() {
				leg := c.drive(a, b, c.Travel.RoadFactor*flatKm(a.Lat-b.Lat, a.Lon-b.Lon, (parallels[i]+parallels[j])/2), 0)
				legs[i*n+j], legs[j*n+i] = leg, leg
			}
		}
	}
	roads := c.roads()
	for from := range roads {
		for _, r := range roads[from] {
			legs[from*n+r.to] = r.Leg
		}
	}
	c.chain(legs, roads)
	c.fillGaps(legs)
	return legs
}

// drive returns a leg of a given length. With no minutes, it takes the reference speed.
func (c *City) drive(from, to *Zone, km, minutes float64) Leg {
	if minutes == 0 {
		slowKm := km
		if t := &c.Travel; t.LongSpeedup > 0 && km > t.LocalKm {
			slowKm = t.LocalKm + (float64(km)-t.LocalKm)/t.LongSpeedup
		}
		minutes = 60 * slowKm / (c.Travel.ReferenceKmh * max(from.Speedup, to.Speedup, 1))
	}
	return Leg{
		Metres:  int32(min(max(math.Round(km*1000), 1), maxMetres)),
		Seconds: event.Time(min(max(math.Round(minutes*60), 1), float64(maxSeconds))),
	}
}

// A road is a known drive to a zone.
type road struct {
	to int
	Leg
}

// roads lists each zone's links of known length, and the links back that it lacks.
func (c *City) roads() [][]road {
	index, roads, own := c.index(), make([][]road, len(c.Zones)), map[[2]int]bool{}
	for from := range c.Zones {
		for _, link := range c.Zones[from].Links {
			if to := index[link.To]; link.Km > 0 {
				roads[from] = append(roads[from], road{to, c.drive(&c.Zones[from], &c.Zones[to], link.Km, link.Minutes)})
				own[[2]int{from, to}] = true
			}
		}
	}
	for from := range roads {
		for _, r := range roads[from] {
			if back := [2]int{r.to, from}; !own[back] {
				roads[r.to], own[back] = append(roads[r.to], road{from, r.Leg}), true
			}
		}
	}
	return roads
}

// chain fills in the legs from and to zones with no position, by Dijkstra's
// search over the roads. A chain may end with one drive between located zones.
func (c *City) chain(legs []Leg, roads [][]road) {
	n := len(c.Zones)
	for from := range n {
		if c.Zones[from].located() {
			continue
		}
		best, onMap := make([]Leg, n), false
		queue := &roadQueue{{to: from}}
		for queue.Len() > 0 {
			at := heap.Pop(queue).(road)
			if at.Leg != best[at.to] {
				continue
			}
			reach := func(to int, leg Leg) {
				leg = Leg{min(at.Metres+leg.Metres, maxMetres), min(at.Seconds+leg.Seconds, maxSeconds)}
				if to != from && (best[to] == Leg{} || leg.Metres < best[to].Metres) {
					best[to] = leg
					heap.Push(queue, road{to, leg})
				}
			}
			for _, r := range roads[at.to] {
				reach(r.to, r.Leg)
			}
			if !onMap && c.Zones[at.to].located() {
				onMap = true
				for to := range n {
					if to != at.to && c.Zones[to].located() {
						reach(to, legs[at.to*n+to])
					}
				}
			}
		}
		for to, leg := range best {
			// A long drive is quicker than the short ones that chain up to it.
			if c.Travel.LongSpeedup > 0 && leg.Metres > 0 {
				leg.Seconds = c.drive(&c.Zones[from], &c.Zones[to], leg.Km(), 0).Seconds
			}
			legs[from*n+to] = cmp.Or(legs[from*n+to], leg)
			if c.Zones[to].located() {
				legs[to*n+from] = cmp.Or(legs[to*n+from], leg)
			}
		}
	}
}

// fillGaps sets zones that nothing joins as far apart as any two, and an unknown
// drive within a zone to half the way to its nearest neighbour.
func (c *City) fillGaps(legs []Leg) {
	n := len(c.Zones)
	longest := Leg{}
	for _, leg := range legs {
		if leg.Metres > longest.Metres {
			longest = leg
		}
	}
	longest = cmp.Or(longest, c.drive(&c.Zones[0], &c.Zones[0], 2*loneZoneKm, 0))
	for from := range n {
		row, nearest := legs[from*n:][:n], longest
		for to := range row {
			if to == from {
				continue
			}
			if row[to].Metres == 0 {
				row[to] = longest
			}
			if row[to].Metres < nearest.Metres {
				nearest = row[to]
			}
		}
		row[from] = cmp.Or(row[from], Leg{(nearest.Metres + 1) / 2, (nearest.Seconds + 1) / 2})
	}
}

// A roadQueue is a heap of the ways found so far, shortest first.
type roadQueue []road

func (q roadQueue) Len() int           { return len(q) }
func (q roadQueue) Less(i, j int) bool { return q[i].Metres < q[j].Metres }
func (q roadQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *roadQueue) Push(r any)        { *q = append(*q, r.(road)) }

func (q *roadQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func (t *Travel) paces() (paces [2][24]int32) {
	for kind, speeds := range [][]float64{t.WeekdayKmh, t.WeekendKmh} {
		for hour, kmh := range speeds {
			paces[kind][hour] = int32(math.Round(1000 * t.ReferenceKmh / kmh))
		}
	}
	return paces
}
