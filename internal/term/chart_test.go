package term

import (
	"math"
	"strings"
	"testing"
)

func curve(n int, at func(share float64) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = at(float64(i) / float64(n))
	}
	return values
}

func learning(share float64) float64 { return 143 - 40*math.Exp(-5*share) + 2*math.Sin(90*share) }

func TestChartsKeepTheirFrame(t *testing.T) {
	shapes := map[string]func(float64) float64{
		"learning": learning,
		"constant": func(float64) float64 { return 120 },
		"zero":     func(float64) float64 { return 0 },
		"tiny":     func(x float64) float64 { return (x - 0.3) / 1e5 },
		"huge":     func(x float64) float64 { return -1e12 * x },
		"gap":      func(x float64) float64 { return math.Sqrt(math.Cos(7 * x)) },
	}
	for name, shape := range shapes {
		for _, n := range []int{1, 2, 7, 100, 10_000} {
			var out strings.Builder
			if err := (Chart{XLabel: "day", Values: curve(n, shape)}).Write(&out); err != nil {
				t.Fatal(err)
			}
			lines := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
			ok := len(lines) == chartRows+2 && strings.ContainsFunc(out.String(), func(r rune) bool { return r >= '●' })
			for _, line := range lines {
				ok = ok && width(line) <= chartWidth && !strings.HasSuffix(line, " ")
			}
			if !ok {
				t.Errorf("%s, %d points:\n%s", name, n, &out)
			}
		}
	}
}

func TestEmptyChartPrintsNothing(t *testing.T) {
	for _, values := range [][]float64{nil, {}, {math.NaN()}} {
		var out strings.Builder
		if err := (Chart{Values: values}).Write(&out); err != nil || out.Len() > 0 {
			t.Errorf("got %q, %v", &out, err)
		}
	}
}
