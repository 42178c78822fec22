package trips

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"ridesim/internal/testkit"
	"ridesim/internal/trips/atlas"
)

// repeated returns a header, and ten copies of some rows.
func repeated(header string, rows ...string) string {
	return header + "\n" + strings.Repeat(strings.Join(rows, "\n")+"\n", 10)
}

type reading struct {
	*Source
	trips []Trip
	left  []Reason
}

func read(t testing.TB, options Options, texts ...string) (r reading, err error) {
	var paths []string
	for _, text := range texts {
		paths = append(paths, testkit.Write(t, "trips.csv", text))
	}
	if r.Source, err = Open(t.Context(), paths, options); err != nil {
		return r, err
	}
	err = r.Each(t.Context(), func(trip *Trip) { r.trips = append(r.trips, *trip) }, func(row LeftOut) error {
		r.left = append(r.left, row.Reason)
		return nil
	})
	return r, err
}

// first spells the first trip.
func (r reading) first() string {
	trip, to := r.trips[0], "?"
	if trip.Destination != atlas.Nowhere {
		to = r.Zones()[trip.Destination].ID
	}
	return fmt.Sprintf("%s, %s to %s, %.1f km, %.0f min, %s%g", time.Unix(trip.Start, 0).UTC().Format("2 Jan 15:04"),
		r.Zones()[trip.Origin].ID, to, trip.Km, trip.Minutes, r.Currency, trip.Fare)
}

// The points are 5 km apart.
const north, south = "41.945,-87.65", "41.9,-87.65"

