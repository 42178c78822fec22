// Package exact holds the arithmetic that must give the same bits on every
// machine: keyed random draws, samplers, and exp and log.
//
// Go may fuse a product and a sum into one instruction that rounds once, and
// does on arm64. Code that feeds a digest therefore wraps each product that
// meets a sum in a conversion, as in a + float64(b*c).
package exact

import "math/bits"

// A Key names one random draw. The draw is a pure function of the key, so it
// does not matter who makes it, when, or how many draws came before.
type Key uint64

// NewKey returns the root of all draws that one seed makes for one purpose.
func NewKey(seed int64, purpose string) Key {
	return Key(scramble(uint64(seed))).For(purpose)
}

// For derives the key of a named purpose. It is too slow for inner loops.
func (k Key) For(purpose string) Key {
	for i := range len(purpose) {
		k = k.With(int(purpose[i]))
	}
	return k.With(len(purpose))
}

// With derives the key of a stable identity, such as a driver or a minute.
func (k Key) With(id int) Key {
	return Key(scramble(uint64(k) + (uint64(id)+1)*0x9e3779b97f4a7c15))
}

// Float returns the key's draw, uniform in [0, 1).
func (k Key) Float() float64 { return float64(float64(k>>11) * 0x1p-53) }

// Below returns the key's draw, uniform in [0, n). It uses the same bits as
// Float: derive another key for an independent draw.
func (k Key) Below(n int) int {
	high, _ := bits.Mul64(uint64(k), uint64(n))
	return int(high)
}

// scramble is the output function of SplitMix64 (Steele, Lea and Flood, 2014).
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
