package main

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"ridesim/city"
)

// A place is a city's title in the tables, and its value of --city.
type place struct{ title, flag string }

// cities returns the built-in city and an imported one.
func (b *bench) cities() ([]place, error) {
	const file = "imported.toml"
	if err := cmp.Or(b.remove("out.*"), b.remove(file)); err != nil {
		return nil, err
	}
	cities := []place{{"Bengaluru", "bengaluru"}, {"an imported city", file}}
	if b.trips != "" {
		cmd := b.ridesimCommand("city import", slices.Concat([]string{b.trips, "--out", b.path(file)}, flag.Args())...)
		cmd.Dir = "" // the user's paths start from her folder
		cities[1].title = "the city of " + filepath.Base(b.trips)
		_, err := b.finish(cmd)
		return cities, err
	}
	week := b.usual
	week.days = min(week.days, 7)
	for _, line := range []string{
		week.run(), "export out.ridelog --table requests --out out.csv", "city import out.csv --clusters 200 --out " + file,
	} {
		if _, err := b.cli(line)(); err != nil {
			return nil, err
		}
	}
	return cities, nil
}

// subdivided splits each zone into equal parts, spread over its area like the seeds of a sunflower.
func subdivided(c *city.City, parts int) *city.City {
	const kmPerDegree, goldenAngle = 111.2, 2.39996
	wholes := c.Zones
	c.Zones = nil
	for _, whole := range wholes {
		for i := range parts {
			z := whole
			z.AreaKm2 /= float64(parts)
			if i > 0 { // the first keeps the names, which landmarks use
				z.ID, z.Name, z.Aliases = fmt.Sprint(z.ID, "-", i), fmt.Sprint(z.Name, " ", i), nil
			}
			degrees := math.Sqrt(z.AreaKm2*float64(i)/math.Pi) / kmPerDegree
			north, east := math.Sincos(goldenAngle * float64(i))
			z.Lat, z.Lon = z.Lat+degrees*north, z.Lon+degrees*east/math.Cos(z.Lat*math.Pi/180)
			c.Zones = append(c.Zones, z)
		}
	}
	return c
}
