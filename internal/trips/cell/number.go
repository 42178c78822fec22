package cell

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A Mark is a decimal mark: '.' or ','.
type Mark byte

// Either stands for the mark of a number such as 1,234, which could be a
// decimal mark or divide the thousands.
const Either Mark = '?'

// Number reads a number with either decimal mark, grouped digits or an exponent.
// Where the text leaves the decimal mark open, it is taken to be mark.
func Number(text string, mark Mark) (float64, bool) {
	if x, ok := plainNumber(text, mark); ok {
		return x, true
	}
	// Wide digits become plain ones, and no-break spaces ordinary ones.
	text = strings.Replace(norm.NFKC.String(text), "−", "-", 1)
	if own := MarkOf(text); own != Either {
		mark = own
	}
	whole, fraction := text, ""
	if i := strings.LastIndexByte(text, byte(mark)); i >= 0 && mark != 0 {
		whole, fraction = text[:i], "."+text[i+1:]
	}
	if groups := strings.Split(groupMarks.Replace(whole), ","); len(groups) > 1 {
		for i, group := range groups[1:] {
			// In India, all groups but the last have two digits.
			if groups[0] == "" || len(group) != 3 && (len(group) != 2 || i == len(groups)-2) {
				return 0, false
			}
		}
		whole = strings.Join(groups, "")
	}
	text = whole + fraction
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && strings.Trim(text, "0123456789.+-eE") == ""
}

var groupMarks = strings.NewReplacer(".", ",", " ", ",", "'", ",", "’", ",")

// plainNumber is the quick way for up to 15 digits around the expected mark.
func plainNumber(text string, mark Mark) (float64, bool) {
	digits := strings.TrimPrefix(text, "-")
	whole, decimals, point := int64(0), 0, false
	for i := range len(digits) {
		switch b := digits[i]; {
		case isDigit(b):
			whole = whole*10 + int64(b-'0')
		case b == byte(mark) && !point && i > 0:
			point, decimals = true, len(digits)-i-1
		default:
			return 0, false
		}
	}
	// Both are exact, so the quotient is rounded once, as strconv rounds.
	x := float64(whole) / math.Pow10(decimals)
	if len(digits) < len(text) {
		x = -x
	}
	return x, digits != "" && len(digits) <= 15
}

// MarkOf returns the decimal mark that a number shows, Either, or 0 if it has no mark.
func MarkOf(text string) Mark {
	i := strings.LastIndexAny(text, ".,")
	if i < 0 {
		return 0
	}
	whole, fraction := strings.TrimLeft(text[:i], "+-"), text[i+1:]
	switch {
	case strings.Contains(whole, text[i:i+1]):
		return '.' + ',' - Mark(text[i]) // A repeated mark divides thousands.
	case len(fraction) == 3 && allDigits(fraction) && whole != "" && len(whole) <= 3 && allDigits(whole) && whole[0] != '0':
		return Either
	}
	return Mark(text[i])
}

// Decimal reads a number that is never in the thousands, such as a latitude.
func Decimal(text string) (float64, bool) {
	if strings.Contains(text, ",") {
		return Number(text, ',')
	}
	return Number(text, '.')
}

// Label splits a currency or a unit from the number that it precedes or
// follows: "-$5.00" gives "-5.00" and "$", and "3,2 km" gives "3,2" and "km".
// Brackets, as accountants write them, give a minus sign.
func Label(text string) (number, label string) {
	if text == "" || isDigit(text[0]) && isDigit(text[len(text)-1]) {
		return text, ""
	}
	sign := ""
	if text[0] == '-' || text[0] == '(' && text[len(text)-1] == ')' {
		sign, text = "-", strings.TrimSuffix(text[1:], ")")
	}
	inLabel := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) }
	if number = strings.TrimLeftFunc(text, inLabel); len(number) < len(text) {
		label = text[:len(text)-len(number)]
		if unicode.IsLetter(rune(label[len(label)-1])) && len(label) < 4 && label[0] < unicode.MaxASCII {
			number = strings.TrimLeft(number, ". ") // Rs. 50
		}
	} else {
		number = strings.TrimRightFunc(strings.TrimSuffix(text, "."), inLabel)
		label = strings.TrimSuffix(text[len(number):], ".")
	}
	return sign + number, strings.TrimSpace(label)
}
