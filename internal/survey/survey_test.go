package survey

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"ridesim/city"
)

func build(t *testing.T, c *city.City) *city.Model {
	t.Helper()
	m, err := c.Build()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func check(t *testing.T, c *city.City) Check { return Compare(Simulate(build(t, c), 1), Reference(c)) }

func TestBengaluruPassesItsCheck(t *testing.T) {
	c := check(t, city.Bengaluru())
	t.Logf("%d riders; hours within %.2f and %.2f points; zones %+v; trips %+v", c.Riders, c.Weekday.WorstGap, c.Weekend.WorstGap, *c.Zones, *c.MeanTrip)
	if !c.Weekday.Pass || !c.Weekend.Pass || !c.Zones.Pass || !c.MeanTrip.Pass || c.Zones.Compared != 243 {
		t.Error("the check failed")
	}
}

func TestABentCityFailsItsCheck(t *testing.T) {
	bent := city.Bengaluru()
	bent.Demand.WeekdayHours[9] /= 2
	for i := range bent.Zones {
		bent.Zones[i].Demand, bent.Zones[i].ReachKm = bent.Zones[i].Population, 1
	}
	c := check(t, bent)
	if c.Weekday.Pass || c.Weekday.WorstHour != 9 || !c.Weekend.Pass || c.Zones.Pass || c.MeanTrip.Pass {
		t.Errorf("got %+v, %+v, %+v, %+v", c.Weekday, c.Weekend, c.Zones, c.MeanTrip)
	}
}

// town has one zone, whose every trip is 5 km and takes 15 minutes.
func town() *city.City {
	flat := slices.Repeat([]float64{20}, 24)
	return &city.City{
		Format: city.Format, Name: "Town", Prices: city.Prices{BaseFare: 10, PerKm: 2, PerMinute: 1},
		Demand: city.Demand{WeekdayHours: flat, WeekendHours: flat, WeekendLevel: 0.5, ReachKm: 1},
		Travel: city.Travel{RoadFactor: 1, ReferenceKmh: 10, WeekdayKmh: flat, WeekendKmh: flat},
		Zones:  []city.Zone{{ID: "a", Demand: 1, Links: []city.Link{{To: "a", Km: 5}}}},
	}
}

func TestNothingIsCheckedWithoutAReference(t *testing.T) {
	if c := check(t, town()); c != (Check{Riders: c.Riders}) {
		t.Errorf("got %+v", c)
	}
}

func TestDescribeAWorkedCase(t *testing.T) {
	c := town()
	d := Describe(build(t, c), c.Prices)
	if want := (Trips{MeanKm: 5, MedianKm: 5, P95Km: 5, MeanMinutes: 15, MeanFare: 35}); d.Trips != want {
		t.Errorf("got %+v, want %+v", d.Trips, want)
	}
	if math.Abs(d.Weekend.Level-0.5) > 1e-9 || d.Weekend.Kmh[2] != 20 || d.RainPercent != 0 || math.Abs(d.Zones[0].RiderPercent-100) > 1e-9 {
		t.Errorf("got %+v", d)
	}
	if _, err := json.Marshal(d); err != nil {
		t.Error(err)
	}
}

func TestDescribeBengaluru(t *testing.T) {
	c := city.Bengaluru()
	d := Describe(build(t, c), c.Prices)
	t.Logf("%+v; %.1f%% in rain", d.Trips, d.RainPercent)
	if top := d.Zones[0]; top.Name != "Shantala Nagar" || top.PeakHour != 18 {
		t.Errorf("the busiest zone is %+v", top)
	}
	if math.Abs(d.Weekday.Kmh[2]-35.7) > 0.1 || math.Abs(d.Weekend.Kmh[2]-34.2) > 0.1 {
		t.Errorf("at 02:00 traffic moves at %v and %v km/h", d.Weekday.Kmh[2], d.Weekend.Kmh[2])
	}
}
