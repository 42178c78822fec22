package term

import (
	"io"
	"math"
	"strings"
)

const (
	chartWidth = 72
	chartRows  = 9
	chartSteps = 4 // between the labels of the vertical axis
)

// A Chart draws values against their count from 1, in 72 columns. Where values
// outnumber the dots, each dot is a mean. NaN leaves a gap.
type Chart struct {
	Title  string
	XLabel string // what is counted, such as "day"
	// Format spells a label of the vertical axis, given the decimals that tell
	// labels apart. Nil means plain numbers.
	Format func(value float64, decimals int) string
	Values []float64
}

// Write prints the chart, or nothing if there are no values.
func (c Chart) Write(w io.Writer) error {
	// Labels take their room from the plot and the plot's means set the labels, so
	// the means are taken first, at a width that any labels leave.
	count := len(c.Values)
	curve := means(c.Values, min(count, chartWidth*4/3))
	low, high := bounds(curve)
	if low > high {
		return nil
	}
	bottom, step := axis(low, high)
	labels, margin := c.labels(bottom, step)

	plot := newCanvas(max(chartWidth-margin-2, chartWidth/2))
	for i, value := range curve {
		curve[i] = (value - bottom) / (chartSteps * step)
	}
	plot.draw(curve)

	var lines []string
	if c.Title != "" {
		lines = append(lines, Safe(c.Title))
	}
	for row, label := range labels {
		edge := " │"
		if label != "" {
			edge = " ┤"
		}
		lines = append(lines, padding(label, margin)+label+edge+string(plot[row]))
	}
	rule, numbers := ruler(count, len(plot[0]))
	name := Safe(c.XLabel)
	return writeLines(w, append(lines,
		padding("", margin)+" └"+rule,
		padding(name, margin)+name+"  "+numbers))
}

// labels returns the vertical axis from the top, and the columns it needs.
func (c Chart) labels(bottom, step float64) (labels [chartRows]string, margin int) {
	format := c.Format
	if format == nil {
		format = decimal
	}
	decimals := 0
	for s := step; math.Abs(s-math.Round(s)) > s/1e6; s *= 10 {
		decimals++
	}
	margin = width(Safe(c.XLabel))
	for i := range chartSteps + 1 {
		label := format(bottom+float64(chartSteps-i)*step, decimals)
		labels[i*(chartRows-1)/chartSteps] = label
		margin = max(margin, width(label))
	}
	return labels, margin
}

// axis picks round numbers such that chartSteps steps from bottom span low to high.
func axis(low, high float64) (bottom, step float64) {
	powerBelow := func(x float64) float64 { return math.Pow10(int(math.Floor(math.Log10(x)))) }
	if size := math.Abs(high); high-low <= max(size/1e9, 1e-12) { // a constant goes in the middle
		step = 1
		if size > 1e-9 {
			step = powerBelow(size / 10)
		}
		return (math.Round(high/step) - chartSteps/2) * step, step
	}
	for power := powerBelow((high - low) / chartSteps); ; power *= 10 {
		bottom = math.Floor(low/power+1e-9) * power
		for _, round := range []float64{1, 1.5, 2, 2.5, 3, 4, 5, 6, 8} {
			if step = round * power; bottom+(chartSteps+1e-9)*step >= high || !finite(step) {
				return bottom, step
			}
		}
	}
}

// ruler returns the horizontal axis for 1 to count, and the numbers under it.
func ruler(count, columns int) (rule, numbers string) {
	step := 1
	for i := 0; count > 6*step; i++ {
		step = step * []int{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, 20
	}
	marks := []rune(strings.Repeat("─", columns))
	for n := 1; n <= count; n = (n/step + 1) * step {
		column, label := spread(n-1, count, 2*columns)/2, Count(n)
		marks[column] = '┬'
		numbers += padding(numbers, min(column-len(label)/2, columns-len(label))) + label + " "
	}
	return string(marks), numbers
}

// Sparkline draws values as one line of bars, at most columns wide.
func Sparkline(values []float64, columns int) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	values = means(values, min(len(values), columns))
	low, high := bounds(values)
	line := make([]rune, len(values))
	for i, value := range values {
		switch {
		case !finite(value):
			line[i] = ' '
		case low == high:
			line[i] = bars[0]
		default:
			line[i] = bars[int(math.Round((value-low)/(high-low)*float64(len(bars)-1)))]
		}
	}
	return string(line)
}

// means shrinks values to n means. A mean of no finite values is NaN.
func means(values []float64, n int) []float64 {
	out, seen := make([]float64, n), make([]float64, n)
	for i, value := range values {
		if at := i * n / len(values); finite(value) {
			seen[at]++
			out[at] += (value - out[at]) / seen[at]
		}
	}
	for i := range out {
		if seen[i] == 0 {
			out[i] = math.NaN()
		}
	}
	return out
}

// bounds returns the extremes of the finite values; with none, low is above high.
func bounds(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, value := range values {
		if finite(value) {
			low, high = min(low, value), max(high, value)
		}
	}
	return low, high
}
