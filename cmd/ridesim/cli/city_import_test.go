package cli

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"ridesim/city"
	"ridesim/internal/exact"
	"ridesim/internal/survey"
)

// A madeUpTrip is a row in New York's layout.
type madeUpTrip struct {
	Start time.Time `parquet:"tpep_pickup_datetime,timestamp(microsecond:local)"`
	End   time.Time `parquet:"tpep_dropoff_datetime,timestamp(microsecond:local)"`
	From  int32     `parquet:"PULocationID"`
	To    int32     `parquet:"DOLocationID"`
	Miles float64   `parquet:"trip_distance"`
	Fare  *float64  `parquet:"fare_amount"`
}

// madeUpTrips returns 2,000 trips over 20 days, along a line of 8 zones.
func madeUpTrips() (trips []madeUpTrip) {
	for i := range 2000 {
		key := exact.NewKey(1, "trips").With(i)
		t := madeUpTrip{From: int32(key.With(0).Below(8) + 1), To: int32(key.With(1).Below(8) + 1)}
		t.Start = time.Date(2024, 1, 1+i/100, 0, key.Below(24*60), 0, 0, time.UTC)
		t.Miles = math.Abs(float64(t.From-t.To)) + 0.5
		if t.End = t.Start.Add(time.Duration(4*t.Miles) * time.Minute); i%50 > 0 {
			t.Fare = new(3 + 2.5*t.Miles)
		}
		trips = append(trips, t)
	}
	return trips
}

// tripsCSV spells the trips with a layout for times, a format for fares and a word for no fare.
func tripsCSV(layout, fareFormat, noFare string) string {
	text := []byte("tpep_pickup_datetime,tpep_dropoff_datetime,PULocationID,DOLocationID,trip_distance,fare_amount\n")
	for _, t := range madeUpTrips() {
		fare := noFare
		if t.Fare != nil {
			fare = fmt.Sprintf(fareFormat, *t.Fare)
		}
		text = fmt.Appendf(text, "%s,%s,%d,%d,%v,%s\n", t.Start.Format(layout), t.End.Format(layout), t.From, t.To, t.Miles, fare)
	}
	return string(text)
}

// importedCity returns the city file that some trips give.
func importedCity(t *testing.T, texts ...string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "town.toml")
	args := []string{"city", "import", "--out", out}
	for _, text := range texts {
		args = append(args, saveTrips(t, text))
	}
	succeed(t, args...)
	text, _ := os.ReadFile(out)
	return string(text)
}

func TestTheSameTripsGiveTheSameCityHoweverSaved(t *testing.T) {
	clean := tripsCSV(time.DateTime, "%v", "")
	header, rows, _ := strings.Cut(clean, "\n")
	half := strings.Index(rows, "\n2024-01-11")
	var packed, columnar bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, clean)
	w.Close()
	if err := parquet.Write(&columnar, madeUpTrips()); err != nil {
		t.Fatal(err)
	}
	want := importedCity(t, clean)
	for name, texts := range map[string][]string{
		"semicolons and decimal commas": {strings.NewReplacer(",", ";", ".", ",").Replace(clean)},
		"tabs":                          {strings.ReplaceAll(clean, ",", "\t")},
		"BOM, CRLF and empty rows":      {"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n,,,,,\r\n\r\n")},
		"title and header case":         {"Trips from January, 2024\n\n" + strings.ToUpper(header) + "\n" + rows},
		"NULL, AM and PM, and a sign":   {tripsCSV("01/02/2006 03:04:05 PM", "$%.2f", "NULL")},
		"month names":                   {tripsCSV("2 January 2006 15:04", "%v", "")},
		"day first":                     {tripsCSV("02.01.2006 15:04", "%v", "")},
		"ISO with an offset":            {strings.ReplaceAll(tripsCSV(time.RFC3339, "%v", ""), "Z", "-05:00")},
		"gzip":                          {packed.String()},
		"Parquet":                       {columnar.String()},
		"two files":                     {header + "\n" + rows[:half], header + rows[half:]},
	} {
		if importedCity(t, texts...) != want {
			t.Errorf("%s gives another city", name)
		}
	}
}

