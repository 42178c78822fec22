package calibrate

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/internal/survey"
	"ridesim/internal/trips"
	"ridesim/internal/trips/atlas"
)

const monday event.Date = 20605

// A drawn trip is one of a dry Bengaluru's, with all that a file could say of it.
type drawn struct {
	start             time.Time
	from, to          *city.Place
	km, minutes, fare float64
}

// draw writes a file of trips, and returns its path and the model that they come from.
func draw(t testing.TB, days int, perDay float64, prices city.Prices, header string, row func(io.Writer, drawn)) (string, *city.Model) {
	c := city.Bengaluru()
	c.Rain, c.Demand.DailySpread = city.Rain{}, 0
	m, err := c.Build()
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "trips.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	w := bufio.NewWriter(file)
	fmt.Fprintln(w, header)
	for date := monday; date < monday+event.Date(days); date++ {
		for _, r := range m.Riders(nil, exact.NewKey(1, "trips").With(int(date)), &city.Conditions{Date: date, Level: 1}, perDay, 0) {
			leg := m.Leg(r.Origin, r.Destination)
			usual := m.Pace(date, r.Time).Time(leg)
			row(w, drawn{date.At(r.Time), &m.Places[r.Origin], &m.Places[r.Destination], leg.Km(), usual.Minutes() * m.Noise(r.Key), prices.Fare(leg, usual, r.Time).Units()})
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return file.Name(), m
}

const fullHeader = "start,origin,destination,km,minutes,fare"

func fullRow(w io.Writer, d drawn) {
	fmt.Fprintf(w, "%s,%s,%s,%.3f,%.2f,%.2f\n", d.start.Format(time.DateTime), d.from.ID, d.to.ID, d.km, d.minutes, d.fare)
}

func observe(t testing.TB, path string, options trips.Options) (*Observed, error) {
	source, err := trips.Open(t.Context(), []string{path}, options)
	if err != nil {
		return nil, err
	}
	return Observe(t.Context(), source, func(trips.LeftOut) error { return nil })
}

func fit(t testing.TB, path string, options trips.Options) *Fit {
	t.Helper()
	o, err := observe(t, path, options)
	if err != nil {
		t.Fatal(err)
	}
	f, err := FromTrips("Test", o)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func within(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*want) {
		t.Errorf("%s: got %v, want %v within %v%%", what, got, want, 100*share)
	}
}

func codes(w trips.Warnings) (codes []string) {
	for _, warning := range w {
		codes = append(codes, warning.Code)
	}
	return codes
}

func TestKnownCityComesBack(t *testing.T) {
	prices := city.Bengaluru().Prices
	path, truth := draw(t, 14, 10_000, prices, fullHeader, fullRow)
	f := fit(t, path, trips.Options{})
	c, want := f.City, truth.City
	within(t, "trips on a weekday", f.TripsPerDay[weekday], 10_000, 0.015)
	within(t, "weekend level", c.Demand.WeekendLevel, want.Demand.WeekendLevel, 0.02)
	within(t, "spread of times", c.Travel.Spread, want.Travel.Spread, 0.1)
	for hour := range 24 {
		within(t, fmt.Sprint("weekday speed at ", hour), c.Travel.WeekdayKmh[hour], want.Travel.WeekdayKmh[hour], 0.05)
		within(t, fmt.Sprint("weekend speed at ", hour), c.Travel.WeekendKmh[hour], want.Travel.WeekendKmh[hour], 0.08)
	}
	if prices.Subscription, prices.CostPerKm = 0, c.Prices.CostPerKm; c.Prices != prices || c.Demand.DailySpread > 0.02 {
		t.Errorf("got %+v and a daily spread of %v", c.Prices, c.Demand.DailySpread)
	}
	m, err := c.Build()
	if err != nil {
		t.Fatal(err)
	}
	check := survey.Compare(survey.Simulate(m, 1), survey.Simulate(truth, 2))
	if check.Weekday.WorstGap > 0.4 || check.Weekend.WorstGap > 0.5 || check.Zones.Correlation < 0.99 || math.Abs(check.MeanTrip.GapPercent) > 2 {
		t.Errorf("got %+v %+v %+v %+v", check.Weekday, check.Weekend, check.Zones, check.MeanTrip)
	}
}

func TestTariffWithMinutesComesBack(t *testing.T) {
	want := city.Prices{BaseFare: 2.5, PerKm: 1.2, PerMinute: 0.3, NightSurcharge: 0.1, NightFromHour: 0, NightToHour: 6}
	n := 0
	path, _ := draw(t, 7, 6000, want, fullHeader, func(w io.Writer, d drawn) {
		if n++; n%10 == 0 {
			d.fare *= 2 // a surge
		}
		fullRow(w, d)
	})
	got := fit(t, path, trips.Options{}).City.Prices
	within(t, "base fare", got.BaseFare, want.BaseFare, 0.05)
	within(t, "per km", got.PerKm, want.PerKm, 0.07)
	within(t, "per minute", got.PerMinute, want.PerMinute, 0.1)
	within(t, "surcharge", got.NightSurcharge, want.NightSurcharge, 0.11)
	if got.BaseKm != 0 || got.NightFromHour != 0 || got.NightToHour != 6 {
		t.Errorf("got %+v", got)
	}
}

func TestLargeFaresComeBackOrAreWarnedOf(t *testing.T) {
	for _, scale := range []float64{1e4, 2e5} {
		path, _ := draw(t, 7, 200, city.Prices{BaseFare: 30, PerKm: 1}, fullHeader, func(w io.Writer, d drawn) {
			d.fare *= scale
			fullRow(w, d)
		})
		f := fit(t, path, trips.Options{})
		if capped := slices.Contains(codes(f.Warnings), "tariff_capped"); capped != (scale > 1e4) {
			t.Errorf("fares × %g: warned of %v", scale, codes(f.Warnings))
		} else if !capped {
			within(t, "base fare", f.City.Prices.BaseFare, 30*scale, 0.02)
		}
	}
}

func TestWhatTheTripsLackIsAssumed(t *testing.T) {
	for _, c := range []struct {
		header string
		cells  func(drawn) string
		want   []string
	}{
		{"from_lat,from_lon,to_lat,to_lon", func(d drawn) string { return fmt.Sprint(d.from.Lat, ",", d.from.Lon, ",", d.to.Lat, ",", d.to.Lon) }, []string{"distance_assumed", "speed_assumed", "tariff_assumed"}},
		{"lat,lon", func(d drawn) string { return fmt.Sprint(d.from.Lat, ",", d.from.Lon) }, []string{"distance_assumed", "speed_assumed", "tariff_assumed", "destinations_assumed"}},
		{"from,to,minutes,fare", func(d drawn) string { return fmt.Sprint(d.from.ID, ",", d.to.ID, ",", d.minutes, ",", d.fare) }, []string{"distance_assumed"}},
	} {
		path, _ := draw(t, 7, 1000, city.Bengaluru().Prices, "start,"+c.header, func(w io.Writer, d drawn) {
			fmt.Fprintf(w, "%s,%s\n", d.start.Format(time.DateTime), c.cells(d))
		})
		f := fit(t, path, trips.Options{})
		if got := codes(f.Warnings); !slices.Equal(got, append([]string{"completed_only"}, c.want...)) {
			t.Errorf("%s: warned of %v", c.header, got)
		}
		for _, w := range f.Warnings[1:] {
			if !slices.ContainsFunc(f.City.Sources, func(s city.Source) bool { return s.Basis == city.Assumed && strings.HasPrefix(w.Message, s.Note) }) {
				t.Errorf("%s: the city does not say %q", c.header, w.Message)
			}
		}
	}
}

func TestWarnsOfTripsThatCannotSupportACity(t *testing.T) {
	for _, c := range []struct {
		want   string
		days   int
		change func(time.Time) time.Time // to the zero time, to drop the trip
	}{
		{"hours_missing", 7, func(at time.Time) time.Time { return map[bool]time.Time{true: at}[at.Hour()/4 == 2] }},
		{"hours_missing", 7, func(at time.Time) time.Time { return at.Add(-time.Duration(at.Hour()/13*12) * time.Hour) }},
		{"odd_clock", 7, func(at time.Time) time.Time { return at.Add(-330 * time.Minute) }},
		{"days_missing", 1, func(at time.Time) time.Time { return at }},
		{"stray_dates", 7, func(at time.Time) time.Time {
			return at.AddDate(map[bool]int{true: -15}[at.Unix()%3000 == 0], 0, 0)
		}},
	} {
		path, _ := draw(t, c.days, 2000, city.Bengaluru().Prices, fullHeader, func(w io.Writer, d drawn) {
			if d.start = c.change(d.start); !d.start.IsZero() {
				fullRow(w, d)
			}
		})
		f := fit(t, path, trips.Options{})
		if got := codes(f.Warnings); !slices.Equal(got, []string{c.want, "completed_only"}) {
			t.Errorf("want %s, got %v", c.want, got)
		}
		if c.want != "hours_missing" {
			within(t, c.want+": trips on a weekday", f.TripsPerDay[weekday], 2000, 0.05)
		}
	}
}

func TestRealTripsPredictHeldOutDays(t *testing.T) {
	data := os.Getenv("RIDESIM_DATA")
	if data == "" {
		t.Skip("RIDESIM_DATA is not set")
	}
	for _, c := range [][2]string{
		{"nyc_2019-03_zone_ids.csv", ""},
		{"nyc_2019-03_zone_names.csv", "nyc_taxi_zones.geojson"},
		{"nyc_green_2024-01.parquet", "nyc_taxi_zone_lookup.csv"},
		{"chicago_taxi_epoch.csv", "chicago_community_areas.geojson"},
		{"blr_yourcabs_2013_p2p.csv", ""},
		{"blr_yourcabs_2013_p2p.csv", "bbmp_wards_243.geojson"},
	} {
		path, options := filepath.Join(data, "trips", c[0]), trips.Options{AlternateDays: "odd"}
		var err error
		if c[1] != "" {
			if options.Zones, err = atlas.Read(filepath.Join(data, "zones", c[1])); err != nil {
				t.Fatal(err)
			}
		}
		m, err := fit(t, path, options).City.Build()
		if err != nil {
			t.Fatal(err)
		}
		options.AlternateDays, options.Zones = "even", cmp.Or(options.Zones, atlas.OfCity(m.City))
		heldOut, err := observe(t, path, options)
		if err != nil {
			t.Fatal(err)
		}
		check := survey.CompareTrips(m, m.City.Prices, 1, heldOut.On(m.Map))
		t.Logf("%v: %d trips, worst hour off by %.1f points, mean trip by %+.1f%%", c, heldOut.Kept(), check.AllDays.WorstGap, check.MeanTrip.GapPercent)
		if check.AllDays.WorstGap > 1.5 || !check.MeanTrip.Pass || check.MeanMinutes != nil && !check.MeanMinutes.Pass || check.MeanFare != nil && !check.MeanFare.Pass {
			t.Errorf("%v: minutes %+v, fare %+v", c, check.MeanMinutes, check.MeanFare)
		}
	}
}

// FuzzFromTrips holds that whatever trips are read give a city that builds, or the one error about geography.
func FuzzFromTrips(f *testing.F) {
	f.Add("2024-01-31 17:45,A,B,4,12,9\n", uint8(30))
	f.Add("2024-02-03 00:01,A,A,0.001,,9e6\n2031-02-03 23:59,B,C,,300,\n", uint8(25))
	f.Add("2024-01-31 17:45,A,B,,,\n", uint8(1))
	path := filepath.Join(f.TempDir(), "trips.csv")
	f.Fuzz(func(t *testing.T, rows string, copies uint8) {
		if err := os.WriteFile(path, append([]byte(fullHeader+"\n"), slices.Repeat([]byte(rows), int(copies))...), 0o600); err != nil {
			t.Fatal(err)
		}
		o, err := observe(t, path, trips.Options{})
		if err != nil {
			return
		}
		f, err := FromTrips("Fuzz", o)
		if err == nil {
			_, err = f.City.Build()
		}
		if err != nil && err != errNoGeography {
			t.Fatal(err)
		}
	})
}

// BenchmarkImport reads and fits a million rows, as wide as New York's.
func BenchmarkImport(b *testing.B) {
	for _, c := range []struct {
		name, columns string
		places        func(drawn) string
	}{
		{"ids", "PULocationID,DOLocationID", func(d drawn) string { return d.from.ID + "," + d.to.ID }},
		{"coordinates", "pickup_latitude,pickup_longitude,dropoff_latitude,dropoff_longitude", func(d drawn) string {
			return fmt.Sprint(d.from.Lat, ",", d.from.Lon, ",", d.to.Lat, ",", d.to.Lon)
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			rows := 0
			header := "VendorID,tpep_pickup_datetime,tpep_dropoff_datetime,passenger_count,trip_distance,RatecodeID,store_and_fwd_flag," + c.columns +
				",payment_type,fare_amount,extra,mta_tax,tip_amount,tolls_amount,improvement_surcharge,total_amount,congestion_surcharge"
			path, _ := draw(b, 28, 37_000, city.Bengaluru().Prices, header, func(w io.Writer, d drawn) {
				rows++
				end := d.start.Add(time.Duration(d.minutes * float64(time.Minute)))
				fmt.Fprintf(w, "1,%s,%s,1,%.2f,1,N,%s,1,%.2f,3.0,0.5,2.15,0.0,0.3,12.95,2.5\n", d.start.Format(time.DateTime), end.Format(time.DateTime), d.km/1.609, c.places(d), d.fare)
			})
			for b.Loop() {
				fit(b, path, trips.Options{}).City.Marshal()
			}
			b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
