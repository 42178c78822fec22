package trips

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"ridesim/city"
	"ridesim/internal/trips/atlas"
	"ridesim/internal/trips/cell"
)

const (
	// A point further than this from the middle of the pickups is not in the city.
	cityRadiusKm = 120
	// With coordinates to hand, more ids than this are clustered.
	manyIDs = 300
	// Clusters hold about this many trips' ends in a small file, and number up to manyClusters.
	pointsPerCluster, manyClusters = 150, 200
	// maxSpellings bounds the memory of ids that have been looked up.
	maxSpellings = 100_000
)

// A side is one end of a trip.
type side struct{ id, lat, lon role }

var (
	pickup  = side{origin, originLat, originLon}
	dropoff = side{destination, destinationLat, destinationLon}
)

func (s side) point(r *row) atlas.Point {
	if r[s.lat] == "" {
		return atlas.Point{}
	}
	lat, latOK := cell.Decimal(r[s.lat])
	lon, lonOK := cell.Decimal(r[s.lon])
	if p := (atlas.Point{Lat: lat, Lon: lon}); latOK && lonOK && p.Known() {
		return p
	}
	return atlas.Point{}
}

// places gives the ends of trips their zones.
type places struct {
	atlas.Atlas
	middle atlas.Point
	// byKey is nil if ids are not used. With growing, each new id is a new zone.
	byKey, bySpelling map[string]int
	growing           bool
	nowhere           []string
	points            []int // in each growing zone's centre
}

// A stop is one end of a trip in the survey.
type stop struct {
	key   string
	point atlas.Point
}

// Zones returns the zones that trips index. It is complete once Each has run.
func (s *Source) Zones() []atlas.Zone { return s.places.Zones }

func (s *Source) settlePlaces() error {
	p, o := &s.places, &s.options
	var stops []stop
	var lats, lons []float64
	for _, b := range s.batches {
		p.nowhere = append(p.nowhere, b.layout.nowhere...)
		for i := range b.sample {
			for _, side := range []side{pickup, dropoff} {
				stop := stop{cell.Key(b.sample[i][side.id]), side.point(&b.sample[i])}
				if stops = append(stops, stop); stop.point.Known() {
					lats, lons = append(lats, stop.point.Lat), append(lons, stop.point.Lon)
				}
			}
		}
	}
	p.middle = atlas.Point{Lat: Median(lats), Lon: Median(lons)}
	var points []atlas.Point
	ids, named := map[string]bool{}, 0
	for _, stop := range stops {
		if stop.point.Known() && p.inCity(stop.point) {
			points = append(points, stop.point)
		}
		if stop.key != "" {
			ids[stop.key], named = true, named+1
		}
	}

	var ofIDs, ofPoints string
	switch {
	case o.Zones != nil:
		field, err := s.keyField(stops)
		if err != nil {
			return err
		}
		if p.Atlas = *o.Zones.Atlas(field); field != "" {
			ofIDs = fmt.Sprintf("a zone, by the zones' %q", field)
		} else if points == nil || p.Locate == nil {
			return fmt.Errorf("the zones do not match these trips: none of their fields (%.300s) holds the values of column %q, such as %.40q, and there are no coordinates to match; check --zones and --column origin=NAME",
				strings.Join(o.Zones.Fields, ", "), s.batches[0].name(origin), slices.MaxFunc(stops, func(a, b stop) int { return count(a.key != "") - count(b.key != "") }).key)
		}
		ofPoints = "degrees, placed among the zones"
	case points != nil && (o.Clusters > 0 || len(ids) > manyIDs || 10*named < 9*len(points)):
		p.Atlas = *atlas.Cluster(points, cmp.Or(o.Clusters, min(len(points)/pointsPerCluster+4, manyClusters)))
		ofPoints = fmt.Sprintf("degrees, clustered into %d zones", len(p.Zones))
	case o.Clusters > 0:
		return errors.New("--clusters needs coordinates, and these trips have none")
	case named == 0:
		return errors.New("no trip has a zone, or coordinates in degrees of latitude and longitude: check the columns, or name others with --column")
	default:
		p.growing, ofIDs, ofPoints = true, "a zone", "degrees, averaged for each zone's centre"
	}
	if len(p.Zones) > city.MaxZones {
		return errTooManyZones
	}
	if ofIDs != "" {
		p.byKey, p.bySpelling = map[string]int{}, map[string]int{}
		for i, z := range p.Zones {
			p.byKey[cell.Key(z.ID)] = i
		}
	}
	for _, b := range s.batches {
		for _, side := range []side{pickup, dropoff} {
			b.meanings[side.id], b.meanings[side.lat], b.meanings[side.lon] = ofIDs, ofPoints, ofPoints
			if ofIDs == "" {
				b.columns[side.id] = absent
			}
		}
	}
	return nil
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

func (p *places) inCity(point atlas.Point) bool { return point.Km(p.middle) <= cityRadiusKm }

// straightKm returns the distance between a surveyed trip's coordinates, or else its zones' centres, or 0.
func (p *places) straightKm(r *row) float64 {
	var ends [2]atlas.Point
	for i, side := range []side{pickup, dropoff} {
		ends[i] = side.point(r)
		if zone, ok := p.byKey[cell.Key(r[side.id])]; ok && !ends[i].Known() {
			ends[i] = p.Zones[zone].Centre
		}
	}
	if !ends[0].Known() || !ends[1].Known() {
		return 0
	}
	return ends[0].Km(ends[1])
}

// locate returns the zone of one end of a trip, and its coordinates if it has them.
func (p *places) locate(r *row, s side) (zone int, point atlas.Point, why Reason, err error) {
	point = s.point(r)
	stray := point.Known() && !p.inCity(point)
	switch {
	case r[s.id] != "":
		if zone, err = p.named(r[s.id]); stray {
			point = atlas.Point{}
		}
	case !point.Known() || p.Locate == nil:
		zone = unknown
	case stray:
		zone = atlas.Nowhere
	default:
		zone = p.Locate(point)
	}
	switch {
	case zone == unknown:
		why = NoPlace
	case zone == atlas.Nowhere:
		why = OutsideZones
	case p.growing && point.Known():
		p.points[zone]++
		centre, n := &p.Zones[zone].Centre, float64(p.points[zone])
		centre.Lat, centre.Lon = centre.Lat+(point.Lat-centre.Lat)/n, centre.Lon+(point.Lon-centre.Lon)/n
	}
	return zone, point, why, err
}

// unknown is the zone of a place that the file does not give.
const unknown = atlas.Nowhere - 1

func (p *places) named(spelling string) (int, error) {
	if zone, ok := p.bySpelling[spelling]; ok {
		return zone, nil
	}
	if !utf8.ValidString(spelling) {
		return unknown, fmt.Errorf("the zone %q is not UTF-8 text: save the file as UTF-8", spelling)
	}
	spelling = strings.Clone(spelling)
	key := cell.Key(spelling)
	zone, ok := p.byKey[key]
	switch {
	case key == "" || key == "unknown" || slices.Contains(p.nowhere, key):
		zone = unknown
	case ok:
	case !p.growing:
		zone = atlas.Nowhere
	case len(p.Zones) == city.MaxZones:
		return unknown, errTooManyZones
	default:
		zone, p.byKey[key] = len(p.Zones), len(p.Zones)
		p.Zones, p.points = append(p.Zones, atlas.Zone{ID: cell.Name(spelling)}), append(p.points, 0)
	}
	if len(p.bySpelling) < maxSpellings {
		p.bySpelling[spelling] = zone
	}
	return zone, nil
}
