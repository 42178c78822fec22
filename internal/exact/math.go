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
	rest := x - float64(twos*math.Ln2)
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
