// Package atlas gives trips their zones: from boundaries, from a table of
// centres or names, or by clustering coordinates.
package atlas

import (
	"math"

	"ridesim/city"
)

// A Point is a place in degrees. The zero Point is "unknown", as it is in trip files.
type Point struct{ Lat, Lon float64 }

// Known reports whether the point is a real place.
func (p Point) Known() bool {
	return p.Lat != 0 && p.Lon != 0 && math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180
}

// Km returns the straight-line distance between two points of one city.
func (p Point) Km(q Point) float64 { return city.StraightKm(p.Lat, p.Lon, q.Lat, q.Lon) }

// eastScale is the length of a degree of longitude over that of a degree of latitude.
func eastScale(lat float64) float64 { return math.Cos(lat * math.Pi / 180) }

// A Zone is a part of a city. All but its ID may be unknown, and is then zero.
type Zone struct {
	ID, Name string
	Centre   Point
	AreaKm2  float64
	Outline  city.Outline
}

// Nowhere is the index of no zone.
const Nowhere = -1

// An Atlas is a list of zones.
type Atlas struct {
	Zones []Zone
	// Locate returns the index of a point's zone, or Nowhere. It is nil if the zones have no geometry.
	Locate func(Point) int
}
