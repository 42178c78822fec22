package trips

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ridesim/internal/trips/cell"
)

var (
	marks = map[string]cell.Mark{"point": '.', "comma": ','}
	signs = map[string]string{"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "INR": "₹", "RS": "Rs"}
)

// A measure reads a column of distances, durations or fares.
type measure struct {
	mark cell.Mark
	// size is that of a bare number. A cell may name one of units, or else only the currency.
	size     float64
	units    []unit
	currency string
}

// read returns km, minutes or currency units, and zero for a blank.
func (m *measure) read(text string) (float64, bool) {
	if text == "" {
		return 0, true
	}
	number, label := cell.Label(text)
	x, ok := cell.Number(number, m.mark)
	if !ok && m.isSpan() {
		seconds, ok := cell.Span(text)
		return seconds / 60, ok
	}
	if label == "" || label == m.currency {
		return x * m.size, ok
	}
	if own := findUnit(m.units, label); own != nil {
		return x * own.size, ok
	}
	return 0, false
}

func (m *measure) isSpan() bool { return m.units != nil && &m.units[0] == &spans[0] }

func (s *Source) settleMeasures(b *batch) error {
	b.measures[distance].units, b.measures[duration].units = lengths, spans
	for _, r := range []role{distance, duration, fare} {
		if !b.has(r) {
			continue
		}
		m, values := &b.measures[r], b.values(r)
		var err error
		if m.mark, err = s.settleMark(b, r); err != nil {
			return err
		}
		if m.size = 1; r == fare {
			if err := s.settleCurrency(b); err != nil {
				return err
			}
		}
		unread := slices.DeleteFunc(slices.Clone(values), func(text string) bool { _, ok := m.read(text); return ok })
		if 2*len(unread) > len(values) {
			return fmt.Errorf("column %q holds values such as %.40q, which cannot be read as a %s: name another with --column %[3]s=NAME, or none with --column %[3]s=", b.name(r), unread[0], r)
		}
		if !slices.ContainsFunc(values, func(text string) bool { x, _ := m.read(text); return x != 0 }) {
			s.Warnings.Add("empty_column", "Column %q is all zeros, so it is not used.", b.name(r))
			b.use(r, "")
		}
	}
	if err := s.settleDistance(b); err != nil {
		return err
	}
	return s.settleDuration(b)
}

// settleMark finds the decimal mark of numbers like 1,234 from others in the column, or else in the file.
func (s *Source) settleMark(b *batch, r role) (cell.Mark, error) {
	open := ""
	for _, witness := range []role{r, distance, duration, fare, originLat} {
		votes := map[cell.Mark]int{}
		for _, text := range b.values(witness) {
			number, _ := cell.Label(text)
			mark := cell.MarkOf(number)
			if votes[mark]++; mark == cell.Either && witness == r {
				open = number
			}
		}
		switch {
		case s.options.Decimal != "":
			return marks[s.options.Decimal], nil
		case votes[','] > votes['.']:
			return ',', nil
		case votes['.'] > 0 || open == "":
			return '.', nil
		}
	}
	if strings.Contains(open, ".") && (b.separator == ',' || b.separator == 0) {
		return '.', nil
	}
	return 0, fmt.Errorf("nothing in column %q says whether %s has a fraction or is in the thousands: pass --decimal point or --decimal comma", b.name(r), open)
}

// settleCurrency takes the currency from the cells, the column's name or the layout.
func (s *Source) settleCurrency(b *batch) error {
	values, labels := b.values(fare), map[string]int{}
	m := &b.measures[fare]
	for _, text := range values {
		number, label := cell.Label(text)
		if _, ok := cell.Number(number, m.mark); !ok || label == "" {
			continue
		}
		if labels[label]++; labels[label] > labels[m.currency] {
			m.currency = label
		}
	}
	inName := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Sc, r) {
			return r
		}
		return -1
	}, b.name(fare))
	// A word on a few cells, as in "about 12", is no currency.
	if strings.IndexFunc(m.currency, unicode.IsSymbol) < 0 && 2*labels[m.currency] < len(values) {
		m.currency = ""
	}
	named := cmp.Or(m.currency, inName, strings.ToUpper(unitInName(fare, b.name(fare))), b.layout.currency)
	named = cmp.Or(signs[strings.ToUpper(named)], named)
	if named != "" && s.Currency != "" && named != s.Currency {
		return fmt.Errorf("its fares are in %s, and an earlier file's are in %s: import them apart", named, s.Currency)
	}
	s.Currency = cmp.Or(named, s.Currency)
	b.meanings[fare] = "in a currency that the file does not name (--currency names it)"
	if named = cmp.Or(s.options.Currency, named); named != "" {
		b.meanings[fare] = "in " + named
	}
	return nil
}
