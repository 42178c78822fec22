package city

import (
	"cmp"
	"math"
	"slices"

	"ridesim/event"
)

const (
	neighbourMoves = 6
	hubMoves       = 3
	regionHalvings = 4

	// MaxMoves bounds the length of each list in Map.Moves.
	MaxMoves = neighbourMoves + hubMoves
)

// Map validates the city and returns its map, without the cost of a whole Model.
func (c *City) Map() (*Map, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	m := &Map{Name: c.Name, Currency: c.Currency, Landmarks: c.Landmarks, Legs: c.legs(), Paces: c.Travel.paces()}
	zones := make([]event.Zone, len(c.Zones))
	for i := range c.Zones {
		z := &c.Zones[i]
		zones[i] = event.Zone(i)
		m.Places = append(m.Places, Place{
			ID: z.ID, Name: cmp.Or(z.Name, z.ID), Aliases: z.Aliases,
			Lat: z.Lat, Lon: z.Lon, AreaKm2: z.AreaKm2, Outline: z.Outline,
		})
	}
	demand := c.demands()
	var hubs []event.Zone
	for number, region := range m.halve(slices.Clone(zones), demand, regionHalvings) {
		for _, zone := range region {
			m.Places[zone].Region = uint8(number)
		}
		hubs = append(hubs, slices.MaxFunc(region, func(a, b event.Zone) int { return cmp.Compare(demand[a], demand[b]) }))
	}
	m.Regions = len(hubs)
	for _, from := range zones {
		// A large zone starts well before its centre.
		moves := lowest(neighbourMoves, zones, []event.Zone{from}, func(to event.Zone) float64 {
			return float64(m.Leg(from, to).Metres - min(m.Leg(to, to).Metres, m.Leg(from, to).Metres/2))
		})
		m.Moves = append(m.Moves, append(moves, lowest(hubMoves, hubs, append([]event.Zone{from}, moves...), func(to event.Zone) float64 {
			return -demand[to] / float64(m.Leg(from, to).Metres)
		})...))
	}
	return m, nil
}

// halve cuts zones across their long axis into two parts of about equal demand,
// and so on with each part. It needs distances only, not positions.
func (m *Map) halve(zones []event.Zone, demand []float64, times int) [][]event.Zone {
	if times == 0 || len(zones) == 1 {
		return [][]event.Zone{zones}
	}
	farthest := func(from event.Zone) event.Zone {
		return lowest(1, zones, []event.Zone{from}, func(to event.Zone) float64 { return -m.Leg(from, to).Km() })[0]
	}
	one := farthest(zones[0])
	other := farthest(one)
	along := func(zone event.Zone) int64 {
		a, b := int64(m.Leg(one, zone).Metres), int64(m.Leg(other, zone).Metres)
		return a*a - b*b
	}
	slices.SortStableFunc(zones, func(a, b event.Zone) int { return cmp.Compare(along(a), along(b)) })
	ahead := 0.0
	for _, zone := range zones {
		ahead += demand[zone]
	}
	cut, behind, gap := 1, 0.0, math.Inf(1)
	for i, zone := range zones[:len(zones)-1] {
		behind, ahead = behind+demand[zone], ahead-demand[zone]
		if g := math.Abs(ahead - behind); g < gap {
			cut, gap = i+1, g
		}
	}
	return append(m.halve(zones[:cut], demand, times-1), m.halve(zones[cut:], demand, times-1)...)
}

// lowest returns up to n of the zones, lowest cost first, leaving some out.
func lowest(n int, zones, except []event.Zone, cost func(event.Zone) float64) []event.Zone {
	best, costs := make([]event.Zone, 0, n+1), make([]float64, 0, n+1)
	for _, zone := range zones {
		c, at := cost(zone), len(costs)
		for at > 0 && c < costs[at-1] {
			at--
		}
		if at < n && !slices.Contains(except, zone) {
			kept := min(len(best)+1, n)
			best, costs = slices.Insert(best, at, zone)[:kept], slices.Insert(costs, at, c)[:kept]
		}
	}
	return best
}
