package experiment

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ridesim/internal/term"
)

// Limits on a sweep: its combinations of settings, and those times its seeds.
const (
	maxCombinations = 10_000
	maxCells        = 200_000
)

// An Axis is a scenario key, and the values that a sweep gives it.
type Axis struct {
	Key    string   `json:"key"`
	Values []string `json:"values"`
}

// ParseAxis reads KEY=VALUE,VALUE. A value may be a range of whole numbers,
// 1..20, or a policy with settings, q:alpha=0.1,rule=sarsa.
func ParseAxis(text string) (Axis, error) {
	axis := Axis{Key: keyOf(text)}
	_, list, ok := strings.Cut(text, "=")
	if !ok || strings.ContainsFunc(text, unicode.IsControl) {
		return axis, fmt.Errorf("--vary %q must be a key and its values on one line, as in drivers=500,1000", text)
	}
	for _, item := range splitList(list) {
		last := len(axis.Values) - 1
		if name, _, isSet := strings.Cut(item, "="); isSet && !strings.Contains(name, ":") && last >= 0 && strings.Contains(axis.Values[last], ":") &&
			(axis.Key == "policy" || axis.Key == "others") {
			axis.Values[last] += "," + item
			continue
		}
		values, err := expand(item)
		if axis.Values = append(axis.Values, values...); err == nil && len(axis.Values) > maxCombinations {
			err = errTooManyValues
		}
		if err != nil {
			return axis, fmt.Errorf("--vary %s: %w", axis.Key, err)
		}
	}
	sorted := slices.Sorted(slices.Values(axis.Values))
	for i := range sorted[1:] {
		if sorted[i] == sorted[i+1] {
			return axis, fmt.Errorf("--vary %s has %s twice; give each value once", axis.Key, sorted[i])
		}
	}
	return axis, nil
}

var errTooManyValues = fmt.Errorf("a key may have at most %s values", term.Count(maxCombinations))

// expand returns the numbers of a range, or else the item itself.
func expand(item string) (values []string, err error) {
	from, to, _ := strings.Cut(item, "..")
	first, badFirst := strconv.ParseUint(strings.TrimSpace(from), 10, 63)
	last, badLast := strconv.ParseUint(strings.TrimSpace(to), 10, 63)
	switch {
	case item == "":
		return nil, errors.New("a value is empty; separate values with single commas")
	case badFirst != nil || badLast != nil:
		return []string{item}, nil
	case last < first:
		return nil, fmt.Errorf("%s runs backwards; write %d..%d", item, last, first)
	case last-first >= maxCombinations:
		return nil, errTooManyValues
	}
	for n := first; n <= last; n++ {
		values = append(values, strconv.FormatUint(n, 10))
	}
	return values, nil
}

// combinations lists each choice of one value for every axis. The last axis changes fastest.
func combinations(axes []Axis) ([][]string, error) {
	all := [][]string{{}}
	for _, axis := range axes {
		if len(all)*len(axis.Values) > maxCombinations {
			return nil, fmt.Errorf("the grid has over %s combinations of settings; split it into several sweeps", term.Count(maxCombinations))
		}
		var longer [][]string
		for _, values := range all {
			for _, value := range axis.Values {
				longer = append(longer, append(slices.Clip(values), value))
			}
		}
		all = longer
	}
	return all, nil
}
