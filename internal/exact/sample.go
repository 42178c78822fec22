package exact

import "math"

// open returns the key's draw, uniform in (0, 1).
func (k Key) open() float64 { return float64((float64(k>>12) + 0.5) * 0x1p-52) }

// Exponential returns the key's draw from the exponential distribution of mean 1.
func (k Key) Exponential() float64 { return -Log(k.open()) }

// Normal returns the key's draw from the standard normal distribution.
func (k Key) Normal() float64 { return normalQuantile(k.open()) }

// LogNormal returns a positive draw of mean 1 whose logarithm is normal, with
// standard deviation spread. It rises with the key.
func (k Key) LogNormal(spread float64) float64 {
	return Exp(float64(spread*k.Normal()) - float64(spread*spread/2))
}

// normalQuantile is Peter Acklam's rational approximation, good to 8 digits.
func normalQuantile(p float64) float64 {
	tail := min(p, 1-p)
	if tail >= 0.02425 {
		q := p - 0.5
		r := float64(q * q)
		return q * polynomial(r, -39.69683028665376, 220.9460984245205, -275.9285104469687, 138.3577518672690, -30.66479806614716, 2.506628277459239) /
			polynomial(r, -54.47609879822406, 161.5858368580409, -155.6989798598866, 66.80131188771972, -13.28068155288572, 1)
	}
	q := math.Sqrt(-2 * Log(tail))
	x := polynomial(q, -7.784894002430293e-3, -0.3223964580411365, -2.400758277161838, -2.549732539343734, 4.374664141464968, 2.938163982698783) /
		polynomial(q, 7.784695709041462e-3, 0.3224671290700398, 2.445134137142996, 3.754408661907416, 1)
	return math.Copysign(x, p-0.5)
}

// polynomial takes its coefficients from the highest power down.
func polynomial(x float64, coefficients ...float64) (sum float64) {
	for _, c := range coefficients {
		sum = c + float64(sum*x)
	}
	return sum
}

// A Poisson counts the arrivals of a unit-rate process within a span, so on
// one key a larger mean never gives a smaller count.
//
// It multiplies uniform draws until their product falls to e^-mean, which is
// the same as adding exponential gaps but needs no logarithm.
type Poisson struct {
	floor   float64
	rescale int // e^-mean is floor × 2^(-512 × rescale)
}

// NewPoisson returns the sampler for a finite mean that is not negative.
func NewPoisson(mean float64) Poisson {
	const step = 512 * math.Ln2
	steps := math.Floor(mean / step)
	return Poisson{Exp(float64(steps*step) - mean), int(steps)}
}

// Draw returns the key's count, in time proportional to it.
func (p Poisson) Draw(key Key) int {
	product := 1.0
	for count := 0; ; count++ {
		product *= key.With(count).open()
		if p.rescale > 0 && product < 0x1p-512 {
			product *= 0x1p512
			p.rescale--
		}
		if p.rescale == 0 && product <= p.floor {
			return count
		}
	}
}
