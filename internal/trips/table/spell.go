package table

import (
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// A speller appends a Parquet value as a CSV file would spell it.
type speller func(text []byte, value parquet.Value) []byte

func spellerOf(column parquet.Type) speller {
	if logical := column.LogicalType(); logical != nil {
		switch t := logical.Value.(type) {
		case *format.TimestampType:
			perSecond := int64(time.Second / t.Unit.Value.Duration())
			return func(b []byte, v parquet.Value) []byte {
				if b = appendTime(b, v.Int64()/perSecond); !t.IsAdjustedToUTC {
					b = b[:len(b)-1]
				}
				return b
			}
		case *format.TimeType:
			perSecond := int64(time.Second / t.Unit.Value.Duration())
			return func(b []byte, v parquet.Value) []byte {
				return time.Unix(v.Int64()/perSecond, 0).UTC().AppendFormat(b, time.TimeOnly)
			}
		case *format.DateType:
			return func(b []byte, v parquet.Value) []byte {
				return time.Unix(v.Int64()*secondsPerDay, 0).UTC().AppendFormat(b, time.DateOnly)
			}
		case *format.DecimalType:
			return func(b []byte, v parquet.Value) []byte { return appendDecimal(b, v, int(t.Scale)) }
		}
	}
	return appendPlain
}

const (
	secondsPerDay = 24 * 60 * 60
	julian1970    = 2440588
)

// appendTime appends an ISO time that ends with Z.
func appendTime(b []byte, seconds int64) []byte {
	return time.Unix(seconds, 0).UTC().AppendFormat(b, time.RFC3339)
}

func appendPlain(b []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(b, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(b, v.Int64(), 10)
	case parquet.Float:
		return strconv.AppendFloat(b, float64(v.Float()), 'f', -1, 32)
	case parquet.Double:
		return strconv.AppendFloat(b, v.Double(), 'f', -1, 64)
	case parquet.Int96: // An old kind of timestamp that names no time zone: nanoseconds, then the Julian day.
		words := v.Int96()
		b = appendTime(b, (int64(words[2])-julian1970)*secondsPerDay+words.Int64()/1e9)
		return b[:len(b)-1]
	}
	return append(b, v.ByteArray()...)
}

// appendDecimal appends an integer, or big-endian two's complement bytes, over ten to the scale.
func appendDecimal(b []byte, v parquet.Value, scale int) []byte {
	whole := float64(v.Int64())
	if v.Kind() == parquet.ByteArray || v.Kind() == parquet.FixedLenByteArray {
		digits := v.ByteArray()
		n := new(big.Int).SetBytes(digits)
		if len(digits) > 0 && digits[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
		whole, _ = n.Float64()
	}
	return strconv.AppendFloat(b, whole/math.Pow10(scale), 'f', -1, 64)
}
