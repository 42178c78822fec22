package export

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"ridesim/internal/testkit"

	"gonum.org/v1/gonum/stat"
)

// published reads two columns of one of the real Bengaluru tables.
func published(t *testing.T, name, key, value string) map[string]float64 {
	folder := os.Getenv("RIDESIM_DATA")
	if folder == "" {
		t.Skip("RIDESIM_DATA is not set")
	}
	file := testkit.Must(os.Open(filepath.Join(folder, "bengaluru", name)))
	defer file.Close()
	lines, figures := testkit.Must(csv.NewReader(file).ReadAll()), map[string]float64{}
	for _, line := range lines[1:] {
		figures[line[slices.Index(lines[0], key)]] = testkit.Must(strconv.ParseFloat(line[slices.Index(lines[0], value)], 64))
	}
	return figures
}

func TestExportedRequestsResembleBengaluru(t *testing.T) {
	searches := published(t, "demand_by_hour.csv", "hour", "weekday_search_pct")
	wards := published(t, "nammayatri_ward_funnel_to_2024-01-17.csv", "ward243", "quote_requests")
	delete(wards, "0") // outside the map

	log, _ := simulate(t, "days=14")
	var byHour [24]float64
	var weekdayRequests, requests, km, served, servedKm float64
	byWard := map[string]float64{}
	for day := 1; day <= log.Days(); day++ {
		for _, r := range records(t, log, Query{Table: "requests", Day: &day}) {
			if at := testkit.Must(time.Parse("2006-01-02T15:04:05", r["requested_at"])); at.Weekday() != time.Saturday && at.Weekday() != time.Sunday {
				byHour[at.Hour()]++
				weekdayRequests++
			}
			byWard[r["origin_id"]]++
			if requests, km = requests+1, km+r.number("km"); r["outcome"] == "served" {
				served, servedKm = served+1, servedKm+r.number("km")
			}
		}
	}

	worst := 0.0
	for hour, count := range byHour {
		worst = max(worst, math.Abs(100*count/weekdayRequests-searches[strconv.Itoa(hour)]))
	}
	var observed, simulated []float64
	for ward, count := range wards {
		observed, simulated = append(observed, count), append(simulated, byWard[ward])
	}
	correlation := stat.Correlation(observed, simulated, nil)
	// Served trips are longer than requested ones, because drivers pick the best of their offers.
	t.Logf("hourly shares within %.2f points; %d wards correlate at %.4f; mean trip %.2f km as requested, %.2f km as served",
		worst, len(wards), correlation, km/requests, servedKm/served)
	if !(worst < 1 && correlation > 0.95 && math.Abs(km/requests/7.95-1) < 0.1) {
		t.Error("want hourly shares within 1 point, a correlation above 0.95, and a mean requested trip within 10% of 7.95 km")
	}
}
