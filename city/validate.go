package city

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ridesim/internal/exact"
)

const maxTextBytes = 1000

// Validate reports the first fault in the city, naming its key.
func (c *City) Validate() error {
	if err := checkFormat(c.Format); err != nil {
		return err
	}
	switch {
	case c.Name == "":
		return errors.New("name is missing")
	case len(c.Zones) == 0 || len(c.Zones) > MaxZones:
		return fmt.Errorf("zones: a city needs from 1 to %d, not %d", MaxZones, len(c.Zones))
	case len(c.Landmarks) > MaxZones || len(c.Sources) > MaxZones:
		return fmt.Errorf("landmarks, sources: a city may have at most %d of each", MaxZones)
	}
	if fault := schema.fault(reflect.ValueOf(c).Elem()); fault != "" {
		return errors.New(strings.TrimPrefix(fault, "."))
	}
	switch {
	case exact.Sum(c.Demand.WeekdayHours) == 0:
		return errors.New("demand.weekday_hours needs an hour above 0")
	case exact.Sum(c.Demand.WeekendHours) == 0:
		return errors.New("demand.weekend_hours needs an hour above 0")
	case exact.Sum(c.demands()) == 0:
		return errors.New("zones.demand must be above 0 in some zone")
	}
	for i, source := range c.Sources {
		if source.Basis != Fitted && source.Basis != Assumed {
			return fmt.Errorf("sources[%d].basis must be %q or %q, not %q", i+1, Fitted, Assumed, source.Basis)
		}
	}
	return c.checkZones()
}

func checkFormat(format int) error {
	switch {
	case format > Format:
		return fmt.Errorf("format = %d is newer than this release reads (%d): upgrade ridesim", format, Format)
	case format != Format:
		return fmt.Errorf("not a city file: it must start with format = %d", Format)
	}
	return nil
}

// checkZones checks ids, and all that refers to them.
func (c *City) checkZones() error {
	index, links := c.index(), 0
	linkedFrom := make([]*Zone, len(c.Zones))
	placed := make([]bool, len(c.Zones))
	for i := range c.Zones {
		z := &c.Zones[i]
		switch links += len(z.Links); {
		case z.ID == "":
			return fmt.Errorf("zones[%d].id is missing", i+1)
		case index[z.ID] != i:
			return fmt.Errorf("zones.id: two zones have the id %q", z.ID)
		case links > MaxLinks:
			return fmt.Errorf("zones.links: a city may have at most %d in all", MaxLinks)
		case !z.Outline.valid():
			return fmt.Errorf("zones[%q].outline must be a list of rings, each a list of [lon, lat] points", z.ID)
		}
		for _, link := range z.Links {
			to, ok := index[link.To]
			switch {
			case !ok:
				return fmt.Errorf("zones[%q].links: no zone has the id %q", z.ID, link.To)
			case linkedFrom[to] == z:
				return fmt.Errorf("zones[%q].links: two lead to %q", z.ID, link.To)
			case link.Minutes > 0 && link.Km == 0:
				return fmt.Errorf("zones[%q].links: the one to %q has minutes, and needs km too", z.ID, link.To)
			}
			linkedFrom[to] = z
			if link.Km > 0 {
				placed[i], placed[to] = true, true
			}
		}
	}
	for i := range c.Zones {
		if z := &c.Zones[i]; !placed[i] && !z.located() {
			return fmt.Errorf("zones[%q] needs lat and lon, or a link with km", z.ID)
		}
	}
	for _, landmark := range c.Landmarks {
		if _, ok := index[landmark.Zone]; !ok {
			return fmt.Errorf("landmarks[%q].zone: no zone has the id %q", landmark.Name, landmark.Zone)
		}
	}
	return nil
}

func (o Outline) valid() bool {
	return !slices.ContainsFunc(o, func(ring [][]float64) bool {
		return slices.ContainsFunc(ring, func(point []float64) bool { return len(point) != 2 })
	})
}

// fault holds v to its tags. It returns what is wrong, led by the path from v down to it.
func (r *rule) fault(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Struct:
		for i := range r.fields {
			field := &r.fields[i]
			if field.optional && v.Field(i).IsZero() {
				continue
			}
			if fault := field.fault(v.Field(i)); fault != "" {
				return "." + field.key + fault
			}
		}
	case reflect.Slice:
		if r.length > 0 && v.Len() != r.length && (v.Len() > 0 || !r.optional) {
			return fmt.Sprintf(" must list %d values, not %d", r.length, v.Len())
		}
		for i := range v.Len() {
			if fault := r.fault(v.Index(i)); fault != "" {
				if z, ok := v.Index(i).Interface().(Zone); ok {
					return fmt.Sprintf("[%.40q]%s", z.ID, fault)
				}
				return fmt.Sprintf("[%d]%s", i+1, fault)
			}
		}
	case reflect.String:
		if !plain(v.String()) {
			return fmt.Sprintf(" must be one line of text, of at most %d bytes", maxTextBytes)
		}
	case reflect.Int:
		return r.outside(float64(v.Int()))
	case reflect.Float64:
		return r.outside(v.Float())
	}
	return ""
}

func (r *rule) outside(x float64) string {
	if r.min == r.max || r.min <= x && x <= r.max {
		return ""
	}
	return fmt.Sprintf(" must be from %v to %v, not %v", r.min, r.max, x)
}

// plain reports whether text is safe to print on a terminal.
func plain(text string) bool {
	return len(text) <= maxTextBytes && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
