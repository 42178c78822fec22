package export

import (
	"math"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"

	"ridesim/event"
)

// A kind is a type of cell. Every cell is an int64, to which its kind gives the
// same meaning in both formats.
type kind struct {
	name  string
	csv   func(b []byte, cell int64) []byte
	node  parquet.Node
	value func(cell int64) parquet.Value
}

var (
	integer = kind{"integer", appendInt, parquet.Encoded(parquet.Int(64), &parquet.DeltaBinaryPacked), parquet.Int64Value}
	// Money is in hundredths and distance in metres, so both are exact.
	hundredths, thousandths = decimal(2), decimal(3)
	// A float's cell is its bits: see floatCell.
	float   = floating(64)
	boolean = kind{"boolean", func(b []byte, cell int64) []byte { return strconv.AppendBool(b, cell != 0) },
		parquet.Leaf(parquet.BooleanType), func(cell int64) parquet.Value { return parquet.BooleanValue(cell != 0) }}
	// A clock's cell is an event.Time.
	clock = kind{"time", func(b []byte, cell int64) []byte { return appendClock(b, sinceMidnight(cell)) },
		parquet.TimeAdjusted(parquet.Millisecond, false), func(cell int64) parquet.Value { return parquet.Int32Value(int32(1000 * sinceMidnight(cell))) }}
	freeText = kind{name: "text", node: parquet.String()}
)

const secondsPerDay = int64(event.DayLength)

func sinceMidnight(t int64) int64 { return (t + int64(event.DawnHour*event.Hour)) % secondsPerDay }

func floatCell(v float64) int64 {
	if v == 0 {
		return 0 // the bits of -0 would read as blank
	}
	return int64(math.Float64bits(v))
}

func boolCell(v bool) int64 {
	if v {
		return 1
	}
	return 0
}

func timestampCell(day event.Date, t event.Time) int64 { return day.At(t).Unix() }

// minutesCell returns a span in thousandths of a minute.
func minutesCell(t event.Time) int64 { return (int64(t)*1000 + 30) / 60 }

// decimal counts units of the last of so many places.
func decimal(places int) kind {
	scale := math.Pow10(places)
	return kind{"number", func(b []byte, cell int64) []byte { return appendDecimal(b, cell, places) },
		parquet.Encoded(parquet.Leaf(parquet.DoubleType), &parquet.RLEDictionary), func(cell int64) parquet.Value { return parquet.DoubleValue(float64(cell) / scale) }}
}

// floating is spelled in CSV with the digits that a float of so many bits needs.
func floating(bits int) kind {
	return kind{"number", func(b []byte, cell int64) []byte {
		return strconv.AppendFloat(b, math.Float64frombits(uint64(cell)), 'g', -1, bits)
	}, parquet.Leaf(parquet.DoubleType), func(cell int64) parquet.Value { return parquet.DoubleValue(math.Float64frombits(uint64(cell))) }}
}

// date's cell is an event.Date.
func date() kind {
	return remembering(kind{"date", func(b []byte, cell int64) []byte { return event.Date(cell).At(0).AppendFormat(b, time.DateOnly) },
		parquet.Date(), func(cell int64) parquet.Value { return parquet.Int32Value(int32(cell)) }})
}

// timestamp's cell counts seconds from 1970 on the city's clock.
func timestamp() kind {
	day := date()
	return kind{"timestamp", func(b []byte, cell int64) []byte {
		return appendClock(append(day.csv(b, cell/secondsPerDay), 'T'), cell%secondsPerDay)
	}, parquet.Encoded(parquet.TimestampAdjusted(parquet.Millisecond, false), &parquet.DeltaBinaryPacked),
		func(cell int64) parquet.Value { return parquet.Int64Value(1000 * cell) }}
}

// scatter hashes a cell to so many bits.
func scatter(cell int64, bits int) uint64 { return uint64(cell) * 0x9e3779b97f4a7c15 >> (64 - bits) }

// remembering saves spelling again a cell that was seen lately.
func remembering(k kind) kind {
	var seen [1 << 8]struct {
		cell int64
		text []byte
	}
	spell := k.csv
	k.csv = func(b []byte, cell int64) []byte {
		s := &seen[scatter(cell, 8)]
		if s.cell != cell || s.text == nil {
			s.cell, s.text = cell, spell(s.text[:0], cell)
		}
		return append(b, s.text...)
	}
	return k
}

// labels is the kind whose cell is an index among so many texts, which may be users'.
func labels(count int, text func(index int) string) kind {
	fields, values := make([]string, count), make([]parquet.Value, count)
	for i := range count {
		fields[i], values[i] = csvField(text(i)), parquet.ByteArrayValue([]byte(text(i)))
	}
	return kind{"text", func(b []byte, cell int64) []byte { return append(b, fields[cell]...) },
		parquet.Encoded(parquet.String(), &parquet.RLEDictionary), func(cell int64) parquet.Value { return values[cell] }}
}

// numbers is the kind whose cell is an index among so many floats.
func numbers(count int, number func(index int) float64) kind {
	fields := make([][]byte, count)
	for i := range count {
		fields[i] = float.csv(nil, floatCell(number(i)))
	}
	return kind{float.name, func(b []byte, cell int64) []byte { return append(b, fields[cell]...) },
		parquet.Encoded(float.node, &parquet.RLEDictionary), func(cell int64) parquet.Value { return parquet.DoubleValue(number(int(cell))) }}
}

// names returns the labels of an enumeration, up to its last value.
func names[E interface {
	~uint8
	String() string
}](last E) kind {
	return labels(int(last)+1, func(i int) string { return E(i).String() })
}

const digitPairs = "00010203040506070809101112131415161718192021222324252627282930313233343536373839404142434445464748495051525354555657585960616263646566676869707172737475767778798081828384858687888990919293949596979899"

func appendPair(b []byte, n int64) []byte { return append(b, digitPairs[2*n], digitPairs[2*n+1]) }

// appendInt is several times faster than strconv on the small numbers that fill these tables.
func appendInt(b []byte, n int64) []byte {
	switch {
	case n < 0:
		return strconv.AppendInt(b, n, 10)
	case n < 10:
		return append(b, byte('0'+n))
	case n < 100:
		return appendPair(b, n)
	case n < 1000:
		return appendPair(append(b, byte('0'+n/100)), n%100)
	}
	return appendPair(appendInt(b, n/100), n%100)
}

// appendDecimal spells a count of hundredths or thousandths.
func appendDecimal(b []byte, n int64, places int) []byte {
	if n < 0 {
		b, n = append(b, '-'), -n
	}
	if places == 2 {
		return appendPair(append(appendInt(b, n/100), '.'), n%100)
	}
	return appendPair(append(appendInt(b, n/1000), '.', byte('0'+n/100%10)), n%100)
}

func appendClock(b []byte, seconds int64) []byte {
	b = append(appendPair(b, seconds/3600), ':')
	return appendPair(append(appendPair(b, seconds/60%60), ':'), seconds%60)
}
