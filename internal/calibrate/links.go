package calibrate

import (
	"cmp"
	"fmt"
	"slices"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/internal/trips"
	"ridesim/internal/trips/atlas"
)

// A pair is two of the city's zones, and the trips from one to the other.
type pair struct {
	from, to int
	flow
}

// eachPair visits the pairs that have trips, in the city's order.
func (f *fitter) eachPair(visit func(pair)) {
	for from, source := range f.from {
		flows := f.zones[source].to
		for to, target := range f.from {
			if target < len(flows) && flows[target].trips > 0 {
				visit(pair{from, to, flows[target]})
			}
		}
	}
}

// straightKm returns the distance between two zones' centres, or 0 if either is unknown.
func (f *fitter) straightKm(from, to int) float64 {
	a, b := f.Source.Zones()[f.from[from]].Centre, f.Source.Zones()[f.from[to]].Centre
	if !a.Known() || !b.Known() {
		return 0
	}
	return a.Km(b)
}

// fitLinks fits the road factor, and lists the trips and the distance between each pair of zones.
func (f *fitter) fitLinks() {
	c := f.City
	f.fitRoadFactor()
	// If there are too many pairs, the rarest go, but not one that alone places a zone.
	var sizes []uint32
	f.eachPair(func(p pair) { sizes = append(sizes, p.trips) })
	slices.Sort(sizes)
	room, rare := city.MaxLinks-len(c.Zones), uint32(0)
	if len(sizes) > room {
		rare = sizes[len(sizes)-room-1]
	}
	placed := make([]bool, len(c.Zones))
	f.eachPair(func(p pair) {
		straight := f.straightKm(p.from, p.to)
		if p.trips <= rare && (p.measured == 0 || straight > 0 || placed[p.from] && placed[p.to]) {
			return
		}
		link := city.Link{To: c.Zones[p.to].ID, Trips: float64(p.trips)}
		if p.measured > 0 {
			placed[p.from], placed[p.to] = true, true
			// The map counts as one more trip, so that a single odd one makes no short cut.
			km, n := p.km, float64(p.measured)
			if straight > 0 {
				km, n = km+c.Travel.RoadFactor*straight, n+1
			}
			link.Km = Round(km/n, 4)
		}
		c.Zones[p.from].Links = append(c.Zones[p.from].Links, link)
	})
	switch max(f.measured, f.straight, f.timed) {
	case f.straight:
		f.assume("distance_assumed", "distance", fmt.Sprintf("The trips have no distances, so each is taken as %v times the straight line between its ends.", assumedRoadFactor), "zones.links.km")
	case f.timed:
		f.assume("distance_assumed", "distance", fmt.Sprintf("The trips have no distances and the zones no positions, so distances are durations at %d km/h.", assumedKmh), "zones.links.km")
	default:
		f.cite(city.Fitted, "The mean length of the trips between two zones.", "zones.links.km")
	}
}

// fitRoadFactor sets the trips' lengths beside their own straight lines, or else their zones'.
func (f *fitter) fitRoadFactor() {
	detours := f.detours.Items
	if detours == nil && f.measured > f.straight {
		for _, t := range f.sample.Items {
			if t.Km > 0 && t.Destination != atlas.Nowhere && min(f.to[t.Origin], f.to[t.Destination]) >= 0 {
				if straight := f.straightKm(f.to[t.Origin], f.to[t.Destination]); straight > 1.5 {
					detours = append(detours, t.Km/straight)
				}
			}
		}
	}
	if len(detours) < minFitted {
		f.cite(city.Assumed, "The trips cannot set roads beside straight lines, so this is Bengaluru's.", "travel.road_factor")
		return
	}
	f.City.Travel.RoadFactor = Round(clamp(trips.Median(detours), 1, 5), 3)
	f.cite(city.Fitted, "The median over trips whose ends are more than 1.5 km apart.", "travel.road_factor")
}

// minFitted is the fewest trips to which a figure is fitted.
const minFitted = 20

// onMap moves sampled trips to the city's zones. One of unknown length takes the map's, or is dropped.
func (f *fitter) onMap(m *city.Map, sample []trips.Trip) (moved []trips.Trip) {
	for _, t := range sample {
		if t.Origin = f.to[t.Origin]; t.Destination != atlas.Nowhere {
			t.Destination = f.to[t.Destination]
		}
		if t.Km == 0 && min(t.Origin, t.Destination) >= 0 {
			t.Km = m.Leg(event.Zone(t.Origin), event.Zone(t.Destination)).Km()
		}
		if t.Km > 0 {
			moved = append(moved, t)
		}
	}
	return moved
}

// fitDestinations fits the gravity model that stands behind the links, and how much it counts.
func (f *fitter) fitDestinations(m *city.Map) error {
	c, n := f.City, len(f.from)
	var all flow
	departures, arrivals := make([]flow, n), make([]float64, n)
	for i, source := range f.from {
		departures[i] = f.departures(source, f.to, m)
	}
	f.eachPair(func(p pair) { arrivals[p.to] += float64(p.trips) })
	for _, d := range departures {
		all.km, all.measured = all.km+d.km, all.measured+d.measured
	}
	if all.measured > 0 {
		f.MeanTripKm = all.km / float64(all.measured)
		c.Reference.MeanTripKm = Round(f.MeanTripKm, 4)
	}
	tripKm, demand := make([]float64, n), make([]float64, n)
	for i, d := range departures {
		// The city's mean counts as two more trips.
		tripKm[i], demand[i] = (d.km+2*cmp.Or(f.MeanTripKm, assumedTripKm))/float64(d.measured+2), c.Zones[i].Demand
		if d.measured > 0 {
			c.Zones[i].ObservedTripKm = Round(d.km/float64(d.measured), 3)
		}
	}
	if err := Gravity(c, tripKm, Smooth(arrivals, exact.Shares(demand), 1+exact.Sum(arrivals)/100)); err != nil {
		return err
	}
	figures := []string{"demand.reach_km", "demand.gravity_trips", "zones.reach_km", "zones.attraction"}
	if exact.Sum(arrivals) == 0 {
		f.assume("destinations_assumed", "destination", fmt.Sprintf("The trips have no destinations, so rides end where others start, after %.3g km on average.", cmp.Or(f.MeanTripKm, assumedTripKm)), figures...)
		return nil
	}

	var strength Strength
	attraction, gravity := make([]float64, n), make([]float64, n)
	for i := range c.Zones {
		attraction[i] = c.Zones[i].Attraction
	}
	for from, source := range f.from {
		counts := make([]float64, n)
		for target, flow := range f.zones[source].to {
			if to := f.to[target]; to != atlas.Nowhere {
				counts[to] = float64(flow.trips)
			}
		}
		city.Gravity(gravity, m.Legs[from*n:][:n], attraction, c.Zones[from].ReachKm)
		strength.Add(counts, gravity)
	}
	c.Demand.GravityTrips = Round(strength.Value(), 2)
	f.cite(city.Fitted, "The trips between zones, smoothed by a gravity model that gives each zone its mean trip and its arrivals.", append(figures, "zones.links.trips")...)
	return nil
}
