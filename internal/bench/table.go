package main

import (
	"fmt"
	"math"
	"strings"
	"time"

	"ridesim/internal/term"
)

// heading starts a Markdown table. Figures go to the right, and notes to the left.
func heading(title, about string, columns ...string) {
	fmt.Printf("\n## %s\n\n%s\n\n", title, about)
	rule := []string{"---"}
	for _, name := range columns[1:] {
		if name == "note" {
			rule = append(rule, "---")
		} else {
			rule = append(rule, "---:")
		}
	}
	row(columns...)
	row(rule...)
}

func row(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

// A line is a row of a table that has a note beside each trial.
type line struct {
	name string
	try  trial
	// keep, if set, gets the result, for the notes of later lines.
	keep *result
	note func(result) string
}

var lineColumns = []string{"", "wall", "CPU", "peak resident", "peak heap", "requests per CPU-second", "note"}

// lines measures lines and prints them.
func (b *bench) lines(allowed time.Duration, lines []line) error {
	for _, l := range lines {
		r, err := b.median(allowed, l.try)
		if err != nil {
			return err
		}
		if l.keep != nil {
			*l.keep = r
		}
		note := ""
		if l.note != nil {
			note = l.note(r)
		}
		row(l.name, duration(r.wall), duration(r.cpu), memory(r.resident), memory(r.heap), rounded(r.rate()), note)
	}
	return nil
}

// rate is in requests per CPU-second.
func (r result) rate() float64 { return float64(r.Requests) / r.cpu.Seconds() }

// Like the rest below, duration leaves a cell empty for a figure that is not known.
func duration(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d < time.Second:
		return rounded(d.Seconds()*1000) + " ms"
	}
	return rounded(d.Seconds()) + " s"
}

func memory(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return rounded(float64(bytes)/1e6) + " MB"
}

// rounded keeps three digits, which is more than timings repeat to.
func rounded(x float64) string {
	switch {
	case !(x > 0) || math.IsInf(x, 1):
		return ""
	case x < 100:
		return fmt.Sprintf("%.3g", x)
	}
	unit := math.Pow10(int(math.Log10(x)) - 2)
	return term.Count(int64(math.Round(x/unit) * unit))
}

func times[N ~int64 | ~float64](x, base N) string {
	return fmt.Sprintf("%.2f times", float64(x)/float64(base))
}
