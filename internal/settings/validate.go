package settings

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"ridesim/internal/term"
)

// Validate reports the first value that breaks its min, max or oneof tag, or is not finite.
func (s *Sheet) Validate() error {
	for _, f := range s.fields {
		if err := f.validate(); err != nil {
			return err
		}
	}
	return nil
}

func (f field) validate() error {
	switch v := f.value; {
	case f.isTable():
		return f.sheet(f.key).Validate()
	case f.isList():
		for i := range v.Len() {
			if err := f.item(i).validate(); err != nil {
				return err
			}
		}
	case v.Kind() == reflect.String:
		if choices := f.choices(); len(choices) > 0 && !slices.Contains(choices, v.String()) {
			return f.refuse(strconv.Quote(clip(v.String())))
		}
	case v.CanFloat() || v.CanInt() || v.CanUint():
		x := v.Convert(reflect.TypeFor[float64]()).Float()
		if inside := x >= f.limit("min", -math.MaxFloat64) && x <= f.limit("max", math.MaxFloat64); !inside {
			return f.refuse(f.typed())
		}
	}
	return nil
}

func (f field) choices() []string { return strings.Fields(f.tag.Get("oneof")) }

func (f field) limit(name string, otherwise float64) float64 {
	text, ok := f.tag.Lookup(name)
	if !ok {
		return otherwise
	}
	limit, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic("settings: the " + name + " tag of " + f.key + " is not a number")
	}
	return limit
}

func (f field) refuse(shown string) error {
	return fmt.Errorf("%s is %s, but must be %s", f.key, shown, f.allowed())
}

// allowed says in words what the field takes.
func (f field) allowed() string {
	_, spelt := f.textual()
	switch {
	case spelt:
		return "text such as " + f.literal()
	case f.isTable():
		return "a table such as " + f.literal()
	case f.isList():
		return "a list in [brackets], each item " + f.blankItem().allowed()
	case len(f.choices()) > 0:
		return alternatives(f.choices())
	case f.is(reflect.String):
		return "text in quotes"
	case f.is(reflect.Bool):
		return "true or false"
	case f.value.CanFloat():
		return "a number" + f.span()
	}
	return "a whole number" + f.span()
}

func (f field) span() string {
	switch low, high := f.tag.Get("min"), f.tag.Get("max"); {
	case low != "" && high != "":
		return " from " + low + " to " + high
	case low != "":
		return " of at least " + low
	case high != "":
		return " of at most " + high
	}
	return ""
}

// alternatives spells "a, b or c".
func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// clip shortens users' text to fit in a message.
func clip(text string) string { return term.Excerpt(text, 120) }
