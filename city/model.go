package city

import (
	"fmt"
	"slices"

	"ridesim/event"
	"ridesim/internal/exact"
)

// noiseBits is how many of a key's bits pick a travel time factor.
const noiseBits = 10

// A Model samples a city. It never changes, so goroutines may share it.
type Model struct {
	*Map
	City *City

	hours        [2][24]hourlyDemand // by dayKind and clock hour
	destinations []exact.Alias       // by origin, before the tide
	jobs         []float64
	homes        exact.Alias
	rainStarts   exact.Alias
	noise        [1 << noiseBits]float64
}

// Build validates the city and returns its model, which is the same on every
// machine. The city must not change afterwards.
func (c *City) Build() (*Model, error) {
	cityMap, err := c.Map()
	if err != nil {
		return nil, err
	}
	m := &Model{
		Map:          cityMap,
		City:         c,
		hours:        [2][24]hourlyDemand{c.hourlyDemand(false), c.hourlyDemand(true)},
		destinations: c.destinations(cityMap),
		jobs:         c.column(func(z *Zone) float64 { return z.Jobs }),
		homes:        exact.NewAlias(c.orDemand(func(z *Zone) float64 { return z.Population })),
		rainStarts:   c.Rain.starts(),
	}
	for i := range m.noise {
		m.noise[i] = Key(uint64(2*i+1) << (63 - noiseBits)).LogNormal(c.Travel.Spread)
	}
	mean := exact.Sum(m.noise[:]) / float64(len(m.noise))
	for i := range m.noise {
		m.noise[i] /= mean
	}
	return m, nil
}

// Noise returns the factor, of mean 1, by which one drive's time differs from the usual.
func (m *Model) Noise(key Key) float64 { return m.noise[key>>(64-noiseBits)] }

// Home draws the zone that a driver lives in, by population.
func (m *Model) Home(key Key) event.Zone { return event.Zone(m.homes.Draw(key)) }

func (c *City) demands() []float64 { return c.column(func(z *Zone) float64 { return z.Demand }) }

// orDemand returns a weight of every zone, or their demand if none has it.
func (c *City) orDemand(weight func(*Zone) float64) []float64 {
	if weights := c.column(weight); exact.Sum(weights) > 0 {
		return weights
	}
	return c.demands()
}

// WithLayout returns the model with the regions and moves of another map of the
// same zones. Both follow demand, and tables learned on one map mean nothing
// under another's, so a trained fleet takes its own to a changed city.
func (m *Model) WithLayout(from *Map) (*Model, error) {
	if from.Zones() != m.Zones() {
		return nil, fmt.Errorf("it has %d zones, not %d", m.Zones(), from.Zones())
	}
	model, cityMap := *m, *m.Map
	cityMap.Places, cityMap.Moves, cityMap.Regions = slices.Clone(m.Places), from.Moves, from.Regions
	for i, place := range from.Places {
		if m.Places[i].ID != place.ID {
			return nil, fmt.Errorf("its zone %d is %s, not %s", i+1, m.Places[i].ID, place.ID)
		}
		cityMap.Places[i].Region = place.Region
	}
	model.Map = &cityMap
	return &model, nil
}
