package atlas

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/paulmach/orb"

	"ridesim/city"
	"ridesim/internal/trips/cell"
	"ridesim/internal/trips/table"
)

const (
	// maxEntries bounds the features or rows of a zones file.
	maxEntries = 10_000
	// A point further than this from every centre in a table is outside its zones.
	reachKm = 10
)

// A File is a zones file as it was read. Which of its fields the trips use to
// name a zone is not yet known.
type File struct {
	// Fields are the names of the properties or columns, sorted.
	Fields  []string
	entries []entry
}

type entry struct {
	fields  map[string]string
	centre  Point
	areaKm2 float64
	shape   orb.MultiPolygon
}

// Read reads GeoJSON if the path ends with .geojson or .json, and otherwise a table.
func Read(path string) (*File, error) {
	read := readTable
	if strings.HasSuffix(strings.ToLower(filepath.Ext(path)), "json") {
		read = readGeoJSON
	}
	entries, err := read(path)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 || len(entries) > maxEntries {
		return nil, fmt.Errorf("%s must hold from 1 to %d zones", path, maxEntries)
	}
	fields := map[string]bool{}
	for _, e := range entries {
		for field := range e.fields {
			fields[field] = true
		}
	}
	if len(fields) > table.MaxColumns {
		return nil, fmt.Errorf("%s has over %d properties: keep only the zones' ids and names", path, table.MaxColumns)
	}
	return &File{slices.Sorted(maps.Keys(fields)), entries}, nil
}

var (
	latName    = regexp.MustCompile(`^(zone|cent(re|er|roid))?lat(itude)?$`)
	lonName    = regexp.MustCompile(`^(zone|cent(re|er|roid))?(lon|lng|long|longitude)$`)
	areaName   = regexp.MustCompile(`^area(km2|sqkm)$`)
	headerName = regexp.MustCompile(`(id|name)$|^zone$|` + latName.String() + "|" + lonName.String())
)

func readTable(path string) (entries []entry, err error) {
	t, err := table.Open(path, func(name string) bool { return headerName.MatchString(cell.Squash(name)) })
	if err != nil {
		return nil, err
	}
	defer t.Close()
	t.SelectAll()
	for len(entries) <= maxEntries {
		if err := t.Next(); err == io.EOF {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		e, err := entryOf(t.Header, t.Cells())
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", path, t.Line(), err)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func entryOf(header, cells []string) (entry, error) {
	if cells == nil {
		return entry{}, errors.New("the row has more or fewer cells than the header: put quotes around names that hold the separator")
	}
	e := entry{fields: map[string]string{}}
	for i, text := range cells {
		var number *float64
		switch name := cell.Squash(header[i]); {
		case !utf8.ValidString(text):
			return e, errors.New("this is not UTF-8 text: save the file as UTF-8")
		case cell.Blank(text):
			continue
		case latName.MatchString(name):
			number = &e.centre.Lat
		case lonName.MatchString(name):
			number = &e.centre.Lon
		case areaName.MatchString(name):
			number = &e.areaKm2
		default:
			e.fields[header[i]] = strings.Clone(cell.Name(text))
			continue
		}
		var ok bool
		if *number, ok = cell.Decimal(text); !ok {
			return e, fmt.Errorf("%s is %.40q, which is not a number: correct it or leave it blank", header[i], text)
		}
	}
	if e.centre != (Point{}) && !e.centre.Known() {
		return e, errNotDegrees
	}
	return e, nil
}

var errNotDegrees = errors.New("the coordinates are not degrees of latitude and longitude: convert them to WGS 84 (EPSG:4326)")

// OfCity returns a city's zones as if they were a file.
func OfCity(c *city.City) *File {
	f := &File{Fields: []string{"id", "name"}}
	for _, z := range c.Zones {
		f.entries = append(f.entries, entry{fields: map[string]string{"id": z.ID, "name": cmp.Or(z.Name, z.ID)}, centre: Point{z.Lat, z.Lon}, areaKm2: z.AreaKm2})
	}
	return f
}

// An Entry is a feature or a row of the file.
type Entry struct {
	Number  int
	Centre  Point
	AreaKm2 float64
}

// Index maps each value of a field, as a cell.Key, to the first entry that has it.
func (f *File) Index(field string) map[string]Entry {
	index := map[string]Entry{}
	for i, e := range slices.Backward(f.entries) {
		if value := e.fields[field]; value != "" {
			index[cell.Key(value)] = Entry{i + 1, e.centre, e.areaKm2}
		}
	}
	return index
}

// Atlas returns one zone for each value of a field, merging the entries that
// share one. If field is "", each entry with geometry is a zone.
func (f *File) Atlas(field string) *Atlas {
	nameField := field
	if f.wordShare(field) < 0.5 {
		nameField = f.nameField()
	}
	var zones []Zone
	var shapes []orb.MultiPolygon
	index, names, bounded := map[string]int{}, map[string]bool{}, false
	for i, e := range f.entries {
		id := e.fields[field]
		if field != "" && id == "" || field == "" && !e.centre.Known() {
			continue
		}
		bounded = bounded || e.shape != nil
		at, seen := index[cell.Key(id)]
		if !seen || field == "" {
			index[cell.Key(id)] = len(zones)
			name := cmp.Or(e.fields[nameField], id, fmt.Sprint("Zone ", i+1))
			if names[cell.Key(name)] {
				name = fmt.Sprintf("%s (%s)", name, cmp.Or(id, fmt.Sprint(i+1)))
			}
			names[cell.Key(name)] = true
			zones = append(zones, Zone{ID: cmp.Or(id, name), Name: name, Centre: e.centre, AreaKm2: e.areaKm2})
			shapes = append(shapes, slices.Clip(e.shape))
		} else if z := &zones[at]; e.areaKm2 > 0 {
			z.AreaKm2 += e.areaKm2
			share := e.areaKm2 / z.AreaKm2
			z.Centre = Point{z.Centre.Lat + share*(e.centre.Lat-z.Centre.Lat), z.Centre.Lon + share*(e.centre.Lon-z.Centre.Lon)}
			shapes[at] = append(shapes[at], e.shape...)
		}
	}
	if !bounded {
		return ofCentres(zones, reachKm)
	}
	for i, shape := range shapes {
		zones[i].Outline = outline(shape)
	}
	return &Atlas{zones, locator(shapes)}
}

// nameField returns the field that best names the zones for people: one with
// many different values in words, and better still with "name" in its own.
func (f *File) nameField() (best string) {
	most := float64(len(f.entries)) / 2
	for _, field := range f.Fields {
		score := f.wordShare(field) * float64(len(f.Index(field)))
		if strings.Contains(cell.Squash(field), "name") {
			score *= 1.5
		}
		if score > most {
			best, most = field, score
		}
	}
	return best
}

// wordShare is the share of a field's values that are short and mostly letters.
func (f *File) wordShare(field string) (share float64) {
	for _, e := range f.entries {
		value, letters := e.fields[field], 0
		for _, r := range value {
			if unicode.IsLetter(r) || unicode.IsMark(r) {
				letters++
			}
		}
		if length := utf8.RuneCountInString(value); 2*letters > length && length <= 80 {
			share += 1 / float64(len(f.entries))
		}
	}
	return share
}
