package trips

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ridesim/internal/trips/cell"
)

// A unit has a size in km or minutes, and spellings of which the first is for reports.
type unit struct {
	size      float64
	spellings []string
}

var (
	lengths = []unit{
		{1, strings.Fields("km kms kilometres kilometers kilometre kilometer")},
		{1.609344, strings.Fields("miles mi mile")},
		{0.001, strings.Fields("metres m meters metre meter")},
	}
	spans = []unit{
		{1.0 / 60, strings.Fields("seconds s sec secs second")},
		{1, strings.Fields("minutes min mins minute")},
		{60, strings.Fields("hours h hr hrs hour")},
		{1.0 / 60000, strings.Fields("milliseconds ms")},
	}
)

func findUnit(units []unit, spelling string) *unit {
	for i := range units {
		if slices.Contains(units[i].spellings, strings.ToLower(spelling)) {
			return &units[i]
		}
	}
	return nil
}

// statedUnit sets a column's unit from the first to name one: the option, the
// cells, the column's name or the layout. It reports whether any did.
func (b *batch) statedUnit(r role, option string) bool {
	m, values, ofLayout := &b.measures[r], b.values(r), ""
	if b.layout.inMiles != "" && cell.Squash(b.name(r)) == b.layout.inMiles {
		ofLayout = "miles"
	}
	_, label := cell.Label(values[len(values)/2])
	for _, source := range [][2]string{
		{option, "as given"}, {label, "as its cells say"}, {unitInName(r, b.name(r)), "as its name says"}, {ofLayout, b.layout.name + " layout"},
	} {
		if u := findUnit(m.units, source[0]); u != nil {
			m.size, b.meanings[r] = u.size, fmt.Sprintf("%s (%s)", u.spellings[0], source[1])
			return true
		}
	}
	return false
}

// fitUnit sets a column's unit to the only one that puts a typical ratio between low and high.
func (b *batch) fitUnit(r role, ratios []float64, low, high float64, from string) bool {
	m, typical := &b.measures[r], Median(ratios)
	fitting := slices.DeleteFunc(slices.Clone(m.units), func(u unit) bool { return typical*u.size < low || typical*u.size > high })
	if len(ratios) < minRatios || len(fitting) != 1 {
		return false
	}
	m.size, b.meanings[r] = fitting[0].size, fmt.Sprintf("%s (from %s)", fitting[0].spellings[0], from)
	return true
}

const (
	minRatios = 5
	// Road over straight-line distance. The range is narrower than a mile is to a km, so that one unit fits.
	leastDetour, mostDetour = 0.98, 1.57
	// Minutes for each km: from 100 km/h down to walking.
	leastPace, mostPace = 0.6, 20
)

func (s *Source) settleDistance(b *batch) error {
	if !b.has(distance) {
		return nil
	}
	var ratios []float64
	for i := range b.sample {
		x, _ := b.measures[distance].read(b.sample[i][distance])
		if straight := s.places.straightKm(&b.sample[i]); x > 0 && straight > 1.5 {
			ratios = append(ratios, x/straight)
		}
	}
	if b.statedUnit(distance, s.options.DistanceUnit) {
		if detour := Median(ratios) * b.measures[distance].size; len(ratios) >= minRatios && (detour < 0.9 || detour > 1.8) {
			s.Warnings.Add("unit_doubtful", "Read as %s, column %q is typically %.2g times the straight line between the trip's ends, where roads give 1.1 to 1.5. Check --distance-unit.", b.meanings[distance], b.name(distance), detour)
		}
	} else if !b.fitUnit(distance, ratios, leastDetour, mostDetour, "the straight lines between the trips' ends") {
		return fmt.Errorf("column %q names no unit, and no map settles it: pass --distance-unit km, mi or m, or give --zones with boundaries or centres", b.name(distance))
	}
	return nil
}

// settleDuration chooses between a column of durations and one of end times.
func (s *Source) settleDuration(b *batch) error {
	if b.meanings[end] = "the end of the trip, which gives its duration"; !b.has(duration) {
		return nil
	}
	values := b.values(duration)
	if _, isClock := cell.Span(values[len(values)/2]); isClock {
		b.meanings[duration] = "hours, minutes and seconds"
	} else if !b.statedUnit(duration, s.options.DurationUnit) {
		var paces, overElapsed []float64
		for i := range b.sample {
			r := &b.sample[i]
			x, _ := b.measures[duration].read(r[duration])
			km, _ := b.measures[distance].read(r[distance])
			if km = cmp.Or(km, s.places.straightKm(r)); x > 0 && km > 0 {
				paces = append(paces, x/km)
			}
			from, _ := b.clock.start(r)
			if minutes, ok := b.clock.minutes(from, r[end]); ok && minutes > 0 {
				overElapsed = append(overElapsed, x/minutes)
			}
		}
		if !b.fitUnit(duration, overElapsed, 0.3, 3, "the trips' end times") && !b.fitUnit(duration, paces, leastPace, mostPace, "the speeds that it gives") {
			if b.has(end) {
				b.use(duration, "")
				return nil
			}
			return fmt.Errorf("column %q names no unit, and the trips do not settle it: pass --duration-unit s, min or h", b.name(duration))
		}
	}
	b.use(end, "") // End times are often rounded.
	return nil
}
