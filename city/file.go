package city

import (
	"bytes"
	_ "embed" // for the built-in city
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

//go:embed bengaluru.toml
var bengaluru []byte

// Bengaluru returns a fresh copy of the built-in city.
func Bengaluru() *City {
	c, err := Parse(bengaluru)
	if err != nil {
		panic("the built-in city is broken: " + err.Error())
	}
	return c
}

// Parse reads and validates a city file, in UTF-8 or, with a byte order mark, UTF-16.
func Parse(data []byte) (*City, error) {
	if len(data) > MaxFileBytes {
		return nil, fmt.Errorf("a city file may hold at most %d MiB", MaxFileBytes>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("save the city file as UTF-8: %w", err)
	}
	if bytes.Count(text, []byte(","))+bytes.Count(text, []byte("."))+bytes.Count(text, []byte("[")) > MaxMarks {
		return nil, fmt.Errorf("the city file holds too many figures (over %d commas, dots and brackets): simplify its outlines", MaxMarks)
	}
	if err := scan(text); err != nil {
		return nil, err
	}
	c := new(City)
	if err := toml.Unmarshal(text, c); err != nil {
		return nil, explain(err, text)
	}
	if err := c.Validate(); err != nil {
		return nil, err
	}
	return c, nil
}

// explain puts a TOML error on one line, and quotes the line at fault.
func explain(err error, text []byte) error {
	message := strings.Map(printable, strings.TrimPrefix(err.Error(), "toml: "))
	if _, goType, ok := strings.Cut(message, " of type "); ok && strings.HasPrefix(message, "cannot decode") {
		message = "the value must be " + spelling(goType)
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		at, _ := bad.Position()
		number := 0
		for line := range bytes.Lines(text) {
			if number++; number == at {
				return fmt.Errorf("line %d, %.60q: %.200s", at, bytes.TrimSpace(line), message)
			}
		}
	}
	return fmt.Errorf("not valid TOML: %.200s", message)
}

// spelling says how a file writes a value of a Go type.
func spelling(goType string) string {
	switch {
	case goType == "int":
		return "a whole number, with no quotes"
	case goType == "float64":
		return "a number, with no quotes"
	case strings.HasPrefix(goType, "["):
		return "a list in [brackets]"
	case goType == "string":
		return "text in quotes"
	}
	return "of another kind; see docs/city.md"
}

// Marshal returns the city's file, from which Parse gives the same city.
func (c *City) Marshal() []byte {
	text, err := toml.Marshal(c)
	if err != nil {
		panic(err) // TOML can hold every type in a City.
	}
	return append([]byte("# A city for ridesim. The keys are described in docs/city.md.\n\n"), text...)
}
