// Package city is the world that a fleet works in: zones, travel, demand and
// weather.
//
// A [City] is the file that people read and edit. [City.Build] turns it into a
// [Model], which samples riders and rain. The model's [Map] is the part that
// drivers know, and that each log keeps.
package city

// Format is the version of the city file that this release reads and writes.
const Format = 1

// Limits on a city.
const (
	MaxZones     = 3000
	MaxLinks     = 250_000 // over all zones
	MaxFileBytes = 32 << 20
	MaxMarks     = 3_000_000 // commas, dots and opening brackets in a file, which bound the memory to read it
)

// A City is the content of a city file. Lists by hour start at midnight.
//
// The tags min, max and len bound each figure and list. A key marked omitempty
// may also be zero or empty, which is the same as leaving it out.
type City struct {
	Format    int        `toml:"format"`
	Name      string     `toml:"name"`
	Currency  string     `toml:"currency,omitempty"` // a symbol
	Prices    Prices     `toml:"prices" comment:"In whole currency units. A scenario may override these."`
	Demand    Demand     `toml:"demand" comment:"Lists by hour start at midnight."`
	Travel    Travel     `toml:"travel"`
	Rain      Rain       `toml:"rain,omitempty"`
	Reference Reference  `toml:"reference,omitempty" comment:"Observed figures for 'ridesim city check'. They do not affect a run."`
	Sources   []Source   `toml:"sources,omitempty"`
	Landmarks []Landmark `toml:"landmarks,omitempty"`
	Zones     []Zone     `toml:"zones"`
}

// Demand says when riders ask for rides, wherever a zone does not say otherwise.
type Demand struct {
	// Relative numbers of riders in each hour.
	WeekdayHours []float64 `toml:"weekday_hours" len:"24" min:"0" max:"1e12"`
	WeekendHours []float64 `toml:"weekend_hours" len:"24" min:"0" max:"1e12"`
	// Riders on a weekend day for each rider on a weekday.
	WeekendLevel float64 `toml:"weekend_level" min:"0.001" max:"100"`
	// Standard deviation of the logarithm of a day's level.
	DailySpread float64 `toml:"daily_spread,omitempty" min:"0" max:"1"`
	// The pull toward jobs in each weekday hour; negative toward homes.
	Tide []float64 `toml:"tide,omitempty" len:"24" min:"-0.9" max:"0.9"`
	// The distance over which a destination's pull falls by a factor of e.
	ReachKm float64 `toml:"reach_km" min:"0.01" max:"10000"`
	// How many observed trips the gravity model counts for, in a zone whose links have trips.
	GravityTrips float64 `toml:"gravity_trips,omitempty" min:"0" max:"1e12"`
}

// Travel says how far apart zones are, and how fast traffic moves.
type Travel struct {
	// Road distance over straight-line distance.
	RoadFactor float64 `toml:"road_factor" min:"1" max:"5"`
	// The speed of traffic at which the minutes of links hold.
	ReferenceKmh float64   `toml:"reference_kmh" min:"1" max:"200"`
	WeekdayKmh   []float64 `toml:"weekday_kmh" len:"24" min:"1" max:"200"`
	WeekendKmh   []float64 `toml:"weekend_kmh" len:"24" min:"1" max:"200"`
	// Past its first LocalKm, a drive whose minutes are not given goes this many times faster.
	LocalKm     float64 `toml:"local_km,omitempty" min:"0" max:"2000"`
	LongSpeedup float64 `toml:"long_speedup,omitempty" min:"1" max:"10"`
	// Standard deviation of the logarithm of one trip's time.
	Spread float64 `toml:"spread,omitempty" min:"0" max:"1"`
}

// Rain falls in one spell on a rainy day. A city without Days is always dry.
type Rain struct {
	// Rainy days in each month, from January.
	Days []float64 `toml:"days,omitempty" len:"12" min:"0" max:"31"`
	// Relative chances that the spell starts in each hour; even if left out.
	StartHours  []float64 `toml:"start_hours,omitempty" len:"24" min:"0" max:"1e12"`
	MeanMinutes float64   `toml:"mean_minutes,omitempty" min:"0" max:"1440"`
	// Fractions by which rain adds to travel times and to demand.
	ExtraTime   float64 `toml:"extra_time,omitempty" min:"0" max:"5"`
	ExtraDemand float64 `toml:"extra_demand,omitempty" min:"-1" max:"5"`
}

