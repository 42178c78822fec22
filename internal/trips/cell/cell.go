// Package cell reads numbers, times and names as people and programs spell them.
package cell

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Blank reports whether text is one of the ways to write "no value".
func Blank(text string) bool {
	if text == "" {
		return true
	}
	if isDigit(text[0]) || len(text) > len("(blank)") {
		return false
	}
	switch strings.ToLower(text) {
	case "null", "(null)", "(blank)", "na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "nil", `\n`, "-", "--", "?":
		return true
	}
	return false
}

// Name tidies a zone's id or name. It drops a zero fraction, so that 83.0 is
// 83, and the apostrophe that keeps a spreadsheet from seeing a formula.
func Name(text string) string {
	text = strings.Join(strings.FieldsFunc(norm.NFC.String(text), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
	if len(text) > 1 && text[0] == '\'' && strings.Contains(formulaStarts, text[1:2]) {
		text = text[1:]
	}
	if i := strings.IndexAny(text, ".,"); i > 0 && allDigits(text[:i]) && strings.Trim(text[i+1:], "0") == "" && len(text[i+1:]) != 3 {
		return text[:i]
	}
	return text
}

// Guard keeps a spreadsheet from taking text for a formula. Name undoes it.
func Guard(text string) string {
	if _, isNumber := Decimal(text); text != "" && !isNumber && strings.Contains(formulaStarts, text[:1]) {
		return "'" + text
	}
	return text
}

const formulaStarts = "=+-@"

// Key returns what all the spellings of one name have in common.
func Key(text string) string { return strings.ToLower(Name(text)) }

// Squash reduces a column's name to its letters and digits, in lower case.
func Squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

func isDigit(b byte) bool { return b-'0' <= 9 }

func allDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }
