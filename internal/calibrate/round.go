package calibrate

import (
	"strconv"

	"ridesim/internal/exact"
)

// Round keeps a figure's leading digits, so that a city file stays readable.
func Round(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // It reads all that it writes.
	return rounded
}

// Percents returns each weight's share of the total in percent, to four digits.
func Percents(weights []float64) []float64 {
	percents := exact.Shares(weights)
	for i, share := range percents {
		percents[i] = Round(100*share, 4)
	}
	return percents
}