// Reference holds figures observed in the real city.
type Reference struct {
	WeekdayHours []float64 `toml:"weekday_hours,omitempty" len:"24" min:"0" max:"1e12"`
	WeekendHours []float64 `toml:"weekend_hours,omitempty" len:"24" min:"0" max:"1e12"`
	MeanTripKm   float64   `toml:"mean_trip_km,omitempty" min:"0" max:"2000"`
	// The funnel, as shares of requests: a driver answered, the rider booked, the trip was made.
	Quoted    float64 `toml:"quoted,omitempty" min:"0" max:"1"`
	Booked    float64 `toml:"booked,omitempty" min:"0" max:"1"`
	Completed float64 `toml:"completed,omitempty" min:"0" max:"1"`
}

// A Source says where some of the file's figures come from.
type Source struct {
	// Keys, such as "travel.road_factor" or "zones.demand", or whole tables, such as "rain".
	Figures []string `toml:"figures" json:"figures"`
	Basis   Basis    `toml:"basis" json:"basis"`
	Note    string   `toml:"note" json:"note"`
}

// A Basis tells figures that come from data from those that do not.
type Basis string

// The two bases.
const (
	Fitted  Basis = "fitted"
	Assumed Basis = "assumed"
)

// A Landmark is a point of interest, whose name stands for its zone.
type Landmark struct {
	Name string  `toml:"name" json:"name"`
	Kind string  `toml:"kind,omitempty" json:"kind,omitempty"`
	Zone string  `toml:"zone" json:"zone"` // an id
	Lat  float64 `toml:"lat,omitempty" json:"lat" min:"-90" max:"90"`
	Lon  float64 `toml:"lon,omitempty" json:"lon" min:"-180" max:"180"`
}

// A Zone is a part of the city. One with neither Lat nor Lon has no known
// position, and is placed by links alone.
type Zone struct {
	ID      string   `toml:"id"`
	Name    string   `toml:"name,omitempty"`
	Aliases []string `toml:"aliases,omitempty"`
	Lat     float64  `toml:"lat,omitempty" min:"-90" max:"90"`
	Lon     float64  `toml:"lon,omitempty" min:"-180" max:"180"`
	AreaKm2 float64  `toml:"area_km2,omitempty" min:"0" max:"1e6"`

	// Relative weights: of riders who start here on a weekday, of drivers' homes,
	// and of the zone's pull as a destination. Demand stands in for either of the
	// others if no zone has it.
	Demand     float64 `toml:"demand" min:"0" max:"1e12"`
	Population float64 `toml:"population,omitempty" min:"0" max:"1e12"`
	Attraction float64 `toml:"attraction,omitempty" min:"0" max:"1e12"`
	// From -1 for a zone of homes to 1 for a zone of workplaces.
	Jobs float64 `toml:"jobs,omitempty" min:"-1" max:"1"`
	// How many times faster than city traffic a drive to or from here is.
	Speedup float64 `toml:"speedup,omitempty" min:"1" max:"10"`

	// The zone's own figures, in place of those in Demand.
	ReachKm      float64   `toml:"reach_km,omitempty" min:"0.01" max:"10000"`
	WeekendLevel float64   `toml:"weekend_level,omitempty" min:"0.001" max:"100"`
	WeekdayHours []float64 `toml:"weekday_hours,omitempty" len:"24" min:"0" max:"1e12"`
	WeekendHours []float64 `toml:"weekend_hours,omitempty" len:"24" min:"0" max:"1e12"`

	// The zone's part of the Reference: requests that started here, and their mean length.
	ObservedRequests float64 `toml:"observed_requests,omitempty" min:"0" max:"1e12"`
	ObservedTripKm   float64 `toml:"observed_trip_km,omitempty" min:"0" max:"2000"`

	Links   []Link  `toml:"links,omitempty,inline,multiline"`
	Outline Outline `toml:"outline,omitempty" min:"-180" max:"180"`
}

// A Link holds what was observed of the trips from one zone to another, or to itself.
type Link struct {
	To      string  `toml:"to"` // an id
	Trips   float64 `toml:"trips,omitempty" min:"0" max:"1e12"`
	Km      float64 `toml:"km,omitempty" min:"0" max:"2000"`
	Minutes float64 `toml:"minutes,omitempty" min:"0" max:"1440"` // at the reference speed; needs Km
}

// An Outline is a zone's boundary, for drawing only: rings of [lon, lat] points.
type Outline [][][]float64

func (z *Zone) located() bool { return z.Lat != 0 || z.Lon != 0 }

// column returns one figure of every zone.
func (c *City) column(figure func(*Zone) float64) []float64 {
	values := make([]float64, len(c.Zones))
	for i := range c.Zones {
		values[i] = figure(&c.Zones[i])
	}
	return values
}

// index returns each zone's position by its id.
func (c *City) index() map[string]int {
	index := make(map[string]int, len(c.Zones))
	for i := range c.Zones {
		index[c.Zones[i].ID] = i
	}
	return index
}
