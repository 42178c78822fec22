package city

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"ridesim/event"
)

// A label is one way to name a zone.
type label struct {
	text string
	zone event.Zone
}

// Find returns the zone with the given id or, failing that, name, alias or
// landmark. Case, spaces and punctuation do not count.
func (m *Map) Find(name string) (event.Zone, error) {
	var ids, names, others []label
	for i, place := range m.Places {
		zone := event.Zone(i)
		if place.ID == name {
			return zone, nil
		}
		ids, names = append(ids, label{place.ID, zone}), append(names, label{place.Name, zone})
		for _, alias := range place.Aliases {
			others = append(others, label{alias, zone})
		}
		for _, landmark := range m.Landmarks {
			if landmark.Zone == place.ID {
				others = append(others, label{landmark.Name, zone})
			}
		}
	}
	wanted := squash(name)
	for _, labels := range [][]label{ids, names, others} {
		var zones []event.Zone
		for _, l := range labels {
			if wanted != "" && squash(l.text) == wanted {
				zones = append(zones, l.zone)
			}
		}
		if zones = slices.Compact(zones); len(zones) == 1 {
			return zones[0], nil
		} else if len(zones) > 1 {
			return 0, fmt.Errorf("%.60q names %d zones: give an id, such as %q or %q", name, len(zones), m.Places[zones[0]].ID, m.Places[zones[1]].ID)
		}
	}
	return 0, fmt.Errorf("%s has no place called %.60q; the nearest names are %s", m.Name, name, nearestNames(wanted, append(names, others...)))
}

// Handle returns text from which Find gives a zone: its name, or its id if another zone answers to that.
func (m *Map) Handle(zone event.Zone) string {
	place := &m.Places[zone]
	if found, err := m.Find(place.Name); err != nil || found != zone {
		return place.ID
	}
	return place.Name
}

// nearestNames lists the labels most like a squashed name: first those that contain it.
func nearestNames(wanted string, labels []label) string {
	wanted = fmt.Sprintf("%.60s", wanted)
	distance := make(map[string]int, len(labels))
	var texts []string
	for _, l := range labels {
		if _, seen := distance[l.text]; !seen {
			texts, distance[l.text] = append(texts, l.text), 0
			if squashed := squash(l.text); !strings.Contains(squashed, wanted) {
				distance[l.text] = levenshtein.ComputeDistance(wanted, squashed)
			}
		}
	}
	slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	texts = texts[:min(len(texts), 3)]
	for i, text := range texts {
		texts[i] = fmt.Sprintf("%q", text)
	}
	return strings.Join(texts, ", ")
}

func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsPunct(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}
