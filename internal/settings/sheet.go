// Package settings turns tagged struct fields into scenario keys, so that a key's
// name, range and meaning are declared once:
//
//	PerKm float64 `toml:"per_km" min:"0" max:"1000" doc:"fare for each km"`
//	Rule  string  `toml:"rule" oneof:"q-learning sarsa" doc:"update rule"`
//
// A field holds a number, a bool, a string, a value that marshals to and from text,
// or a slice of those or of structs. A tagged struct is a table, an untagged embedded
// one is flattened, and other untagged fields are ignored. Every error is one line.
package settings

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// A Sheet binds dotted keys to the fields of live structs. The zero Sheet is empty.
type Sheet struct {
	fields []field
}

// A field is one key and the place where its value lives.
type field struct {
	key   string
	tag   reflect.StructTag
	value reflect.Value
}

// textual is a value with its own spelling, such as a date.
type textual interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

// Bind adds the fields of the struct at ptr under a table, "" for the top level.
// It panics if a key is declared twice.
func (s *Sheet) Bind(table string, ptr any) { s.bind(table, reflect.ValueOf(ptr).Elem()) }

func (s *Sheet) bind(table string, v reflect.Value) {
	for i := range v.NumField() {
		declared := v.Type().Field(i)
		name, _, _ := strings.Cut(declared.Tag.Get("toml"), ",")
		f := field{join(table, name), declared.Tag, v.Field(i)}
		switch {
		case name == "" && declared.Anonymous && f.value.Kind() == reflect.Struct:
			s.bind(table, f.value)
		case name == "" || name == "-":
		case f.isTable():
			s.bind(f.key, f.value)
		default:
			if _, taken := s.find(f.key); taken {
				panic("settings: " + f.key + " is declared twice")
			}
			s.fields = append(s.fields, f)
		}
	}
}

// An Entry describes one setting. Value is spelt as Set takes it.
type Entry struct{ Key, Value, Doc string }

// Entries lists the settings in the order of their declaration.
func (s *Sheet) Entries() []Entry {
	entries := make([]Entry, len(s.fields))
	for i, f := range s.fields {
		entries[i] = Entry{f.key, f.typed(), f.tag.Get("doc")}
	}
	return entries
}

func (s *Sheet) find(key string) (field, bool) {
	key = Canonical(key)
	for _, f := range s.fields {
		if Canonical(f.key) == key {
			return f, true
		}
	}
	return field{}, false
}

// under lists the keys in a table.
func (s *Sheet) under(table string) (keys []string) {
	prefix := Canonical(table) + "."
	for _, f := range s.fields {
		if strings.HasPrefix(Canonical(f.key), prefix) {
			keys = append(keys, f.key)
		}
	}
	return keys
}

// unknown explains a key that names no setting.
func (s *Sheet) unknown(key string) error {
	if keys := s.under(key); keys != nil {
		return fmt.Errorf("%s is a table: set one of its keys, such as %s", key, keys[0])
	}
	key = clip(key)
	if len(s.fields) == 0 {
		return fmt.Errorf("unknown setting %q: there are no settings here", key)
	}
	// A right name in the wrong table is one slip, however long the table's name.
	_, name := split(Canonical(key))
	distance := func(f field) int {
		_, known := split(Canonical(f.key))
		d := min(levenshtein.ComputeDistance(Canonical(key), Canonical(f.key)), 1+levenshtein.ComputeDistance(name, known))
		if len(name) >= 3 && strings.Contains(known, name) {
			return min(d, 2)
		}
		return d
	}
	ranked := slices.Clone(s.fields)
	slices.SortStableFunc(ranked, func(a, b field) int { return cmp.Compare(distance(a), distance(b)) })
	var nearest []string
	for _, f := range ranked[:min(3, len(ranked))] {
		if distance(f) == distance(ranked[0]) {
			nearest = append(nearest, f.key)
		}
	}
	return fmt.Errorf("unknown setting %q: the nearest is %s", key, alternatives(nearest))
}

func (f field) textual() (textual, bool) {
	t, ok := f.value.Addr().Interface().(textual)
	return t, ok
}

func (f field) is(kind reflect.Kind) bool {
	_, spelt := f.textual()
	return !spelt && f.value.Kind() == kind
}

func (f field) isTable() bool { return f.is(reflect.Struct) }
func (f field) isList() bool  { return f.is(reflect.Slice) }

// item returns an element of a list. Its key counts from 1.
func (f field) item(i int) field {
	return field{fmt.Sprintf("%s[%d]", f.key, i+1), f.tag, f.value.Index(i)}
}

// blankItem returns a zero element for a list, to describe what the list holds.
func (f field) blankItem() field {
	return field{f.key, f.tag, reflect.New(f.value.Type().Elem()).Elem()}
}

// sheet returns the keys of a table that is an element of a list.
func (f field) sheet(table string) *Sheet {
	var s Sheet
	s.bind(table, f.value)
	return &s
}

// Canonical makes the spellings of a key equal: any case, and - or _ alike.
func Canonical(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "-", "_")
}

func join(table, name string) string {
	if table == "" {
		return name
	}
	return table + "." + name
}

func split(key string) (table, name string) {
	dot := strings.LastIndexByte(key, '.')
	return key[:max(dot, 0)], key[dot+1:]
}
