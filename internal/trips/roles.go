package trips

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ridesim/internal/trips/cell"
)

// A role is what a column says about a trip.
type role int

const (
	start role = iota
	date
	end
	origin
	destination
	originLat
	originLon
	destinationLat
	destinationLon
	distance
	duration
	fare
	outcome
	roles
)

// Roles are the names by which Options.Columns assigns columns.
var Roles = [roles]string{
	"start", "date", "end", "origin", "destination", "origin_lat", "origin_lon", "destination_lat", "destination_lon",
	"distance", "duration", "fare", "outcome",
}

func (r role) String() string { return Roles[r] }

// A row holds one trip's cells by role. A missing or blank one is "".
type row [roles]string

// Pieces of the patterns below, which match names that cell.Squash has reduced.
var pieces = strings.NewReplacer(
	"TRIP", `(?:trip|ride|journey|travel|order|tpep|lpep)?`,
	"FROM", `(?:pickup|pickedup|pick|pu|start|started|starting|begin|begintrip|origin|orig|from|source|src|departure|depart|o)`,
	"TO", `(?:dropoff|droppedoff|drop|do|end|ended|ending|stop|finish|finished|completed|destination|dest|dst|to|arrival|return|delivery|d)`,
	"ASKED", `(?:request|requested|booking|booked|created|bookingcreated|order|ordered)`,
	"WHEN", `(?:date(?:and)?time|timestamp|time|at|on|ts|dt)CLOCK`,
	"ZONE", `(?:location|loc|zone|taxizone|area|communityarea|ward|district|neighbou?rhood|region|station|place|point|cell|h3|hex)`,
	"SPOT", `(?:location|loc|centroid|station|block|point|coord|gps)?`,
	"POINT", `(?:location|point|position|coords?|coordinates|geom|geometry|wkt|latlng|latlon|latlong|gps)?`,
	"LAT", `lat(?:itude)?`,
	"LON", `(?:lon|lng|long|longitude)`,
	"LENGTH", `(?:km|kms|kilomet(?:er|re)s?|mi|miles?|m|met(?:er|re)s?)`,
	"SPAN", `(?:s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|ms)`,
	"MONEY", `(?:in)?(usd|eur|gbp|inr|rs|cad|aud|nzd|chf|sek|nok|dkk|pln|czk|brl|mxn|cop|jpy|cny|sgd|idr|zar|aed|try)?`,
)

// usualNames lists each role's names, best first. A pattern's group, if it has one, is the unit.
var usualNames = [roles][]*regexp.Regexp{
	start: patterns(`TRIPFROMWHEN`, `WHENFROM`, `TRIPFROM(?:date)?`, `TRIPASKEDWHEN`,
		`(?:trip|ride)?date(?:and)?timeCLOCK`, `(?:trip|ride)?timestampCLOCK`, `timeCLOCK`, `(?:trip|ride)?date`, `ASKED(?:date)?`,
		`ts`, `TRIPFROM(?:datetime|timestamp|time)[a-z]{2,4}`),
	date:           patterns(`TRIPFROMdate`, `TRIPdate`, `ASKEDdate`, `day`),
	end:            patterns(`TRIPTOWHEN`, `WHENTO`, `TRIPTO(?:date)?`, `TRIPTO(?:datetime|timestamp|time)[a-z]{2,4}`),
	origin:         append(placePatterns("FROM"), patterns(`ZONEid`, `zone`)...),
	destination:    placePatterns("TO"),
	originLat:      patterns(`TRIPFROMSPOTLAT`, `LATFROM`, `LAT1?`, `(?:pickup|start|origin|from)y`),
	originLon:      patterns(`TRIPFROMSPOTLON`, `LONFROM`, `LON1?`, `(?:pickup|start|origin|from)x`),
	destinationLat: patterns(`TRIPTOSPOTLAT`, `LATTO`, `LAT2`, `(?:dropoff|end|destination|dest|to)y`),
	destinationLon: patterns(`TRIPTOSPOTLON`, `LONTO`, `LON2`, `(?:dropoff|end|destination|dest|to)x`),
	distance: patterns(`TRIP(?:total|covered)?(?:distance|dist|length)(?:travell?ed)?(?:in)?(LENGTH)`,
		`TRIP(km|kms|kilomet(?:er|re)s|miles|met(?:er|re)s)`, `TRIP(?:total|covered)?(?:distance|dist|mileage)(?:travell?ed)?`),
	duration: patterns(`TRIP(?:total)?(?:duration|time)(?:in)?(SPAN)`, `TRIP(seconds|secs|minutes|mins)`,
		`TRIP(?:total)?duration`, `(?:trip|ride|travel|journey)time`),
	fare: patterns(`TRIP(?:fare|fareamount|fareamt|basepassengerfare)MONEY`, `TRIP(?:price|cost|totalfare|totalfareamount|bookingvalue|ridevalue)MONEY`,
		`TRIP(?:total|amount|totalamount|totalamt|totalprice|totalcost)MONEY`),
	outcome: patterns(`outcome`, `(?:trip|ride|order|booking|request)?status`),
}

