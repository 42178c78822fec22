package cli

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"ridesim/internal/lesson"
	"ridesim/internal/term"
)

// A board writes arithmetic as a teacher would.
type board struct {
	*app
	places  int   // the decimals that numbers are rounded to
	failure error // the first, in writing
}

// shownEpisodes is how many episodes are shown before a lesson skips to the last.
const shownEpisodes = 6

func (b *board) number(v float64) string { return trimmed(v, b.places) }

// trimmed spells a number to so many places at most, with a real minus sign.
func trimmed(v float64, places int) string {
	scale := math.Pow10(places)
	if v = math.Round(v*scale) / scale; v == 0 {
		return "0"
	}
	return strings.Replace(strconv.FormatFloat(v, 'f', -1, 64), "-", "−", 1)
}

// factor spells a number that follows an operator.
func (b *board) factor(v float64) string {
	text := b.number(v)
	if strings.HasPrefix(text, "−") {
		return "(" + text + ")"
	}
	return text
}

// sum spells terms as 1 + 2 − 3.
func (b *board) sum(terms []float64) string {
	return strings.ReplaceAll(strings.Join(b.numbers(terms), " + "), "+ −", "− ")
}

func (b *board) numbers(values []float64) (texts []string) {
	for _, v := range values {
		texts = append(texts, b.number(v))
	}
	return texts
}

// heading starts a part of the lesson.
func (b *board) heading(format string, args ...any) {
	b.say("")
	b.say(format, args...)
}

// table prints rows whose first so many columns are words, and the rest numbers. The first row holds the headings.
func (b *board) table(words int, rows [][]string) {
	var columns []term.Column
	for i, heading := range rows[0] {
		if columns = append(columns, term.Right(heading)); i < words {
			columns[i] = term.Left(heading)
		}
	}
	t := indented(columns...)
	for _, row := range rows[1:] {
		t.Row(row...)
	}
	b.failure = cmp.Or(b.failure, t.Write(b.out))
}

// abridge calls show for the first few episodes and the last, and skip with how many lie between.
func abridge(episodes []lesson.Episode, first int, show func(lesson.Episode), skip func(count int)) {
	for i, e := range episodes {
		if i < first || i == len(episodes)-1 {
			show(e)
		} else if i == first {
			skip(len(episodes) - 1 - first)
		}
	}
}

// updates works each update of the first few episodes and of the last.
func (b *board) updates(episodes []lesson.Episode, first int, alpha float64, title func(lesson.Episode) string) {
	abridge(episodes, first, func(e lesson.Episode) {
		b.heading("%s", title(e))
		rows := [][]string{{"", "", ""}}
		for _, s := range e.Steps {
			row := []string{"Q(" + s.Cell + ")", fmt.Sprintf("← %s + %s × (%s + %s × %s − %s)",
				b.number(s.Before), setting(alpha), b.number(s.Reward), trimmed(s.Discount, 4), b.factor(s.Next), b.factor(s.Before)), "= " + b.number(s.After)}
			if s.Explored {
				row[2] += "  (explored)"
			}
			rows = append(rows, row)
		}
		if b.table(3, rows); e.Truncated {
			b.say("  Cut short after %d steps. That is not an ending, so the last update still looks ahead.", len(e.Steps))
		}
	}, func(count int) { b.heading("… %s …", plural(count, "more episode")) })
}

func episodeTitle(e lesson.Episode) string { return fmt.Sprint("Episode ", e.Number) }

// setting spells a number that the teacher gave, in full.
func setting(v float64) string { return trimmed(v, 9) }

func (b *board) rule(s lesson.Settings) {
	b.heading("  Q(s,a) ← Q(s,a) + α × (r + γ × max Q(s′,·) − Q(s,a))      α = %s, γ = %s", setting(s.Alpha), setting(s.Gammas[0]))
	b.say("")
	b.say("The table starts at 0. The bracket is the TD error. Past the end, max Q is 0.")
}
