package main

import (
	"io/fs"
	"math"
	"strings"

	"ridesim/city"
	"ridesim/internal/calibrate"
	"ridesim/internal/exact"
)

// fit adds what the data says to what is assumed.
func fit(files fs.FS) (*city.City, error) {
	data, c := &folder{files: files}, assumed()
	funnel := data.table("nammayatri_ward_funnel_to_2024-01-17.csv")
	fitHours(c, data)
	fitFunnel(c, funnel)
	fitWards(c, data.table("wards_243_centroids_population.csv"), funnel)
	c.Rain.Days = data.table("imd_rainfall_normals.csv").where("station_name", "BENGALURU").numbers("mean_monthly_rainy_days")
	speeds, landmarks := data.table("speed_by_hour.csv"), data.table("landmarks.csv")
	c.Travel.WeekdayKmh, c.Travel.WeekendKmh = speeds.numbers("city_weekday_kmh"), speeds.numbers("city_weekend_kmh")
	if data.err != nil {
		return nil, data.err
	}
	tripKm := addOutskirts(c, landmarks, funnel.where("ward243", "0"), airportSpeedup(c, speeds))
	data.fail("place names", addNames(c, files, landmarks))
	if data.err != nil {
		return nil, data.err
	}

	demand := make([]float64, len(c.Zones))
	for i := range c.Zones {
		demand[i] = c.Zones[i].Demand
	}
	for i, percent := range calibrate.Percents(demand) {
		c.Zones[i].Demand = percent
	}
	// People come back, so over a day as many trips end in a zone as start there.
	return c, calibrate.Gravity(c, tripKm, demand)
}

func fitHours(c *city.City, data *folder) {
	hours := data.table("demand_by_hour.csv")
	c.Demand.WeekdayHours, c.Demand.WeekendHours = hours.numbers("weekday_search_pct"), hours.numbers("weekend_search_pct")
	c.Reference.WeekdayHours, c.Reference.WeekendHours = c.Demand.WeekdayHours, c.Demand.WeekendHours

	days := data.table("nammayatri_city_hourly_6days_2024.csv")
	perHour := func(t table) float64 { return t.sum("searches") / float64(len(t.rows)) }
	c.Demand.WeekendLevel = calibrate.Round(perHour(days.where("dow", "Sat", "Sun"))/perHour(days.where("dow", "Mon", "Tue", "Wed", "Thu", "Fri")), 2)
}

func fitFunnel(c *city.City, funnel table) {
	share := func(column string) float64 {
		return calibrate.Round(funnel.sum(column)/funnel.sum("quote_requests"), 3)
	}
	c.Reference.Quoted, c.Reference.Booked, c.Reference.Completed = share("got_quote"), share("bookings"), share("completed")
}

func meanTripKm(funnel table) float64 {
	return calibrate.Round(funnel.sum("distance_km")/funnel.sum("completed"), 3)
}

func fitWards(c *city.City, wards, funnel table) {
	ids := wards.texts("ward243")
	funnel = funnel.where("ward243", ids...)
	c.Reference.MeanTripKm = meanTripKm(funnel)
	allRequests, allPeople := funnel.sum("quote_requests"), wards.sum("population_2011_areaweighted")
	names := wards.texts("name")
	for i, id := range ids {
		ward, trips := wards.where("ward243", id), funnel.where("ward243", id)
		requests, people := trips.sum("quote_requests"), ward.sum("population_2011_areaweighted")
		busy, housed := requests/allRequests, people/allPeople
		c.Zones = append(c.Zones, city.Zone{
			ID: id, Name: strings.Join(strings.Fields(names[i]), " "),
			Lat: ward.sum("lat"), Lon: ward.sum("lon"), AreaKm2: ward.sum("area_km2"),
			Demand: requests, Population: people,
			Jobs:             math.Round(100*(busy-housed)/(busy+housed)) / 100,
			ObservedRequests: requests, ObservedTripKm: meanTripKm(trips),
		})
	}
}

// airportSpeedup compares the time for a km in the city and on the airport road, over a weekday's riders.
func airportSpeedup(c *city.City, speeds table) float64 {
	hoursPerKm := func(column string) float64 {
		paces := speeds.numbers(column)
		for hour, kmh := range paces {
			paces[hour] = 1 / kmh
		}
		return exact.Dot(c.Demand.WeekdayHours, paces)
	}
	return calibrate.Round(hoursPerKm("city_weekday_kmh")/hoursPerKm("airport_weekday_kmh"), 3)
}

// addOutskirts adds the two zones beyond the wards, and returns every zone's mean trip.
func addOutskirts(c *city.City, landmarks, outside table, speedup float64) (tripKm []float64) {
	for i := range c.Zones {
		tripKm = append(tripKm, c.Zones[i].ObservedTripKm)
	}
	add := func(z city.Zone, share, km float64) {
		site := landmarks.where("name", z.Name)
		z.Lat, z.Lon, z.Demand = site.sum("lat"), site.sum("lon"), share*outside.sum("quote_requests")
		c.Zones, tripKm = append(c.Zones, z), append(tripKm, km)
	}
	airport := airport
	airport.Speedup = speedup
	add(airport, airportShare, airportTripKm)
	add(electronicCity, electronicCityShare, meanTripKm(outside))
	return tripKm
}
