package exact

import "math/bits"

// An Alias draws an index in proportion to its weight, in constant time
// (Walker, 1977; Vose, 1991). Chances are kept to 1 part in 65,536 of the mean
// chance, and an index of weight zero is never drawn.
type Alias []aliasCell

// A cell gives its own index keep times in 65,536, and otherwise the other.
type aliasCell struct{ keep, other uint16 }

// NewAlias takes up to 65,536 finite weights that are not negative. If all are
// zero, each index is as likely as the next.
func NewAlias(weights []float64) Alias {
	table, total := make(Alias, len(weights)), Sum(weights)
	for i := range table {
		table[i].other = uint16(i)
	}
	if total == 0 {
		return table
	}
	height := func(i int) float64 { return float64(weights[i] / total * float64(len(weights))) }
	next := func(i int, tall bool) int {
		for i++; i < len(weights) && (height(i) >= 1) != tall; {
			i++
		}
		return i
	}
	// Tall columns top up short ones in turn. One that runs short is topped up by the next.
	short, tall := next(-1, false), next(-1, true)
	for given := 0.0; tall < len(weights); {
		if left := height(tall) - given; left < 1 {
			after := next(tall, true)
			if after == len(weights) {
				break
			}
			table[tall] = aliasCell{uint16(max(left, 0) * 65536), uint16(after)}
			tall, given = after, 1-left
		} else if short < len(weights) {
			table[short] = aliasCell{uint16(height(short) * 65536), uint16(tall)}
			short, given = next(short, false), given+(1-height(short))
		} else {
			break
		}
	}
	return table
}

// Draw returns the key's index.
func (a Alias) Draw(key Key) int {
	i, rest := bits.Mul64(uint64(key), uint64(len(a)))
	cell := a[i]
	// The choice is a toss-up, so a branch would often be guessed wrong.
	kept := (int(rest>>48) - int(cell.keep)) >> 63
	return int(i)&kept | int(cell.other)&^kept
}
