package calibrate

import (
	"math"

	"ridesim/internal/trips"
)

// fewTrips is what a prior counts for where the data cannot say.
const fewTrips = 3

// A ratio is observed over expected minutes.
type ratio struct{ observed, expected, trips float64 }

func (r *ratio) add(observed, expected float64) {
	*r = ratio{r.observed + observed, r.expected + expected, r.trips + 1}
}

// toward returns the ratio, drawn toward a prior that counts as some trips.
func (r ratio) toward(prior, priorTrips float64) float64 {
	if r.trips == 0 {
		return prior
	}
	return (r.trips*r.observed/r.expected + priorTrips*prior) / (r.trips + priorTrips)
}

// traffic explains a trip's minutes as its km, times its hour's pace, times its route's slowness.
type traffic struct {
	paces [2][24]float64 // minutes for a km
	// Long trips take faster roads, so a route is drawn toward others of about its length.
	bands  [10]ratio
	routes map[[2]int]ratio
	// bandTrips is how many of a route's trips its band counts for.
	bandTrips float64
	// scale makes the median trip's slowness 1.
	scale float64
}

func bandOf(km float64) int { return min(max(math.Ilogb(km)+2, 0), 9) }

func (r *traffic) pace(t *trips.Trip) float64 { return r.paces[kindAt(t.Start)][hourAt(t.Start)] }

func (r *traffic) band(km float64) float64 { return r.bands[bandOf(km)].toward(1, fewTrips) }

func (r *traffic) slowness(from, to int, km float64) float64 {
	return r.routes[[2]int{from, to}].toward(r.band(km), r.bandTrips) / r.scale
}

func (r *traffic) minutes(t *trips.Trip) float64 {
	return t.Km * r.pace(t) * r.slowness(t.Origin, t.Destination, t.Km)
}

// fitTraffic fits paces and routes in turn, so that an hour with more trips on fast roads does not seem faster.
func fitTraffic(timed []trips.Trip) *traffic {
	r := &traffic{scale: 1}
	r.fitPaces(timed)
	for range 2 {
		r.fitRoutes(timed)
		r.fitPaces(timed)
	}
	return r
}

func (r *traffic) fitPaces(timed []trips.Trip) {
	var all ratio
	var around [24]ratio // an hour and the two beside it, on any day
	var byKind [2][24]ratio
	for _, t := range timed {
		km := t.Km * r.slowness(t.Origin, t.Destination, t.Km)
		all.add(t.Minutes, km)
		for step := 23; step <= 25; step++ {
			around[(hourAt(t.Start)+step)%24].add(t.Minutes, km)
		}
		byKind[kindAt(t.Start)][hourAt(t.Start)].add(t.Minutes, km)
	}
	for kind := range byKind {
		for hour, own := range byKind[kind] {
			r.paces[kind][hour] = own.toward(around[hour].toward(all.observed/all.expected, fewTrips), 3*fewTrips)
		}
	}
}

func (r *traffic) fitRoutes(timed []trips.Trip) {
	r.bands, r.routes, r.scale = [10]ratio{}, map[[2]int]ratio{}, 1
	for i := range timed {
		t := &timed[i]
		key := [2]int{t.Origin, t.Destination}
		route := r.routes[key]
		route.add(t.Minutes, t.Km*r.pace(t))
		r.routes[key] = route
		r.bands[bandOf(t.Km)].add(t.Minutes, t.Km*r.pace(t))
	}
	r.bandTrips = r.noiseOverSignal(timed)
	slowness := make([]float64, len(timed))
	for i, t := range timed {
		slowness[i] = r.slowness(t.Origin, t.Destination, t.Km)
	}
	r.scale = trips.Median(slowness)
}

// noiseOverSignal returns the variance of trips within a route over that of routes within a band.
func (r *traffic) noiseOverSignal(timed []trips.Trip) float64 {
	var within, between float64
	for i := range timed {
		t := &timed[i]
		route := r.routes[[2]int{t.Origin, t.Destination}].toward(0, 0)
		ofTrip, ofRoute := t.Minutes/(t.Km*r.pace(t))/route-1, route/r.band(t.Km)-1
		within, between = within+min(ofTrip*ofTrip, 1), between+min(ofRoute*ofRoute, 1)
	}
	n, routes := float64(len(timed)), float64(len(r.routes))
	if routes > n-minFitted {
		return fewTrips
	}
	noise := within / (n - routes)
	return clamp(noise*n/max(between-routes*noise, 1e-9), 1, 100)
}

// longDrives returns the median length of a trip, and how much faster the km beyond it go.
func (r *traffic) longDrives(timed []trips.Trip) (localKm, speedup float64) {
	lengths := make([]float64, len(timed))
	for i, t := range timed {
		lengths[i] = t.Km
	}
	localKm = trips.Median(lengths)
	var beyond ratio
	for i := range timed {
		if t := &timed[i]; t.Km > localKm {
			beyond.add(t.Minutes/r.pace(t)-localKm, t.Km-localKm)
		}
	}
	return Round(localKm, 2), Round(1/clamp(beyond.toward(1, fewTrips), 0.1, 1), 3)
}
