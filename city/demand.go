package city

import (
	"cmp"

	"ridesim/event"
	"ridesim/internal/exact"
)

// hourlyDemand is the demand in one hour of one kind of day. Its rates are
// fractions of a weekday's riders.
type hourlyDemand struct {
	rate    float64
	byZone  []float64
	origins exact.Alias
	tide    float64
}

func (c *City) hourlyDemand(weekend bool) (hours [24]hourlyDemand) {
	cityHours, tide := exact.Shares(c.Demand.WeekdayHours), make([]float64, 24)
	if weekend {
		cityHours = exact.Shares(c.Demand.WeekendHours)
	} else {
		copy(tide, c.Demand.Tide)
	}
	for h := range hours {
		hours[h] = hourlyDemand{byZone: make([]float64, len(c.Zones)), tide: tide[h]}
	}
	// With tide and jobs both taken about their means, the tide changes neither
	// a zone's share of the day nor an hour's.
	shares := exact.Shares(c.demands())
	meanTide, meanJobs := exact.Dot(cityHours, tide), exact.Dot(shares, c.column(func(z *Zone) float64 { return z.Jobs }))
	for i, share := range shares {
		z := &c.Zones[i]
		profile := z.WeekdayHours
		if weekend {
			profile, share = z.WeekendHours, share*cmp.Or(z.WeekendLevel, c.Demand.WeekendLevel)
		}
		if exact.Sum(profile) == 0 {
			profile = make([]float64, 24)
			for h := range profile {
				profile[h] = cityHours[h] * max(1-float64((tide[h]-meanTide)*(z.Jobs-meanJobs)), 0)
			}
		}
		for h, part := range exact.Shares(profile) {
			hours[h].byZone[i] = share * part
		}
	}
	for h := range hours {
		hours[h].rate, hours[h].origins = exact.Sum(hours[h].byZone), exact.NewAlias(hours[h].byZone)
	}
	return hours
}

// Rate returns the riders expected in a zone in one clock hour of a dry day, as
// a fraction of a weekday's riders.
func (m *Model) Rate(zone event.Zone, weekend bool, hour int) float64 {
	return m.hours[dayKind(weekend)][hour].byZone[zone]
}

// HourShares returns each clock hour's share of a dry day's riders.
func (m *Model) HourShares(weekend bool) (shares [24]float64) {
	for h := range shares {
		shares[h] = m.hours[dayKind(weekend)][h].rate
	}
	return [24]float64(exact.Shares(shares[:]))
}

// Gravity sets shares to the chance of each destination from one origin, given
// the legs from there: in proportion to attraction × exp(-km/reachKm). Some
// attraction must be above zero.
func Gravity(shares []float64, legs []Leg, attraction []float64, reachKm float64) {
	// Distances count from the nearest attraction, or all weights might round to zero.
	nearest := int32(maxMetres)
	for to, leg := range legs {
		if attraction[to] > 0 {
			nearest = min(nearest, leg.Metres)
		}
	}
	perMetre := -0.001 / reachKm
	for to, leg := range legs {
		shares[to] = attraction[to] * exact.Exp(float64(max(leg.Metres-nearest, 0))*perMetre)
	}
	total := exact.Sum(shares)
	for to := range shares {
		shares[to] /= total
	}
}

// destinations blends each origin's gravity model with the trips observed on its links.
func (c *City) destinations(m *Map) []exact.Alias {
	n, index := len(c.Zones), c.index()
	attraction := c.orDemand(func(z *Zone) float64 { return z.Attraction })
	tables, weights := make([]exact.Alias, n), make([]float64, n)
	for from := range tables {
		z := &c.Zones[from]
		Gravity(weights, m.Legs[from*n:][:n], attraction, cmp.Or(z.ReachKm, c.Demand.ReachKm))
		observed := false
		for _, link := range z.Links {
			observed = observed || link.Trips > 0
		}
		if observed {
			for to := range weights {
				weights[to] *= c.Demand.GravityTrips
			}
			for _, link := range z.Links {
				weights[index[link.To]] += link.Trips
			}
		}
		tables[from] = exact.NewAlias(weights)
	}
	return tables
}
