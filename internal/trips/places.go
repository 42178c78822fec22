package trips

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ridesim/city"
	"ridesim/internal/trips/atlas"
	"ridesim/internal/trips/cell"
)

const (
	// A point further than this from the middle of the trips is not in the city.
	cityRadiusKm = 120
	// maxSpellings bounds the memory of ids that have been looked up.
	maxSpellings = 100_000
)

// A side is one end of a trip.
type side struct{ id, lat, lon role }

var (
	pickup  = side{origin, originLat, originLon}
	dropoff = side{destination, destinationLat, destinationLon}
	sides   = [...]side{pickup, dropoff}
)

// point returns the side's coordinates, or the zero Point, and reports false if they are not numbers.
func (s side) point(r *row) (atlas.Point, bool) {
	if r[s.lat] == "" || r[s.lon] == "" {
		return atlas.Point{}, true
	}
	lat, latOK := cell.Decimal(r[s.lat])
	lon, lonOK := cell.Decimal(r[s.lon])
	if p := (atlas.Point{Lat: lat, Lon: lon}); latOK && lonOK && p.Known() {
		return p, true
	}
	return atlas.Point{}, latOK && lonOK
}

// places gives the ends of trips their zones.
type places struct {
	atlas.Atlas
	middle atlas.Point
	// With growing, each new id is a new zone.
	byKey, bySpelling map[string]int
	growing           bool
	nowhere           []string
	points            []int // in each growing zone's centre
}

// Zones returns the zones that trips index. It is complete once Each has run.
func (s *Source) Zones() []atlas.Zone { return s.places.Zones }

func (p *places) inCity(point atlas.Point) bool { return point.Km(p.middle) <= cityRadiusKm }

// straightKm returns the distance between a surveyed trip's coordinates, or else its zones' centres, or 0.
func (p *places) straightKm(r *row) float64 {
	var ends [2]atlas.Point
	for i, side := range sides {
		ends[i], _ = side.point(r)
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
	point, ok := s.point(r)
	if !ok {
		return unknown, point, BadNumber, nil
	}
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