func TestImportedCityRunsReplaysAndIsChecked(t *testing.T) {
	trips, out := saveTrips(t, tripsCSV(time.DateTime, "%v", "")), filepath.Join(t.TempDir(), "town.toml")
	r := result[importResult](t, "city", "import", trips, "--alternate-days", "odd", "--out", out)
	if r.RowsRead != 2000 || r.RowsKept != 1000 || r.Zones != 8 || len(r.HourShare) != 24 || math.Abs(*r.MeanTripKm-5) > 0.3 || math.Abs(r.Prices.PerKm-2.5/1.609) > 0.05 {
		t.Errorf("got %+v", r)
	}
	check := result[survey.Check](t, "city", "check", "--city", out, trips, "--alternate-days", "even")
	if !check.AllDays.Pass || !check.MeanTrip.Pass || !check.MeanMinutes.Pass || !check.MeanFare.Pass {
		t.Errorf("got %+v %+v %+v %+v", check.AllDays, check.MeanTrip, check.MeanMinutes, check.MeanFare)
	}
	if result[survey.Check](t, "city", "check", "--city", out, trips, "--distance-unit", "km").MeanTrip.Pass {
		t.Error("trips that are far shorter pass")
	}
	if text := succeed(t, "replay", smallLog(t, "--city", out)); !strings.Contains(text, "$") || strings.Contains(text, "₹") {
		t.Errorf("the currency does not follow the city:\n%s", text)
	}
}

func TestImportListsRowsLeftOutAndLosesNothing(t *testing.T) {
	trips := saveTrips(t, tripsCSV(time.DateTime, "%v", "")+"=1+1,,1,2,3,-4\n")
	t.Chdir(t.TempDir())
	refuse(t, 1, "--column origin=", "city", "import", trips, "--column", "origin=", "--out", "town.toml", "--left-out", "left.csv")
	refuse(t, 2, "not a role", "city", "import", trips, "--column", "colour=x", "--out", "town.toml")
	refuse(t, 1, "twice", "city", "import", trips, trips, "--out", "town.toml")
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("failures left %v", files)
	}
	succeed(t, "city", "import", trips, "--out", "town.toml", "--left-out", "left.csv")
	if left, _ := os.ReadFile("left.csv"); !strings.HasSuffix(string(left), ",2002,no_time,'=1+1,,,1,2,,,,,3,,-4,\n") || bytes.Count(left, []byte("\n")) != 2 {
		t.Errorf("left out %q", left)
	}
	refuse(t, 1, "town.toml", "city", "import", trips, "--out", "town.toml")
	refuse(t, 1, "left.csv", "city", "import", trips, "--out", "other.toml", "--left-out", "left.csv")
	if files, _ := os.ReadDir("."); len(files) != 2 {
		t.Errorf("got %v", files)
	}
}

func TestAnExportedMonthGivesBackItsCity(t *testing.T) {
	log, dir, want := smallLog(t, "--drivers", "300", "--days", "28", "--policy", "greedy"), t.TempDir(), city.Bengaluru()
	var files [][]byte
	for _, name := range []string{"requests.csv", "requests.parquet"} {
		trips, out := filepath.Join(dir, name), filepath.Join(dir, name+".toml")
		succeed(t, "export", log, "--table", "requests", "--out", trips)
		r := result[importResult](t, "city", "import", trips, "--name", "Again", "--out", out)
		if r.RowsKept != r.RowsRead || r.Zones != len(want.Zones) || len(r.Warnings) > 0 || math.Abs(r.TripsPerWeekday/(300*18)-1) > 0.06 {
			t.Errorf("%s: got %+v", name, r)
		}
		file, _ := os.ReadFile(out)
		files = append(files, file)
	}
	got, err := city.Parse(files[0])
	if err != nil {
		t.Fatal(err)
	}
	if want.Prices.Subscription, want.Prices.CostPerKm = 0, got.Prices.CostPerKm; got.Prices != want.Prices || !bytes.Equal(files[0], files[1]) {
		t.Errorf("got %+v, or Parquet gives another city than CSV", got.Prices)
	}
	// Few of the night's requests are served, and so timed.
	for hour := 6; hour < 24; hour++ {
		kmh, share := got.Travel.WeekdayKmh[hour], got.Demand.WeekdayHours[hour]
		if math.Abs(kmh/want.Travel.WeekdayKmh[hour]-1) > 0.05 || math.Abs(share-want.Demand.WeekdayHours[hour]) > 0.4 {
			t.Errorf("at %d:00, %v km/h and %v%% of riders", hour, kmh, share)
		}
	}
}
