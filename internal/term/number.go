package term

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// undefined stands for NaN and infinities, such as a share of nothing.
const undefined = "n/a"

// english groups digits in threes.
var english = message.NewPrinter(language.English)

// Count spells a whole number: "1,234,567".
func Count[N ~int | ~int32 | ~int64 | ~uint32 | ~uint64](n N) string {
	if n < 0 {
		return english.Sprint(int64(n))
	}
	return english.Sprint(uint64(n))
}

// Money spells an amount: "₹1,234", "-₹12.50", "EUR 3", or "3" with no currency.
// An amount that rounds to zero has no sign.
func Money(currency string, units float64, decimals int) string {
	return amount("", currency, units, decimals)
}

// SignedMoney is Money with a plus sign on gains.
func SignedMoney(currency string, units float64, decimals int) string {
	return amount("+", currency, units, decimals)
}

func amount(sign, currency string, units float64, decimals int) string {
	if !finite(units) {
		return undefined
	}
	digits := english.Sprintf("%.*f", decimals, math.Abs(units))
	if strings.Trim(digits, "0.") == "" {
		sign = ""
	} else if units < 0 {
		sign = "-"
	}
	if last, _ := utf8.DecodeLastRuneInString(currency); unicode.IsLetter(last) {
		currency += " "
	}
	return sign + Safe(currency) + digits
}

// Percent spells a share of 1: "87.5%".
func Percent(share float64) string {
	if !finite(share) {
		return undefined
	}
	return decimal(100*share, 1) + "%"
}

// Bytes spells a size in powers of 1,000: "512 B", "1.5 MB".
func Bytes(n int64) string {
	if n < 1000 {
		return Count(n) + " B"
	}
	size, prefixes := float64(n)/1000, "kMGTPE"
	for size >= 999.95 {
		size, prefixes = size/1000, prefixes[1:]
	}
	return decimal(size, 1) + " " + prefixes[:1] + "B"
}

func decimal(x float64, decimals int) string { return amount("", "", x, decimals) }

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
