package settings

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ridesim/internal/term"
)

const (
	// MaxFileBytes is the size of the largest file that Load takes.
	MaxFileBytes = 1 << 20
	// maxDepth bounds tables within tables. The parser bounds lists.
	maxDepth = 16
	// maxMarks bounds the marks that can start a key, since the parser's time grows
	// with the square of the number of keys.
	maxMarks = 30_000
)

// Set changes one setting from text as people type it: strings quoted or not,
// numbers such as 1e5 or 10_000, lists in inline TOML. Ranges are left to Validate.
func (s *Sheet) Set(key, value string) error {
	f, ok := s.find(key)
	if !ok {
		return s.unknown(key)
	}
	value = strings.TrimSpace(value)
	if f.isList() || quoted(value) {
		if document, err := parse([]byte("value = " + value)); err == nil && len(document) == 1 {
			return f.assign(document["value"])
		}
	}
	return f.assign(value)
}

func quoted(text string) bool { return strings.IndexAny(text, `"'`) == 0 }

// Load reads a TOML file over the current values. A list in the file replaces the
// whole list. Ranges are left to Validate. After an error, some values may have changed.
func (s *Sheet) Load(file []byte) error {
	if len(file) > MaxFileBytes {
		return errors.New("the file is over 1 MB, too large for settings: check that it is the right file")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return fmt.Errorf("the file is not text: %w", err)
	}
	document, err := parse(text)
	if err != nil {
		return err
	}
	return s.load("", document, map[string]bool{})
}

func parse(text []byte) (document map[string]any, err error) {
	if bytes.Count(text, []byte("="))+bytes.Count(text, []byte("["))+bytes.Count(text, []byte(".")) > maxMarks {
		return nil, fmt.Errorf("too many keys for settings (over %s of the marks = [ and .): check that it is the right file", term.Count(maxMarks))
	}
	if err = toml.Unmarshal(text, &document); err == nil {
		return document, nil
	}
	cause := term.Safe(clip(strings.TrimPrefix(err.Error(), "toml: ")))
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		source := strings.TrimSpace(strings.Split(string(text), "\n")[line-1])
		return nil, fmt.Errorf("line %d, %q, is not valid TOML: %s", line, clip(source), cause)
	}
	return nil, fmt.Errorf("not valid TOML: %s", cause)
}

func (s *Sheet) load(table string, values map[string]any, seen map[string]bool) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		key := join(table, name)
		f, known := s.find(key)
		inner, isTable := values[name].(map[string]any)
		var err error
		switch {
		case known && seen[f.key]:
			err = fmt.Errorf("%s is set twice, in two spellings: keep one", f.key)
		case known:
			seen[f.key] = true
			err = f.assign(values[name])
		case isTable && strings.Count(key, ".") >= maxDepth:
			err = fmt.Errorf("%q nests tables more than %d deep: check that it is the right file", clip(key), maxDepth)
		case isTable && (len(inner) > 0 || s.under(key) != nil):
			err = s.load(key, inner, seen)
		default:
			err = s.unknown(key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// assign stores a value as the TOML decoder gives it.
func (f field) assign(value any) error {
	switch value := value.(type) {
	case []any:
		if !f.isList() {
			return f.refuse("a list")
		}
		return f.assignList(value)
	case map[string]any:
		if !f.isTable() {
			return f.refuse("a table")
		}
		return f.sheet(f.key).load(f.key, value, map[string]bool{})
	case string:
		return f.assignText(value, strconv.Quote(clip(value)))
	default:
		return f.assignText(fmt.Sprint(value), fmt.Sprint(value))
	}
}

func (f field) assignList(values []any) error {
	// A new slice, since the old one may be shared with a copy of the struct.
	f.value.SetZero()
	f.value.Grow(len(values))
	f.value.SetLen(len(values))
	for i, value := range values {
		if err := f.item(i).assign(value); err != nil {
			return err
		}
	}
	return nil
}

func (f field) assignText(text, shown string) error {
	if t, ok := f.textual(); ok {
		if err := t.UnmarshalText([]byte(text)); err != nil {
			return fmt.Errorf("%s: %s", f.key, term.Safe(clip(err.Error())))
		}
		return nil
	}
	v, word := f.value, strings.ToLower(strings.TrimSpace(text))
	number, err := strconv.ParseFloat(word, 64)
	digits := strings.ReplaceAll(word, "_", "")
	if err == nil && number == math.Trunc(number) && math.Abs(number) < 1<<53 {
		digits = strconv.FormatInt(int64(number), 10)
	}
	signed, signedErr := strconv.ParseInt(digits, 10, 64)
	unsigned, unsignedErr := strconv.ParseUint(digits, 10, 64)
	switch {
	case v.Kind() == reflect.String:
		v.SetString(f.choice(text))
	case v.Kind() == reflect.Bool && (word == "true" || word == "false"):
		v.SetBool(word == "true")
	case v.CanFloat() && err == nil:
		v.SetFloat(number)
	case v.CanInt() && signedErr == nil && !v.OverflowInt(signed):
		v.SetInt(signed)
	case v.CanUint() && unsignedErr == nil && !v.OverflowUint(unsigned):
		v.SetUint(unsigned)
	default:
		return f.refuse(shown)
	}
	return nil
}

// choice returns the declared spelling of text, if it is one of the field's choices.
func (f field) choice(text string) string {
	for _, choice := range f.choices() {
		if Canonical(choice) == Canonical(text) {
			return choice
		}
	}
	return text
}
