package atlas

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

const squares = `{"type": "FeatureCollection", "features": [
{"properties": {"code": 7.0, "label": "West"}, "geometry": {"type": "Polygon", "coordinates": [[[10,50],[10.1,50],[10.1,50.1],[10,50.1],[10,50]]]}},
{"properties": {"code": "8", "label": "East"}, "geometry": {"type": "MultiPolygon", "coordinates": [[[[10.1,50],[10.1,50.1],[10.2,50.1],[10.2,50],[10.1,50]]]]}},
{"properties": {"code": 9, "label": "East"}, "geometry": {"type": "Polygon", "coordinates": [[[10.2,50,3],[10.3,50,3],[10.3,50.1,3],[10.2,50.1,3]]]}}]}`

func read(t *testing.T, name, text string) (*File, error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestGeoJSONGivesNamedZones(t *testing.T) {
	f, err := read(t, "zones.GeoJSON", "\ufeff"+squares)
	if err != nil {
		t.Fatal(err)
	}
	a := f.Atlas("code")
	if west := a.Zones[0]; west.ID != "7" || west.Name != "West" || west.Centre.Km(Point{50.05, 10.05}) > 0.001 || math.Abs(west.AreaKm2-79.4) > 0.1 || len(west.Outline) != 1 {
		t.Errorf("got %+v", west)
	}
	if a.Zones[2].Name != "East (9)" || a.Locate(Point{50.01, 10.29}) != 2 || a.Locate(Point{50.2, 10.05}) != Nowhere {
		t.Errorf("got %+v", a.Zones)
	}
	merged := f.Atlas("label")
	if len(merged.Zones) != 2 || merged.Zones[1].Centre.Km(Point{50.05, 10.2}) > 0.001 || merged.Locate(Point{50.01, 10.29}) != 1 {
		t.Errorf("got %+v", merged.Zones)
	}
}

func TestTableOfCentres(t *testing.T) {
	f, err := read(t, "zones.csv", "Zones of 2024\nID;Name;Latitude;Longitude\n1;Nord;48,300;14,290\n2;Süd;48,2;14,29\n")
	if err != nil {
		t.Fatal(err)
	}
	a := f.Atlas("ID")
	if a.Zones[0].Centre != (Point{48.3, 14.29}) || a.Zones[a.Locate(Point{48.21, 14.3})].Name != "Süd" || a.Locate(Point{49, 14}) != Nowhere {
		t.Errorf("got %+v", a.Zones)
	}
}

func TestBadZonesAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"z.json", strings.ReplaceAll(squares, ",50", ",5400000"), "WGS 84"},
		{"z.json", strings.Replace(squares, `"Polygon"`, `"LineString"`, 1), "must be a Polygon"},
		{"z.json", strings.Repeat("[", 1e6), "not a GeoJSON"},
		{"z.json", `{"features": [` + strings.Repeat("{},", 2*maxEntries) + "{}]}", "10000 zones"},
		{"z.csv", "id,lat,lon\n1,north,3\n", "line 2"},
		{"z.csv", "id,name\n1,S\xfcd\n", "UTF-8"},
	} {
		if _, err := read(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("want %q, got %v", c[2], err)
		}
	}
}

func TestLocatorAgreesWithOrb(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	star := func(x, y, radius float64) (ring orb.Ring) {
		for i := range 40 {
			r, angle := radius*(0.5+random.Float64()/2), float64(i)*math.Pi/20
			ring = append(ring, orb.Point{x + r*math.Cos(angle), y + r*math.Sin(angle)})
		}
		return append(ring, ring[0])
	}
	var shapes []orb.MultiPolygon
	for range 20 {
		x, y := 10+random.Float64(), 50+random.Float64()
		shapes = append(shapes, orb.MultiPolygon{{star(x, y, 0.15), star(x, y, 0.05)}, {star(x+0.3, y, 0.1)}})
	}
	locate := locator(shapes)
	for range 5000 {
		p := Point{49.7 + 1.6*random.Float64(), 9.7 + 1.9*random.Float64()}
		want := slices.IndexFunc(shapes, func(s orb.MultiPolygon) bool { return planar.MultiPolygonContains(s, orb.Point{p.Lon, p.Lat}) })
		if got := locate(p); got != want {
			t.Fatalf("%v is in %d, want %d", p, got, want)
		}
	}
}

func TestClustersFindTownsAndPointsTheirNearest(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	towns := []Point{{13.3, 77.7}, {13.1, 77.4}, {12.9, 77.6}}
	var points []Point
	for i := range 3000 {
		points = append(points, Point{towns[i%3].Lat + random.NormFloat64()/100, towns[i%3].Lon + random.NormFloat64()/100})
	}
	for i, z := range Cluster(points, 3).Zones {
		if z.Centre.Km(towns[i]) > 0.2 {
			t.Errorf("%s is at %v, want %v", z.ID, z.Centre, towns[i])
		}
	}
	a := Cluster(points, 50)
	for _, p := range points {
		found := p.Km(a.Zones[a.Locate(p)].Centre)
		if slices.ContainsFunc(a.Zones, func(z Zone) bool { return p.Km(z.Centre) < found*0.998 }) {
			t.Fatalf("%v has a nearer centre", p)
		}
	}
	if n := len(Cluster(slices.Repeat(towns, 7), 10).Zones); n != 3 {
		t.Errorf("three places make %d zones", n)
	}
}

func FuzzGeoJSON(f *testing.F) {
	f.Add([]byte(squares))
	f.Add([]byte(`{"features": [{"id": 1, "geometry": {"type": "Point", "coordinates": [10, 50]}}, {"geometry": {"type": "Polygon", "coordinates": [[]]}}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		entries, err := parseGeoJSON(text)
		if err != nil {
			return
		}
		a := (&File{[]string{"code", "label"}, entries}).Atlas("")
		for _, z := range a.Zones {
			if zone := a.Locate(z.Centre); !z.Centre.Known() || zone < Nowhere || zone >= len(a.Zones) {
				t.Fatalf("%+v lies in zone %d", z, zone)
			}
		}
	})
}
