package main

import (
	"bytes"
	"io/fs"
	"math"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"gonum.org/v1/gonum/stat"

	"ridesim/city"
	"ridesim/internal/exact"
	"ridesim/internal/survey"
)

func realData(t *testing.T) fs.FS {
	path := os.Getenv("RIDESIM_DATA")
	if path == "" {
		t.Skip("RIDESIM_DATA is not set")
	}
	return os.DirFS(path)
}

func TestTheBuiltInCityIsTheFit(t *testing.T) {
	fitted, err := fit(realData(t))
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(fitted.Marshal(), city.Bengaluru().Marshal()) {
		t.Error("city/bengaluru.toml differs from the fit: run this program again")
	}
}

func TestMissingDataIsNamed(t *testing.T) {
	if _, err := fit(fstest.MapFS{}); err == nil || !strings.Contains(err.Error(), "nammayatri_ward_funnel") {
		t.Errorf("got %v", err)
	}
}

// The targets are read from the data, not from the reference figures in the city's file.
func TestRidersMatchTheData(t *testing.T) {
	data := &folder{files: realData(t)}
	m, err := city.Bengaluru().Build()
	if err != nil {
		t.Fatal(err)
	}
	riders := survey.Simulate(m, 1)

	searches := data.table("demand_by_hour.csv").numbers("weekday_search_pct")
	funnel := data.table("nammayatri_ward_funnel_to_2024-01-17.csv")
	if data.err != nil {
		t.Fatal(data.err)
	}
	for hour, share := range exact.Shares(riders.WeekdayHours[:]) {
		if math.Abs(100*share-searches[hour]) > 1 {
			t.Errorf("hour %d has %.2f%% of riders, and %.2f%% of searches", hour, 100*share, searches[hour])
		}
	}
	var requests []float64
	for _, ward := range m.Places[:243] {
		requests = append(requests, funnel.where("ward243", ward.ID).sum("quote_requests"))
	}
	if r := stat.Correlation(riders.Origins[:243], requests, nil); !(r > 0.95) {
		t.Errorf("ward shares correlate at %v", r)
	}
	if km := riders.Km / riders.Measured; math.Abs(km/7.95-1) > 0.1 {
		t.Errorf("the mean trip is %v km", km)
	}
}
