package atlas

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ridesim/city"
	"ridesim/internal/trips/cell"
)

// maxGeoJSONBytes bounds a GeoJSON file. Its nesting is bounded by encoding/json, at 10,000 levels.
const maxGeoJSONBytes = 64 << 20

// A feature takes polygons and points only. Package geojson would also take
// collections, and parse them once more for each level of their nesting.
type feature struct {
	Properties map[string]json.RawMessage
	ID         json.RawMessage
	Geometry   struct {
		Type        string
		Coordinates json.RawMessage
	}
}

func readGeoJSON(path string) ([]entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxGeoJSONBytes+1))
	if err != nil {
		return nil, err
	}
	entries, err := parseGeoJSON(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return entries, nil
}

func parseGeoJSON(text []byte) (entries []entry, err error) {
	if len(text) > maxGeoJSONBytes {
		return nil, fmt.Errorf("it is over %d MiB: simplify the boundaries", maxGeoJSONBytes>>20)
	}
	// An array drops what does not fit, where a slice would grow without bound.
	collection := new(struct{ Features [maxEntries + 1]*feature })
	if err := json.Unmarshal(text, collection); err != nil {
		return nil, fmt.Errorf("it is not a GeoJSON FeatureCollection: %.200s", err)
	}
	for i, f := range collection.Features {
		if f == nil {
			continue
		}
		e, err := f.entry()
		if err != nil {
			return nil, fmt.Errorf("feature %d: %w", i+1, err)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func (f *feature) entry() (e entry, err error) {
	e.fields = map[string]string{}
	e.set("id", f.ID)
	for field, value := range f.Properties {
		e.set(field, value)
	}
	var centre orb.Point
	switch coordinates := f.Geometry.Coordinates; f.Geometry.Type {
	case "":
		return e, nil
	case "Point":
		err = json.Unmarshal(coordinates, &centre)
	case "Polygon":
		e.shape = make(orb.MultiPolygon, 1)
		err = json.Unmarshal(coordinates, &e.shape[0])
	case "MultiPolygon":
		err = json.Unmarshal(coordinates, &e.shape)
	default:
		return e, fmt.Errorf("a zone must be a Polygon, a MultiPolygon or a Point, not %.40q", f.Geometry.Type)
	}
	if err != nil {
		return e, fmt.Errorf("its coordinates do not make a %s", f.Geometry.Type)
	}
	if f.Geometry.Type != "Point" {
		globe := orb.Bound{Min: orb.Point{-180, -90}, Max: orb.Point{180, 90}}
		eachEdge(e.shape, func(corner, _ orb.Point) {
			if !globe.Contains(corner) {
				err = errNotDegrees
			}
		})
		var squareDegrees float64
		if centre, squareDegrees = planar.CentroidArea(e.shape); err != nil || !(squareDegrees > 0) {
			return entry{fields: e.fields}, err
		}
		e.areaKm2 = squareDegrees * city.KmPerDegree * city.KmPerDegree * eastScale(centre.Lat())
	}
	if e.centre = (Point{centre.Lat(), centre.Lon()}); !e.centre.Known() {
		return e, errNotDegrees
	}
	return e, nil
}

// set keeps a property that is text or a number.
func (e entry) set(field string, value json.RawMessage) {
	text := string(value)
	if _, err := strconv.ParseFloat(text, 64); err == nil || json.Unmarshal(value, &text) == nil && !cell.Blank(text) {
		e.fields[field] = cell.Name(text)
	}
}
