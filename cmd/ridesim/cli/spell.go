package cli

import (
	"fmt"

	"ridesim/internal/experiment"
	"ridesim/internal/term"
)

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return term.Count(n) + " " + noun + "s"
}

func dayRange(first, last int) string {
	if first == last {
		return fmt.Sprint("day ", first)
	}
	return fmt.Sprintf("days %d–%d", first, last)
}

func number(v float64, decimals int) string { return term.Money("", v, decimals) }

func signed(v float64, decimals int) string { return term.SignedMoney("", v, decimals) }

func blankIfZero(reward float64) string {
	if reward == 0 {
		return ""
	}
	return signed(reward, 2)
}

// spell writes a metric's value in a city's currency.
func spell(currency string, unit experiment.Unit, v float64) string {
	return spellWith(term.Money, currency, unit, v, 1, "%")
}

// spellChange writes a difference. That of a share is in percentage points.
func spellChange(currency string, unit experiment.Unit, v float64) string {
	return spellWith(term.SignedMoney, currency, unit, v, 2, " pt")
}

func spellWith(amount func(string, float64, int) string, currency string, unit experiment.Unit, v float64, decimals int, ofShare string) string {
	switch unit {
	case experiment.Money:
		return amount(currency, v, 2)
	case experiment.Share:
		return amount("", 100*v, decimals) + ofShare
	case experiment.Minutes:
		return amount("", v, decimals) + " min"
	default:
		return amount("", v, decimals+2)
	}
}

func spellPercent(n experiment.Number) string {
	if !n.Exists() {
		return "n/a"
	}
	return term.SignedMoney("", float64(n), 2) + "%"
}

func spellPercents(d experiment.Difference) string {
	return spellRange(d.CILowPct, d.CIHighPct, spellPercent)
}

func spellInterval(currency string, unit experiment.Unit, i experiment.Interval) string {
	return spellRange(i.Low, i.High, func(n experiment.Number) string { return spellChange(currency, unit, float64(n)) })
}

func spellRange(low, high experiment.Number, spell func(experiment.Number) string) string {
	if !low.Exists() {
		return "n/a"
	}
	return spell(low) + " to " + spell(high)
}