func TestLayouts(t *testing.T) {
	for _, c := range []struct {
		name, header, row, want string
		options                 Options
	}{
		{
			name: "NYC yellow", header: "VendorID,tpep_pickup_datetime,tpep_dropoff_datetime,trip_distance,PULocationID,DOLocationID,fare_amount,total_amount",
			row: "1,2024-01-31 17:45:00,2024-01-31 18:05:00,4,141,233.0,20.5,27", want: "31 Jan 17:45, 141 to 233, 6.4 km, 20 min, $20.5",
		}, {
			name: "NYC for hire", header: "hvfhs_license_num,request_datetime,pickup_datetime,dropoff_datetime,PULocationID,DOLocationID,trip_miles,trip_time,base_passenger_fare,driver_pay",
			row: "HV0003,2024-01-31 17:40:00,2024-01-31 17:45:00,2024-01-31 18:05:00,1,2,4,1200,20.5,15", want: "31 Jan 17:45, 1 to 2, 6.4 km, 20 min, $20.5",
		}, {
			name: "Chicago's portal", header: "Trip Start Timestamp,Trip End Timestamp,Trip Seconds,Trip Miles,Pickup Census Tract,Pickup Community Area,Dropoff Community Area,Fare,Trip Total",
			row: `03/04/2024 05:45:00 PM,03/04/2024 06:00:00 PM,"1,200",4.0,17031081500,8,32,$20.50,$27.00`, want: "4 Mar 17:45, 8 to 32, 6.4 km, 20 min, $20.5",
		}, {
			name: "Chicago's counts since 1970", header: "trip_start_timestamp,pickup_community_area,dropoff_community_area,trip_miles", options: Options{TimeZone: "America/Chicago"},
			row: "1706723100,8,32,4", want: "31 Jan 17:45, 8 to 32, 6.4 km, 0 min, 0",
		}, {
			name: "other counts since 1970", header: "ts_start,origin,destination,km", options: Options{TimeZone: "Asia/Kolkata"},
			row: "1706723100000,A,B,4", want: "31 Jan 23:15, A to B, 4.0 km, 0 min, 0",
		}, {
			name: "unmarked UTC", header: "start,from,to,km", options: Options{TimeZone: "Europe/Berlin", UTC: true},
			row: "2024-07-31 17:45,A,B,4", want: "31 Jul 19:45, A to B, 4.0 km, 0 min, 0",
		}, {
			name: "metres and an offset", header: "started_on,completed_on,distance_travelled,start_location_lat,start_location_long,end_location_lat,end_location_long,base_fare,total_fare,status",
			row: "2016-06-04T17:45:00-05:00,2016-06-04T18:05:00-05:00,6400," + north + "," + south + ",1.5,20.5,DISPATCHED", want: "4 Jun 17:45, Zone 001 to Zone 002, 6.4 km, 20 min, 20.5",
		}, {
			name: "bare miles and seconds, and a source that is no place", header: "pickup,source,distance,duration,pickup_lat,pickup_lng,dropoff_lat,dropoff_lng",
			row: "2024-01-31 17:45,app,4,1200," + north + "," + south, want: "31 Jan 17:45, Zone 001 to Zone 002, 6.4 km, 20 min, 0",
		}, {
			name: "well-known points", header: "pickup_time,pickup_location,dropoff_location,distance",
			row: "2024-01-31 17:45,POINT (-87.65 41.945),POINT(-87.65 41.9),4", want: "31 Jan 17:45, Zone 001 to Zone 002, 6.4 km, 0 min, 0",
		}, {
			name: "both coordinates in a cell", header: "ts,Trip Origin,Trip Destination,distance",
			row: `2024-01-31 17:45,"` + north + `","(41.9, -87.65)",6.4`, want: "31 Jan 17:45, Zone 001 to Zone 002, 6.4 km, 0 min, 0",
		}, {
			name: "points beside zones", header: "ORIGINDATETIME_TR,Pickup Census Tract,Pickup Centroid Location,Dropoff Census Tract,Dropoff Centroid Location,MILEAGE",
			row: "01/31/2024 17:45,8,POINT (-87.65 41.945),32,POINT (-87.65 41.9),4", want: "31 Jan 17:45, 8 to 32, 6.4 km, 0 min, 0",
		}, {
			name: "an offset with its name", header: "Begin Trip Time,from_address,to_address,Distance (miles)", options: Options{TimeZone: "Asia/Kolkata"},
			row: "2024-01-31 17:45:00 +0000 UTC,Elm St,Oak St,4", want: "31 Jan 23:15, Elm St to Oak St, 6.4 km, 0 min, 0",
		}, {
			name: "x and y, in GMT", header: "start_time_gmt,pickup_y,pickup_x,dropoff_y,dropoff_x", options: Options{TimeZone: "America/Chicago"},
			row: "2024-01-31 17:45," + north + "," + south, want: "31 Jan 11:45, Zone 001 to Zone 002, 0.0 km, 0 min, 0",
		}, {
			name: "pickups only", header: `"Date/Time","Lat","Lon","Base"`,
			row: `"4/21/2014 17:45:00",` + north + `,"B02512"`, want: "21 Apr 17:45, Zone 001 to ?, 0.0 km, 0 min, 0",
		}, {
			name: "pickups by zone", header: "Dispatching_base_num,Pickup_date,Affiliated_base_num,locationID",
			row: "B02617,2015-05-17 09:47:00,B02617,141", want: "17 May 09:47, 141 to ?, 0.0 km, 0 min, 0",
		}, {
			name: "a duration in no known unit", header: "start,end,from,to,duration",
			row: "2024-01-31 17:45,2024-01-31 18:05,A,B,1200000000000", want: "31 Jan 17:45, A to B, 0.0 km, 20 min, 0",
		}, {
			name: "stations", header: "tripduration,starttime,stoptime,start station id,start station name,start station latitude,start station longitude,end station id,end station latitude,end station longitude",
			row: "1200,2024-01-31 17:45:00.4210,2024-01-31 18:05:00.1,5329.10,Elm St," + north + ",72," + south, want: "31 Jan 17:45, 5329.10 to 72, 0.0 km, 20 min, 0",
		}, {
			name: "dates apart from times", header: "Date;Start time;End time;From;To;Distance (km);Price",
			row: "31.01.2024;23:55;00:15;Mitte;Süd;6,4;20,50 €", want: "31 Jan 23:55, Mitte to Süd, 6.4 km, 20 min, €20.5",
		}, {
			name: "columns named by the user", header: "Abfahrt;Von;Nach;Strecke;Dauer;Preis (€);fare",
			options: Options{Columns: map[string]string{"start": "abfahrt", "origin": "Von", "destination": "Nach", "distance": "Strecke", "duration": "Dauer", "fare": "Preis (€)"}, DistanceUnit: "km", DateOrder: "dmy"},
			row:     "03/04/2024 17:45;A;B;6,400;0:20:00;20,5;1", want: "3 Apr 17:45, A to B, 6.4 km, 20 min, €20.5",
		}, {
			name: "ridesim's own", header: "day,time,requested_at,origin,destination,outcome,driver,km,minutes,fare",
			row: "1,17:45:00,2026-06-01T17:45:00,'=1+1,B,served,7,6.400,20,115.2", want: "1 Jun 17:45, =1+1 to B, 6.4 km, 20 min, 115.2",
		},
	} {
		r, err := read(t, c.options, repeated(c.header, c.row))
		if err != nil || len(r.trips) != 10 {
			t.Errorf("%s: left out %v, %v", c.name, r.left, err)
		} else if got := r.first(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAsksWhereTheFileCannotSettleIt(t *testing.T) {
	for _, c := range [][3]string{
		{"start,from,to,km", "03/04/2024 17:45,A,B,4", "--date-order mdy or --date-order dmy"},
		{"start,from,to,km", "24-01-31 17:45,A,B,4", "--date-order dmy or --date-order ymd"},
		{"start,from,to,km", "13/04/2024 17:45,A,B,4\n04/13/2024 17:45,A,B,4", "mixes dates"},
		{"start,from,to,km", "1706723100,A,B,4", "--time-zone"},
		{"start,from,to,km", "2024-01-31T17:45:00Z,A,B,4", "--time-zone"},
		{"start,from,to,km", "2024-01-31,A,B,4", "--column start="},
		{"start,from,to,km", "2024-01-31 00:00:00,A,B,4", "no time of day"},
		{"start,from,to,km", "17:45,A,B,4", "--column date="},
		{"start,from,to,distance", "2024-01-31 17:45,A,B,4", "--distance-unit"},
		{"start,from,to,duration", "2024-01-31 17:45,A,B,4", "--duration-unit"},
		{"start;from;to;km", "2024-01-31 17:45;A;B;4,250", "--decimal"},
		{"start,from,to,km", "2024-01-31 17:45,A,B,4,25", "more or fewer cells"},
		{"start,from,to,fare", "2024-01-31 17:45,A,B,cash", "--column fare="},
		{"start,from,to,km,miles", "2024-01-31 17:45,A,B,4,2.5", "--column distance="},
		{"Abfahrt,Von,Nach", "2024-01-31 17:45,A,B", "the columns are Abfahrt, Von, Nach"},
		{"start,Von,Nach", "2024-01-31 17:45,A,B", "--column origin="},
		{"start,lat,x", "2024-01-31 17:45,1,2", "--column origin_lon="},
		{"start,lat,lon", "2024-01-31 17:45,5400000,410000", "degrees"},
		{"start,from,to,km", "2024-01-31 17:45,S\xfcd,B,4", "UTF-8"},
	} {
		if _, err := read(t, Options{}, repeated(c[0], c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: want %q, got %v", c[1], c[2], err)
		}
	}
}

func TestOneFileSettlesTheOrderOfAnothersDates(t *testing.T) {
	const header = "start,from,to,km"
	r, err := read(t, Options{}, repeated(header, "03/04/2024 17:45,A,B,4"), header, repeated(header, "13/04/2024 17:45,a ,B,4"), repeated("km;to;from;start", "4;B;A;2024-04-14 10:00"))
	if err != nil || len(r.trips) != 30 || len(r.Zones()) != 2 || !strings.HasPrefix(r.first(), "3 Apr") {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestRowsAreLeftOutByReason(t *testing.T) {
	const at, ends = "2024-01-31 17:45,", north + "," + south
	rows := map[string]Reason{
		at + ends + ",6,20":                            UnevenRow,
		"Total," + ends + ",6,20,9,served":             NoTime,
		at + north + ",0,0,6,20,9,served":              NoPlace,
		at + north + ",NULL,NULL,6,20,9,served":        NoPlace,
		at + north + ",45,-87,6,20,9,served":           OutsideZones,
		at + ends + ",6,20,about 9,served":             BadNumber,
		at + ends + ",0,20,9,served":                   ZeroDistance,
		at + north + "," + north + ",,20,9,served":     ZeroDistance,
		at + ends + ",0.6,20,9,served":                 ImpossibleDistance,
		at + ends + ",600,20,9,served":                 ImpossibleDistance,
		at + ends + ",6,1,9,served":                    ImpossibleDuration,
		at + ends + ",6,1400,9,served":                 ImpossibleDuration,
		at + ends + ",6,20,-9,served":                  ImpossibleFare,
		at + ends + ",NULL,n/a,,served":                Kept,
		at + north + "," + north + ",0,,115,no_driver": Kept,
	}
	for row, want := range rows {
		r, err := read(t, Options{}, repeated("start,from_lat,from_lon,to_lat,to_lon,km,minutes,fare,outcome", at+ends+",6,20,9,served")+row)
		if err != nil || want == Kept && r.left != nil || want != Kept && !slices.Equal(r.left, []Reason{want}) {
			t.Errorf("%s: left out %v, %v", row, r.left, err)
		} else if last := r.trips[len(r.trips)-1]; strings.HasSuffix(row, "no_driver") && (!last.Unserved || last.Fare != 0) {
			t.Errorf("%s: got %+v", row, last)
		}
	}
}

func TestOutcomesAreReadOrAskedAbout(t *testing.T) {
	for _, c := range []struct {
		words   string
		options Options
		want    string
	}{
		{"Completed,Cancelled by Driver,No Driver Found,Incomplete", Options{}, "30 of 40 unserved"},
		{"Dropped off,no_driver,,TRIP ENDED", Options{}, "10 of 40 unserved"},
		{"served,too_dear,too_far,declined,rider_cancelled", Options{}, "40 of 50 unserved"},
		{"Completed,Paid,Cancelled", Options{}, `such as ["Paid"], which may or may not`},
		{"Completed,Paid,Storniert", Options{Served: []string{"paid"}}, "10 of 30 unserved"},
		{"1,0", Options{Served: []string{"1"}}, "10 of 20 unserved"},
		{"Paid,Storniert", Options{}, "0 of 20 unserved, [], [{outcome_unused"},
		{"Paid,Storniert", Options{Columns: map[string]string{"outcome": "status"}}, "--served"},
		{"Paid,Cancelled", Options{Columns: map[string]string{"outcome": ""}}, "0 of 20 unserved, [], []"},
		{strings.Repeat("done,", 100) + "ongoing", Options{}, "0 of 1000 unserved, [an outcome that may or may not"},
	} {
		var rows []string
		for word := range strings.SplitSeq(c.words, ",") {
			rows = append(rows, "2024-01-31 17:45,A,B,4,"+word)
		}
		r, err := read(t, c.options, repeated("start,from,to,km,status", rows...))
		got := fmt.Sprint(err)
		if err == nil {
			all := len(r.trips)
			got = fmt.Sprintf("%d of %d unserved, %v, %v", len(slices.DeleteFunc(r.trips, func(t Trip) bool { return !t.Unserved })), all, r.left, r.Warnings)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%.60s: got %s", c.words, got)
		}
	}
}

func TestAnErrorBlamesTheRightColumn(t *testing.T) {
	for _, c := range []struct{ header, row, fare, want string }{
		{"requested_at,origin,destination", "2024-01-31,A,B", "", `column "requested_at" holds`},
		{"pickup,from_zone,to_zone", "2024-01-31,A,B", "", `column "pickup" holds`},
		{"wann,origin,destination", "2024-01-31 17:45,A,B", "", "no column is known to hold the time"},
		{"start,from,to,fare,fare", "2024-01-31 17:45,A,B,1,2", "", `columns 4 and 5 are both named "fare": rename one`},
		{"start,from,to,fare,fare", "2024-01-31 17:45,A,B,1,2", "fare", `columns 4 and 5 are both named "fare": rename one`},
	} {
		var options Options
		if c.fare != "" {
			options.Columns = map[string]string{"fare": c.fare}
		}
		if _, err := read(t, options, repeated(c.header, c.row)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v", c.header, err)
		}
	}
}

func TestTheZonesKeyIsFoundOrAskedFor(t *testing.T) {
	zones, err := atlas.Read(testkit.Write(t, "zones.csv", "row,zone_id,name,lat,lon\n1,2,North,"+north+"\n2,1,South,"+south+"\n"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ header, row, key, want string }{
		{"start,from,to", "north,SOUTH", "", "North"},
		{"start,from_zone_id,to_zone_id", "2,1", "", "North"},
		{"start,from,to", "2,1", "row", "South"},
		{"start,from,to", "2,1", "", "choose with --zone-key"},
		{"start,from,to", "8,9", "", "none of the zones' fields"},
		{"start,from,to,from_lat,from_lon,to_lat,to_lon", "2,1," + north + "," + south, "", "North"},
		{"start,from,to,from_lat,from_lon,to_lat,to_lon", "8,9," + north + "," + south, "", "North"},
	} {
		r, err := read(t, Options{Zones: zones, ZoneKey: c.key}, repeated(c.header, "2024-01-31 17:45,"+c.row))
		got := fmt.Sprint(err)
		if err == nil {
			got = r.Zones()[r.trips[0].Origin].Name
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestTooManyZonesAreRefused(t *testing.T) {
	text := []byte("start,from,to,km\n")
	for i := range 2000 {
		text = fmt.Appendf(text, "2024-01-31 17:45,a%d,b%[1]d,4\n", i)
	}
	if _, err := read(t, Options{}, string(text)); err == nil || !strings.Contains(err.Error(), "over 3000 zones") {
		t.Error(err)
	}
}

func TestSampleIsEven(t *testing.T) {
	s := Sample[int]{Limit: 10}
	for i := range 100 {
		if s.Wants() {
			s.Add(i)
		}
	}
	if want := []int{0, 16, 32, 48, 64, 80, 96}; !slices.Equal(s.Items, want) {
		t.Errorf("got %v", s.Items)
	}
}

func FuzzTrips(f *testing.F) {
	f.Add(repeated("start,end,from,to,km,fare", "2024-01-31 17:45,18:05,A,B,4,$9"))
	f.Add(repeated("Date;Time;from_lat;from_lon;to_lat;to_lon;distance;duration;status", "31.1.24;5 PM;41,945;-87,65;41,9;-87,65;4;1200;done"))
	f.Fuzz(func(t *testing.T, text string) {
		r, err := read(t, Options{}, text)
		if err != nil {
			return
		}
		if len(r.trips)+len(r.left) != r.Rows {
			t.Fatalf("%d kept and %d left out of %d", len(r.trips), len(r.left), r.Rows)
		}
		for _, trip := range r.trips {
			if sum := trip.Km + trip.Minutes + trip.Fare; min(trip.Km, trip.Minutes, trip.Fare) < 0 || math.IsNaN(sum) || trip.Origin < 0 || max(trip.Origin, trip.Destination) >= len(r.Zones()) {
				t.Fatalf("got %+v", trip)
			}
		}
	})
}
