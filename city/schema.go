package city

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A rule is what the tags of a field of City ask of its value. Tags are read once,
// and not for each value as a scenario's are, since a city may hold millions of figures.
type rule struct {
	key      string
	path     string // the keys from the top of the file, each followed by a dot
	optional bool
	length   int
	min, max float64
	fields   []rule // of the struct that the value is, or lists
}

var schema = rule{fields: rulesOf(reflect.TypeFor[City](), "")}

func rulesOf(t reflect.Type, path string) []rule {
	for t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	rules := make([]rule, t.NumField())
	for i := range rules {
		field, r := t.Field(i), &rules[i]
		key, options, _ := strings.Cut(field.Tag.Get("toml"), ",")
		r.key, r.path, r.optional = key, path+key+".", strings.Contains(options, "omitempty")
		r.fields = rulesOf(field.Type, r.path)
		// A missing tag reads as zero: no bound.
		r.length, _ = strconv.Atoi(field.Tag.Get("len"))
		r.min, _ = strconv.ParseFloat(field.Tag.Get("min"), 64)
		r.max, _ = strconv.ParseFloat(field.Tag.Get("max"), 64)
	}
	return rules
}

// A scanner stops at a file's first unknown key, or at its first table too many.
// The decoder's own strict mode takes time in the square of the number of such keys.
type scanner struct {
	parser unstable.Parser
	tables map[*rule]int
}

// scan leaves faults of syntax and type to the decoder.
func scan(text []byte) (err error) {
	s, table := scanner{tables: map[*rule]int{}}, &schema
	s.parser.Reset(text)
	for err == nil && s.parser.NextExpression() {
		if node := s.parser.Expression(); node.Kind == unstable.KeyValue {
			err = s.value(table, node)
		} else if table, err = s.descend(&schema, node.Key()); err == nil {
			err = s.count(table)
		}
	}
	return err
}

func (s *scanner) value(r *rule, node *unstable.Node) (err error) {
	switch node.Kind {
	case unstable.KeyValue:
		if r, err = s.descend(r, node.Key()); err != nil {
			return err
		}
		return s.value(r, node.Value())
	case unstable.Integer:
		// A newer format explains any key that this release does not know.
		if r.path == "format." {
			format, _ := strconv.Atoi(string(node.Data))
			return checkFormat(format)
		}
	case unstable.InlineTable:
		err = s.count(r)
	}
	for children := node.Children(); err == nil && children.Next(); {
		err = s.value(r, children.Node())
	}
	return err
}

func (s *scanner) descend(r *rule, keys unstable.Iterator) (*rule, error) {
	for keys.Next() {
		key := keys.Node()
		at := slices.IndexFunc(r.fields, func(field rule) bool { return field.key == string(key.Data) })
		if at < 0 {
			return nil, fmt.Errorf("line %d: unknown key %.60q; %s", s.parser.Shape(key.Raw).Start.Line, r.path+string(key.Data), r.hint())
		}
		r = &r.fields[at]
	}
	return r, nil
}

func (r *rule) hint() string {
	if len(r.fields) == 0 {
		return r.key + " has no keys of its own"
	}
	keys := make([]string, len(r.fields))
	for i := range keys {
		keys[i] = r.fields[i].key
	}
	return "the keys here are " + strings.Join(keys, ", ")
}

func (s *scanner) count(r *rule) error {
	most := MaxZones
	if r.key == "links" {
		most = MaxLinks
	}
	if s.tables[r]++; s.tables[r] > most {
		return fmt.Errorf("%s: a city may have at most %d", strings.TrimSuffix(r.path, "."), most)
	}
	return nil
}
