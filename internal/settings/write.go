package settings

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Marshal spells the settings as TOML that Load reads back exactly: the top level,
// then each table, in the order of declaration. With comments, each key has its
// meaning and range above it.
func (s *Sheet) Marshal(comments bool) []byte {
	tables := []string{""}
	for _, f := range s.fields {
		if table, _ := split(f.key); !slices.Contains(tables, table) {
			tables = append(tables, table)
		}
	}
	var out bytes.Buffer
	for _, table := range tables {
		if table != "" {
			fmt.Fprintf(&out, "\n[%s]\n", table)
		}
		for _, f := range s.fields {
			if home, name := split(f.key); home == table {
				if comments {
					out.WriteString("\n" + f.comment())
				}
				fmt.Fprintf(&out, "%s = %s\n", name, f.block())
			}
		}
	}
	return bytes.TrimLeft(out.Bytes(), "\n")
}

func (f field) comment() string {
	text := "# " + f.summary() + "\n"
	if f.listsTables() {
		for _, inner := range f.blankItem().sheet("").fields {
			text += "#   " + inner.key + ": " + inner.summary() + "\n"
		}
	}
	return text
}

func (f field) summary() string {
	allowed := f.allowed()
	if f.listsTables() {
		allowed = "a list of {key = value, ...} tables"
	}
	return strings.TrimSpace(f.tag.Get("doc") + " (" + allowed + ")")
}

func (f field) listsTables() bool { return f.isList() && f.blankItem().isTable() }

// block is literal, with a line for each table of a list.
func (f field) block() string {
	if f.listsTables() && f.value.Len() > 0 {
		return "[\n  " + strings.Join(f.items(), ",\n  ") + ",\n]"
	}
	return f.literal()
}

// typed is literal, without the quotes that Set does not need.
func (f field) typed() string {
	literal := f.literal()
	if bare := strings.Trim(literal, `"`); bare != "" && bare == strings.TrimSpace(bare) && !quoted(bare) && !strings.Contains(bare, `\`) {
		return bare
	}
	return literal
}

// literal spells the value as one line of TOML.
func (f field) literal() string {
	if t, ok := f.textual(); ok {
		text, err := t.MarshalText()
		if err != nil {
			panic("settings: " + f.key + " has no spelling: " + err.Error())
		}
		return quote(string(text))
	}
	switch v := f.value; {
	case f.isTable():
		var pairs []string
		for _, inner := range f.sheet("").fields {
			pairs = append(pairs, inner.key+" = "+inner.literal())
		}
		return "{" + strings.Join(pairs, ", ") + "}"
	case f.isList():
		return "[" + strings.Join(f.items(), ", ") + "]"
	case v.Kind() == reflect.String:
		return quote(v.String())
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case v.CanFloat():
		return floatLiteral(v.Float())
	case v.CanUint() && v.Uint() > math.MaxInt64: // past TOML's integers
		return quote(strconv.FormatUint(v.Uint(), 10))
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	default:
		return strconv.FormatInt(v.Int(), 10)
	}
}

func (f field) items() []string {
	items := make([]string, f.value.Len())
	for i := range items {
		items[i] = f.item(i).literal()
	}
	return items
}

func floatLiteral(x float64) string {
	switch size := math.Abs(x); {
	case x == 0 && math.Signbit(x):
		return "-0.0"
	case x == 0 || size >= 1e-6 && size < 1e15:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strings.ToLower(strconv.FormatFloat(x, 'e', -1, 64))
}

// quote spells a TOML string, whose escapes are fewer than Go's.
func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
