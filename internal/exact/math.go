package exact

import "math"

// Exp returns e to the power x, to about 14 digits. Unlike math.Exp, it gives
// the same bits on every processor.
func Exp(x float64) float64 {
	switch {
	case x < -700:
		return 0
	case x > 700:
		return math.Inf(1)
	}
	twos := math.Round(x * math.Log2E)
	rest := float64(x) - float64(twos*math.Ln2) // once inlined, x may be a product
	sum := 1.0
	for n := 13.0; n > 0; n-- {
		sum = 1 + float64(sum*(rest/n))
	}
	return math.Ldexp(sum, int(twos))
}

// Log returns the natural logarithm of a positive, finite x, to about 14
// digits and with the same bits on every processor.
func Log(x float64) float64 {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = float64(2*fraction), twos-1
	}
	// log f = 2 atanh s, whose series runs over the odd powers of s.
	s := (fraction - 1) / (fraction + 1)
	square, sum := s*s, 0.0
	for _, c := range [...]float64{2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2} {
		sum = c + float64(sum*square)
	}
	return float64(s*sum) + float64(float64(twos)*math.Ln2)
}

// Cos returns the cosine of an angle between -π/2 and π/2, to about 14 places.
func Cos(x float64) float64 {
	sum := 1.0
	for n := 20.0; n > 0; n -= 2 {
		sum = 1 - float64(sum*(x*x/(n*(n-1))))
	}
	return sum
}

// Sum adds values from first to last.
func Sum(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}

// Shares returns weights scaled to add up to 1, or zeros if all are zero.
func Shares(weights []float64) []float64 {
	shares := make([]float64, len(weights))
	if total := Sum(weights); total > 0 {
		for i, w := range weights {
			shares[i] = w / total
		}
	}
	return shares
}

// Dot returns the sum of the products of a and b.
func Dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}
