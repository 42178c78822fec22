package export

import (
	"encoding/binary"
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
	// A date's cell is an event.Date.
	date = kind{"date", appendDate, parquet.Date(), func(cell int64) parquet.Value { return parquet.Int32Value(int32(cell)) }}
	// A timestamp's cell counts seconds from 1970 on the city's clock.
	timestamp = kind{"timestamp", func(b []byte, cell int64) []byte {
		return appendClock(append(appendDate(b, cell/secondsPerDay), 'T'), cell%secondsPerDay)
	}, parquet.Encoded(parquet.TimestampAdjusted(parquet.Millisecond, false), &parquet.DeltaBinaryPacked),
		func(cell int64) parquet.Value { return parquet.Int64Value(1000 * cell) }}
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

// scatter hashes a cell to so many bits.
func scatter(cell int64, bits int) uint64 { return uint64(cell) * 0x9e3779b97f4a7c15 >> (64 - bits) }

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

// triples holds each number below 1000 as three digits, the first in the lowest byte, and then the count of its leading zeros.
var triples = func() (all [1000]uint32) {
	for n := range all {
		zeros := 3 - len(strconv.Itoa(n))
		all[n] = binary.LittleEndian.Uint32([]byte{byte('0' + n/100), byte('0' + n/10%10), byte('0' + n%10), byte(zeros)})
	}
	return all
}()

// appendDigits spells a triple without its first few digits. It does not branch on the length, which is hard to predict.
func appendDigits(b []byte, triple, skip uint32) []byte {
	return binary.LittleEndian.AppendUint32(b, triple>>(8*skip))[:len(b)+3-int(skip)]
}

func appendPair(b []byte, n int64) []byte { return appendDigits(b, triples[n], 1) }

// appendInt is several times faster than strconv on the small numbers that fill these tables.
func appendInt(b []byte, n int64) []byte {
	switch u := uint64(n); {
	case u < 1e3:
		return appendDigits(b, triples[u], triples[u]>>24)
	case u < 1e6:
		high := triples[u/1e3]
		return appendDigits(appendDigits(b, high, high>>24), triples[u%1e3], 0)
	}
	return strconv.AppendInt(b, n, 10)
}

// appendDecimal spells a count of hundredths or thousandths.
func appendDecimal(b []byte, n int64, places int) []byte {
	if n < 0 {
		b, n = append(b, '-'), -n
	}
	if places == 2 {
		return appendPair(append(appendInt(b, n/100), '.'), n%100)
	}
	return appendDigits(append(appendInt(b, n/1000), '.'), triples[n%1000], 0)
}

func appendDate(b []byte, day int64) []byte {
	return event.Date(day).At(0).AppendFormat(b, time.DateOnly)
}

func appendClock(b []byte, seconds int64) []byte {
	b = append(appendPair(b, seconds/3600), ':')
	return appendPair(append(appendPair(b, seconds/60%60), ':'), seconds%60)
}
