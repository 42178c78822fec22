// Package term formats what commands print for people: numbers, tables, charts
// and progress bars.
package term

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Safe makes users' text harmless in a terminal. Tabs and line breaks become
// spaces; other controls, direction overrides and invalid bytes become U+FFFD.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("\t\n\r\u2028\u2029", r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

var (
	barePOSIX   = regexp.MustCompile(`^[\w./:-][\w./:=,+@%-]*$`)
	bareWindows = regexp.MustCompile(`^[\w./:=\\-]+$`)
)

// Quote spells one argument of a command that can be pasted into a POSIX shell,
// or on Windows into PowerShell. It applies Safe, so an argument that holds
// control characters is shown but will not paste.
func Quote(arg string) string {
	bare, escape := barePOSIX, strings.NewReplacer("'", `'\''`)
	if runtime.GOOS == "windows" {
		bare, escape = bareWindows, strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	}
	if bare.MatchString(arg) {
		return arg
	}
	return "'" + escape.Replace(Safe(arg)) + "'"
}

// Clip cuts text that is wider than the given columns, and marks the cut.
func Clip(text string, columns int) string {
	if text = Safe(text); width(text) <= columns {
		return text
	}
	kept := ""
	for letters := uniseg.NewGraphemes(text); letters.Next() && width(kept)+letters.Width() < columns; {
		kept += letters.Str()
	}
	return kept + "…"
}

// Excerpt cuts text to so many characters for an error message, and marks the cut.
func Excerpt[T ~string | ~[]byte](text T, characters int) string {
	if short := fmt.Sprintf("%.*s", characters, text); len(short) < len(text) {
		return short + "…"
	}
	return string(text)
}

// width counts the terminal columns that text takes.
func width(text string) int { return uniseg.StringWidth(text) }

// padding returns the spaces that bring text up to the given columns.
func padding(text string, columns int) string {
	return strings.Repeat(" ", max(0, columns-width(text)))
}
