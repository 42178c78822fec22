package main

import "ridesim/city"

// The zones beyond the wards. The data counts requests from outside the wards
// together: each zone is given a share of those.
var (
	airport        = city.Zone{ID: "airport", Name: "Kempegowda International Airport", Aliases: []string{"KIA", "BLR", "BIAL", "Bengaluru Airport", "Bangalore Airport"}, AreaKm2: 4}
	electronicCity = city.Zone{ID: "electronic-city", Name: "Electronic City", Aliases: []string{"E-City", "Electronics City"}, AreaKm2: 8, Population: 30000, Jobs: techParkJobs}
)

const (
	airportShare        = 0.15
	electronicCityShare = 0.4
	airportTripKm       = 30
	// The least jobs figure of a zone with a tech park.
	techParkJobs = 0.8
)

// assumed returns the figures that no table in the data gives, and the source of every figure.
func assumed() *city.City {
	return &city.City{
		Format: city.Format, Name: "Bengaluru", Currency: "₹",
		Prices: city.Prices{
			BaseFare: 36, BaseKm: 2, PerKm: 18,
			NightSurcharge: 0.5, NightFromHour: 22, NightToHour: 5,
			Subscription: 25, CostPerKm: 3,
		},
		Demand: city.Demand{
			DailySpread: 0.08,
			Tide:        []float64{-0.3, -0.2, 0, 0, 0, 0.1, 0.3, 0.5, 0.6, 0.6, 0.5, 0.3, 0.1, 0, 0, -0.1, -0.3, -0.5, -0.6, -0.6, -0.5, -0.4, -0.4, -0.3},
		},
		Travel: city.Travel{RoadFactor: 1.33, ReferenceKmh: 20, Spread: 0.2},
		Rain: city.Rain{
			StartHours:  []float64{2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 5, 7, 9, 10, 10, 9, 7, 5, 4, 3},
			MeanMinutes: 120, ExtraTime: 0.13, ExtraDemand: 0.2,
		},
		Sources: sources,
	}
}

func source(basis city.Basis, note string, figures ...string) city.Source {
	return city.Source{Figures: figures, Basis: basis, Note: note}
}

var sources = []city.Source{
	source(city.Fitted, "The 243 BBMP wards, computed from DataMeet's boundaries (CC BY-SA 2.5 India) and the 2011 census.",
		"zones.name", "zones.lat", "zones.lon", "zones.area_km2", "zones.population"),
	source(city.Fitted, "Requests for a driver, trips and km by ward, to 17 January 2024: Namma Yatri open data, archived by DigitalIndiaArchiver.",
		"zones.demand", "zones.observed_requests", "zones.observed_trip_km", "reference.mean_trip_km", "reference.quoted", "reference.booked", "reference.completed"),
	source(city.Fitted, "Searches by hour on three weekdays and three weekend days of 2024: Namma Yatri open data.",
		"demand.weekday_hours", "demand.weekend_hours", "demand.weekend_level", "reference.weekday_hours", "reference.weekend_hours"),
	source(city.Fitted, "A gravity model that gives each ward its mean Namma Yatri trip, with as many arrivals as departures. No table of origins and destinations was found.",
		"demand.reach_km", "zones.reach_km", "zones.attraction"),
	source(city.Fitted, "Map-service estimates for 12 city routes and the airport road, 2025-26, collected by thecont1/traffic-monitor-lizard.",
		"travel.weekday_kmh", "travel.weekend_kmh", "zones.speedup"),
	source(city.Fitted, "India Meteorological Department normals, through Vonter/india-climatological-stats (ODbL).", "rain.days"),
	source(city.Fitted, "Press reports of the auto tariff from August 2025, and of Namma Yatri's daily fee.",
		"prices.base_fare", "prices.base_km", "prices.per_km", "prices.per_minute", "prices.night_surcharge", "prices.night_from_hour", "prices.night_to_hour", "prices.commission", "prices.subscription"),
	source(city.Fitted, "Positions from openbangalore's bus stops, DataMeet's railway stations and traffic-monitor-lizard. The stadium's is model-labelled.", "landmarks"),
	source(city.Assumed, "A usual running cost for an auto.", "prices.cost_per_km"),
	source(city.Assumed, "The six observed days are too few, and too far apart, to give this.", "demand.daily_spread"),
	source(city.Assumed, "No data gives demand by ward and hour. A ward with more than its population's share of requests, or with a tech park, is taken as a place of work.",
		"demand.tide", "zones.jobs"),
	source(city.Assumed, "From summary figures that the fit does not recompute: roads are 1.33 times the straight line, rain slows traffic by 10 to 15%, and times spread by at least 0.11. The reference speed only sets a scale.",
		"travel.road_factor", "travel.reference_kmh", "travel.spread", "rain.extra_time"),
	source(city.Assumed, "Showers come mostly in the late afternoon and evening, and send more people to autos.", "rain.start_hours", "rain.mean_minutes", "rain.extra_demand"),
	source(city.Assumed, "The airport and Electronic City take 15% and 40% of the requests from outside the wards. Their areas and populations are guesses, as is the airport's mean trip of 30 km.",
		"zones.airport", "zones.electronic-city"),
	source(city.Assumed, "Model-labelled: a language model gave a point for each well-known name, which stands for the ward around that point.", "zones.aliases"),
}
