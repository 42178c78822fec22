package trips

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"ridesim/city"
	"ridesim/internal/trips/atlas"
	"ridesim/internal/trips/cell"
)

const (
	// With coordinates to hand, more ids than this are clustered.
	manyIDs = 300
	// Clusters hold about this many trips' ends in a small file, and number up to manyClusters.
	pointsPerCluster, manyClusters = 150, 200
)

// A stop is one end of a trip in the survey.
type stop struct {
	key   string
	point atlas.Point
}

// stops returns the ends of the surveyed trips, and finds the middle of the city.
func (s *Source) stops() (stops []stop) {
	var lats, lons []float64
	for _, b := range s.batches {
		s.places.nowhere = append(s.places.nowhere, b.layout.nowhere...)
		for i := range b.sample {
			for _, side := range sides {
				point, _ := side.point(&b.sample[i])
				if stops = append(stops, stop{cell.Key(b.sample[i][side.id]), point}); point.Known() {
					lats, lons = append(lats, point.Lat), append(lons, point.Lon)
				}
			}
		}
	}
	s.places.middle = atlas.Point{Lat: Median(lats), Lon: Median(lons)}
	for i := range stops {
		if !s.places.inCity(stops[i].point) {
			stops[i].point = atlas.Point{}
		}
	}
	return stops
}

// settlePlaces chooses the zones, and whether ids or coordinates lead to them.
func (s *Source) settlePlaces() error {
	p, o, first, stops := &s.places, &s.options, s.batches[0], s.stops()
	var points []atlas.Point
	ids, named, example := map[string]bool{}, 0, ""
	for _, stop := range stops {
		if stop.point.Known() {
			points = append(points, stop.point)
		}
		if stop.key != "" {
			ids[stop.key], named, example = true, named+1, stop.key
		}
	}
	compact := idsAreCompact(stops, p.middle)
	canCluster := points != nil && (first.has(destinationLat) || !first.has(destination))

	var ofIDs, ofPoints string // what each is taken as, or "" if it is not used
	switch {
	case o.Zones != nil:
		field, err := s.keyField(stops)
		if err != nil {
			return err
		}
		if p.Atlas, ofPoints = *o.Zones.Atlas(field), "degrees, placed among the zones"; field != "" {
			ofIDs, ofPoints = fmt.Sprintf("a zone, by the zones' %q", field), "degrees"
		} else if points != nil && p.Locate == nil {
			return errors.New("the zones have no boundaries or centres to set the trips' coordinates against: give GeoJSON, or a table with columns lat and lon")
		} else if points == nil {
			return fmt.Errorf("none of the zones' fields (%.300s) holds the values of column %q, such as %.40q: check --zones and --column origin=NAME",
				strings.Join(o.Zones.Fields, ", "), first.name(origin), example)
		}
	case canCluster && (o.Clusters > 0 || len(ids) > manyIDs || 10*named < 9*len(points) || !compact):
		p.Atlas = *atlas.Cluster(points, cmp.Or(o.Clusters, min(len(points)/pointsPerCluster+4, manyClusters)))
		ofPoints = fmt.Sprintf("degrees, clustered into %d zones", len(p.Zones))
	case o.Clusters > 0:
		return errors.New("--clusters needs coordinates, which these trips lack")
	case named == 0:
		return errors.New("no trip has a zone, or coordinates in degrees of latitude and longitude: check the columns, or name others with --column")
	case !compact:
		p.growing, ofIDs = true, "a zone"
	default:
		p.growing, ofIDs, ofPoints = true, "a zone", "degrees, averaged for each zone's centre"
	}
	if len(p.Zones) > city.MaxZones {
		return errTooManyZones
	}
	p.byKey, p.bySpelling = map[string]int{}, map[string]int{}
	for i, z := range p.Zones {
		p.byKey[cell.Key(z.ID)] = i
	}
	for _, b := range s.batches {
		for _, side := range sides {
			b.use(side.id, ofIDs)
			b.use(side.lat, ofPoints)
			b.use(side.lon, ofPoints)
		}
	}
	return nil
}

// idsAreCompact reports whether the coordinates that share an id lie together.
// They do not if a column such as "source" holds something other than places.
func idsAreCompact(stops []stop, middle atlas.Point) bool {
	last := map[string]atlas.Point{}
	var apart, spread [len(sides)]float64
	for i, stop := range stops {
		if side := i % len(sides); stop.key != "" && stop.point.Known() {
			if other, ok := last[stop.key]; ok {
				apart[side], spread[side] = apart[side]+stop.point.Km(other), spread[side]+stop.point.Km(middle)
			}
			last[stop.key] = stop.point
		}
	}
	return apart[0] <= 0.8*spread[0] && apart[1] <= 0.8*spread[1]
}

var errTooManyZones = fmt.Errorf("there are over %d zones: give coarser ones with --zones, or coordinates to cluster", city.MaxZones)

// keyField returns the field of the zones file that holds the trips' ids, or "" if none does.
func (s *Source) keyField(stops []stop) (string, error) {
	file := s.options.Zones
	if given := s.options.ZoneKey; given != "" {
		for _, field := range file.Fields {
			if cell.Squash(field) == cell.Squash(given) {
				return field, nil
			}
		}
		return "", fmt.Errorf("--zone-key: the zones have no %q, only %.300s", given, strings.Join(file.Fields, ", "))
	}
	uses, points, named := map[string]int{}, map[string]atlas.Point{}, 0
	for _, stop := range stops {
		if stop.key != "" && !slices.Contains(s.places.nowhere, stop.key) {
			uses[stop.key], named = uses[stop.key]+1, named+1
			if stop.point.Known() {
				points[stop.key] = stop.point
			}
		}
	}
	// An id that matches by chance names a zone far from the trip's own coordinates.
	scores := map[string]int{}
	for _, field := range file.Fields {
		for key, zone := range file.Index(field) {
			if p := points[key]; !p.Known() || !zone.Centre.Known() || p.Km(zone.Centre) < 2+math.Sqrt(zone.AreaKm2) {
				scores[field] += uses[key]
			}
		}
	}
	fields := slices.Clone(file.Fields)
	slices.SortStableFunc(fields, func(a, b string) int { return scores[b] - scores[a] })
	if len(fields) == 0 || scores[fields[0]] == 0 || len(points) > 0 && 2*scores[fields[0]] < named {
		return "", nil
	}
	best := fields[0]
	fields = slices.DeleteFunc(fields, func(field string) bool { return 100*scores[field] < 95*scores[best] })
	for _, field := range fields {
		if name := cell.Squash(field); len(name) > len("id") && strings.HasSuffix(cell.Squash(s.batches[0].name(origin)), name) {
			return field, nil
		}
	}
	index := file.Index(best)
	for _, rival := range fields[1:] {
		differing := 0
		for key, zone := range file.Index(rival) {
			differing += uses[key] * count(zone.Number != index[key].Number)
		}
		if 100*differing > named {
			return "", fmt.Errorf("the trips' zone ids could be the zones' %q or %q: choose with --zone-key", best, rival)
		}
	}
	return best, nil
}
