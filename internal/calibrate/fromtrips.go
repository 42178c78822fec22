package calibrate

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/trips"
	"ridesim/internal/trips/atlas"
)

// A Fit is a city made from trips.
type Fit struct {
	City     *city.City
	Warnings trips.Warnings
	// MeanTripKm is that of the trips, or zero if they have neither lengths nor destinations.
	MeanTripKm float64
	// TripsPerDay is the mean on weekdays and at weekends.
	TripsPerDay [2]float64
	// First and Last are the dates that the trips cover, strays aside.
	First, Last event.Date
}

// A fitter fills in a Fit. Its zones are the city's; from and to translate them to and from the source's.
type fitter struct {
	Fit
	*Observed
	from []int
	to   []int // atlas.Nowhere for a zone that the city lacks
}

// FromTrips fits a city to trips. Its sources say what is fitted and what is assumed.
func FromTrips(name string, o *Observed) (*Fit, error) {
	f := &fitter{Observed: o}
	dates := o.calendar.covered()
	f.Fit = Fit{Warnings: o.Warnings(), First: dates[0], Last: dates[len(dates)-1], City: &city.City{
		Format: city.Format, Name: name, Currency: o.Source.Currency,
		Demand: city.Demand{ReachKm: assumedTripKm},
		Travel: city.Travel{RoadFactor: assumedRoadFactor, ReferenceKmh: assumedKmh, WeekdayKmh: allDay(assumedKmh), WeekendKmh: allDay(assumedKmh)},
	}}
	if err := f.fitZones(); err != nil {
		return nil, err
	}
	f.fitDemand()
	f.fitLinks()
	m, err := f.City.Map()
	if err != nil {
		return nil, err
	}
	f.fitTariff(m, f.fitSpeeds(m))
	if err := f.fitDestinations(m); err != nil {
		return nil, err
	}
	f.cite(city.Assumed, "The trips say nothing of weather, so it never rains.", "rain")
	f.cite(city.Assumed, "Drivers live where trips start.", "zones.population")
	return &f.Fit, f.City.Validate()
}

func allDay(x float64) []float64 { return slices.Repeat([]float64{x}, 24) }

func (f *fitter) cite(basis city.Basis, note string, figures ...string) {
	f.City.Sources = append(f.City.Sources, city.Source{Figures: figures, Basis: basis, Note: note})
}

// assume marks figures as assumed for want of a column, and warns of it.
func (f *fitter) assume(code, role, note string, figures ...string) {
	f.cite(city.Assumed, note, figures...)
	f.Fit.Warnings.Add(code, "%s Name a column that was missed with --column %s=NAME, or edit the city file.", note, role)
}

// fitZones lists, in order of id, the zones that a position or a trip of known length places.
func (f *fitter) fitZones() error {
	zones := f.Source.Zones()
	placed := make([]bool, len(zones))
	for from := range zones {
		placed[from] = placed[from] || zones[from].Centre.Known()
		for to, flow := range f.zones[from].to {
			if flow.measured > 0 {
				placed[from], placed[to] = true, true
			}
		}
	}
	lost := 0
	for i := range zones {
		if placed[i] {
			f.from = append(f.from, i)
		} else {
			lost += int(f.zones[i].all.trips)
		}
	}
	if 2*lost > f.Kept() {
		return errNoGeography
	} else if lost > 0 {
		f.Fit.Warnings.Add("zones_unplaced", "%d of the trips start in zones that nothing places, which the city leaves out.", lost)
	}
	slices.SortFunc(f.from, func(a, b int) int { return compareIDs(zones[a].ID, zones[b].ID) })
	f.to = slices.Repeat([]int{atlas.Nowhere}, len(zones))
	for i, from := range f.from {
		z := zones[from]
		if f.to[from] = i; z.Name == z.ID {
			z.Name = ""
		}
		f.City.Zones = append(f.City.Zones, city.Zone{
			ID: z.ID, Name: z.Name, Lat: math.Round(z.Centre.Lat*1e5) / 1e5, Lon: math.Round(z.Centre.Lon*1e5) / 1e5,
			AreaKm2: Round(z.AreaKm2, 4), Outline: z.Outline, ObservedRequests: float64(f.zones[from].all.trips),
		})
	}
	return nil
}

// compareIDs puts numbers in their order, before words.
func compareIDs(a, b string) int {
	digits := func(id string) int {
		if strings.Trim(id, "0123456789") == "" {
			return len(id)
		}
		return math.MaxInt
	}
	return cmp.Or(cmp.Compare(digits(a), digits(b)), cmp.Compare(a, b))
}

var errNoGeography = errors.New("nothing says how far apart the zones are: give --zones with boundaries or centres, or trips with coordinates, or with destinations and a distance or duration")
