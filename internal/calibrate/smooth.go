package calibrate

import "ridesim/internal/exact"

// maxStrength stands for a prior that the counts give no reason to doubt.
const maxStrength = 1e6

// Smooth returns the shares of counts, drawn toward prior shares that count for
// strength observations. Thin counts give about the prior, and rich ones themselves.
func Smooth(counts, prior []float64, strength float64) []float64 {
	blend := make([]float64, len(counts))
	for i := range blend {
		blend[i] = counts[i] + float64(strength*prior[i])
	}
	return exact.Shares(blend)
}

// Strength estimates how many observations prior shares should count for in
// [Smooth], from how much further rows of counts stray from their priors than
// chance would have them. It is the method of moments for the Dirichlet-multinomial.
// Add every row, then call Value.
type Strength struct{ excess, scale float64 }

// Add takes one row of counts, such as a zone's trips by hour, and its prior shares.
func (s *Strength) Add(counts, prior []float64) {
	n := exact.Sum(counts)
	if n < 2 {
		return
	}
	// The squared distance has mean spread × n × (1 + (n-1)/(strength+1)).
	spread, distance := 1-exact.Dot(prior, prior), 0.0
	for i, count := range counts {
		miss := count - float64(n*prior[i])
		distance += float64(miss * miss)
	}
	s.excess += float64(distance/n) - spread
	s.scale += float64(spread * (n - 1))
}

// Value returns the estimate, from 1 to a million.
func (s *Strength) Value() float64 {
	if s.excess <= 0 {
		return maxStrength
	}
	return clamp(s.scale/s.excess-1, 1, maxStrength)
}