// pointNames match columns that may hold both coordinates of an origin, and of a destination.
var pointNames = patterns(`TRIPFROMSPOTPOINT`, `TRIPTOSPOTPOINT`)

func placePatterns(side string) []*regexp.Regexp {
	return patterns(side+`ZONE(?:id|code|no|number)`, side+`(?:zone|taxizone|communityarea)`, side+`ZONE(?:name)?`,
		`ZONE(?:id)?`+side, `TRIP`+side+`(?:name)?`, side+`id`,
		side+`(?:censustract|zip|zipcode|postcode|borough)`, `censustract`+side, side+`address`)
}

func patterns(texts ...string) (compiled []*regexp.Regexp) {
	for _, text := range texts {
		text = strings.ReplaceAll(pieces.Replace(text), "CLOCK", `(?:local|utc|gmt)?`)
		compiled = append(compiled, regexp.MustCompile("^"+text+"$"))
	}
	return compiled
}

// knows reports whether a cell could be the name of a column with a role.
func (o *Options) knows(name string) bool {
	if len(name) > 200 {
		return false
	}
	name = cell.Squash(name)
	for _, given := range o.Columns {
		if name != "" && name == cell.Squash(given) {
			return true
		}
	}
	// Most of the cells that are tried are numbers.
	return name != "" && name[0] > '9' && matchesAny(slices.Concat(usualNames[:]...), name)
}

func matchesAny(patterns []*regexp.Regexp, name string) bool {
	return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(name) })
}

// unitInName returns the unit or currency that ends a column's name, as in "Distance (km)".
func unitInName(r role, name string) string {
	for _, pattern := range usualNames[r] {
		if match := pattern.FindStringSubmatch(cell.Squash(name)); len(match) > 1 {
			return match[1]
		}
	}
	words := strings.FieldsFunc(name, func(c rune) bool { return strings.ContainsRune(" _()[]", c) })
	if r == fare || len(words) == 0 {
		return ""
	}
	return strings.ToLower(words[len(words)-1])
}

// assign gives each role its column: the one that the user named, or else the
// one with the best name whose first cells suit the role.
func (b *batch) assign(o *Options, head [][]string) error {
	for r := range roles {
		b.columns[r] = absent
		if name := o.Columns[r.String()]; name != "" {
			found := b.find(func(i int) bool { return b.header[i] == name })
			if found == nil {
				found = b.find(func(i int) bool { return cell.Squash(b.header[i]) == cell.Squash(name) })
			}
			if found == nil {
				return fmt.Errorf("--column %s=%s: no column has that name; %s", r, name, b.listing())
			} else if len(found) > 1 {
				return b.twins(found)
			}
			b.columns[r] = found[0]
		}
	}
	for r := range roles {
		if r > start && !b.has(start) {
			return b.noStart(head)
		}
		if _, given := o.Columns[r.String()]; given {
			continue
		}
		if r == date && mostly(head, b.columns[start], func(t cell.Time) bool { return t.HasDate }) {
			continue
		}
		for _, pattern := range usualNames[r] {
			found := b.find(func(i int) bool {
				return pattern.MatchString(cell.Squash(b.header[i])) && !slices.Contains(b.columns[:], i) && suits(r, head, i)
			})
			if len(found) > 1 && b.header[found[0]] == b.header[found[1]] {
				return b.twins(found)
			} else if len(found) > 1 {
				return fmt.Errorf("both %q and %q could be the trip's %s: choose with --column %[3]s=NAME", b.header[found[0]], b.header[found[1]], r)
			} else if found != nil {
				b.columns[r] = found[0]
				break
			}
		}
	}
	for i, side := range sides {
		b.assignPoints(o, head, side, pointNames[i])
	}
	return b.checkPlaces()
}

// assignPoints gives both coordinates of a side to one column of points, if it has no others.
func (b *batch) assignPoints(o *Options, head [][]string, s side, name *regexp.Regexp) {
	holdsPoints := func(i int) bool {
		return slices.ContainsFunc(head, func(cells []string) bool { _, _, ok := cell.Point(cells[i]); return ok })
	}
	found := b.find(func(i int) bool { return name.MatchString(cell.Squash(b.header[i])) && holdsPoints(i) })
	if _, given := o.Columns[s.lat.String()]; given {
		found = nil
	}
	if b.has(s.id) && holdsPoints(b.columns[s.id]) {
		found, b.columns[s.id] = []int{b.columns[s.id]}, absent
	}
	if found != nil && !b.has(s.lat) && !b.has(s.lon) {
		b.columns[s.lat], b.columns[s.lon] = found[0], found[0]
	}
}

// suits settles names such as "pickup", which may hold a time or a place.
func suits(r role, head [][]string, column int) bool {
	switch r {
	case start, end:
		return mostly(head, column, func(t cell.Time) bool { return t.HasClock })
	case date:
		return mostly(head, column, func(t cell.Time) bool { return t.HasDate })
	}
	return true
}

// mostly reports whether most of a column's filled cells are times that pass a test.
func mostly(head [][]string, column int, test func(cell.Time) bool) bool {
	lead := 0
	for _, cells := range head {
		if !cell.Blank(cells[column]) {
			lead--
			for order := range cell.Orders {
				if t, ok := cell.ParseTime(cells[column], order); ok && test(t) {
					lead += 2
					break
				}
			}
		}
	}
	return lead >= 0 && slices.ContainsFunc(head, func(cells []string) bool { return !cell.Blank(cells[column]) })
}

func (b *batch) twins(columns []int) error {
	return fmt.Errorf("columns %d and %d are both named %q: rename one, or remove it", columns[0]+1, columns[1]+1, b.header[columns[0]])
}

// noStart blames a column that is named like a start. One named like a place too, such as "origin", must hold dates.
func (b *batch) noStart(head [][]string) error {
	for _, pattern := range usualNames[start] {
		found := b.find(func(i int) bool {
			name := cell.Squash(b.header[i])
			return pattern.MatchString(name) && (suits(date, head, i) || !matchesAny(usualNames[origin], name))
		})
		if found != nil {
			return fmt.Errorf("column %q holds values such as %.40q, not times of day: write them like 2024-01-31 17:45, or name another with --column start=NAME", b.header[found[0]], head[0][found[0]])
		}
	}
	return fmt.Errorf("no column is known to hold the time at which a trip starts: name it with --column start=NAME; %s", b.listing())
}

func (b *batch) checkPlaces() error {
	for _, pair := range [][2]role{{originLat, originLon}, {originLon, originLat}, {destinationLat, destinationLon}, {destinationLon, destinationLat}} {
		if b.has(pair[0]) && !b.has(pair[1]) {
			return fmt.Errorf("there is a column for %s and none for %s: name it with --column %[2]s=NAME; %s", pair[0], pair[1], b.listing())
		}
	}
	if !b.has(origin) && !b.has(originLat) {
		return fmt.Errorf("no column is known to hold where a trip starts: name it with --column origin=NAME, or origin_lat and origin_lon; %s", b.listing())
	}
	return nil
}

func (b *batch) find(test func(column int) bool) (columns []int) {
	for i := range b.header {
		if test(i) {
			columns = append(columns, i)
		}
	}
	return columns
}

func (b *batch) listing() string {
	return fmt.Sprintf("the columns are %.600s", strings.Join(b.header, ", "))
}
