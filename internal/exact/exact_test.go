package exact

import (
	"math"
	"testing"

	"ridesim/internal/testkit"

	"pgregory.net/rapid"
)

const draws = 200_000

func moments(n int, draw func(Key) float64) (mean, variance float64) {
	root := NewKey(1, "moments")
	for i := range n {
		x := draw(root.With(i))
		mean, variance = mean+x/float64(n), variance+x*x/float64(n)
	}
	return mean, variance - mean*mean
}

func TestFunctionsMatchPackageMath(t *testing.T) {
	for x := -699.0; x < 700; x += 0.137 {
		testkit.Near(t, "Exp/math.Exp", Exp(x)/math.Exp(x), 1, 2e-13)
		testkit.Near(t, "Log", Log(math.Exp(x)), math.Log(math.Exp(x)), 1e-14*max(math.Abs(x), 1))
	}
	for x := -math.Pi / 2; x <= math.Pi/2; x += 0.001 {
		testkit.Near(t, "Cos", Cos(x), math.Cos(x), 1e-14)
	}
	for p := 1e-7; p < 0.5; p *= 1.01 {
		want := math.Sqrt2 * math.Erfinv(2*p-1)
		testkit.Near(t, "lower quantile", normalQuantile(p), want, 1e-8)
		testkit.Near(t, "upper quantile", normalQuantile(1-p), -want, 1e-8)
	}
	if Exp(0) != 1 || Log(1) != 0 || Exp(-800) != 0 || !math.IsInf(Exp(800), 1) {
		t.Error("a special value is wrong")
	}
}

func TestKeysFollowSplitMix64(t *testing.T) {
	// The generator's first outputs from seed 0.
	for i, want := range []Key{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if got := Key(0).With(i); got != want {
			t.Errorf("output %d is %#x, want %#x", i, got, want)
		}
	}
	if NewKey(1, "a") == NewKey(2, "a") || NewKey(1, "ab") == NewKey(1, "a").For("b") {
		t.Error("keys of different seeds or purposes agree")
	}
}

func TestSamplersHaveTheirMoments(t *testing.T) {
	for _, c := range []struct {
		name           string
		draw           func(Key) float64
		mean, variance float64
	}{
		{"Float", Key.Float, 0.5, 1.0 / 12},
		{"Below", func(k Key) float64 { return float64(k.Below(6)) }, 2.5, 35.0 / 12},
		{"two derived keys", func(k Key) float64 { return k.With(0).Float() + k.With(1).Float() }, 1, 1.0 / 6},
		{"Exponential", Key.Exponential, 1, 1},
		{"Normal", Key.Normal, 0, 1},
		{"LogNormal", func(k Key) float64 { return k.LogNormal(0.5) }, 1, math.Expm1(0.25)},
	} {
		mean, variance := moments(draws, c.draw)
		testkit.Near(t, c.name+" mean", mean, c.mean, 4*math.Sqrt(c.variance/draws))
		testkit.Near(t, c.name+" variance", variance, c.variance, 0.03*c.variance)
		for _, extreme := range []Key{0, math.MaxUint64} {
			testkit.Near(t, c.name+" at an extreme key", c.draw(extreme), 0, 100)
		}
	}
}

func TestPoissonCountsExponentialArrivals(t *testing.T) {
	for _, mean := range []float64{0, 0.01, 3, 354, 355, 800, 20_000} {
		for i := range 100 {
			key, want := NewKey(1, "arrivals").With(i), 0
			for at := key.With(0).Exponential(); at < mean; at += key.With(want).Exponential() {
				want++
			}
			if got := NewPoisson(mean).Draw(key); got != want {
				t.Fatalf("mean %v: counted %d, want %d", mean, got, want)
			}
		}
	}
	sampler := NewPoisson(3)
	mean, variance := moments(draws, func(k Key) float64 { return float64(sampler.Draw(k)) })
	testkit.Near(t, "mean", mean, 3, 0.02)
	testkit.Near(t, "variance", variance, 3, 0.05)
}

func TestAliasTablesHoldTheirWeights(t *testing.T) {
	weight := rapid.OneOf(rapid.SampledFrom([]float64{0, 0.1, 1, 2}), rapid.Float64Range(0, 1e12))
	rapid.Check(t, func(t *rapid.T) {
		weights := rapid.SliceOfN(weight, 1, 300).Draw(t, "weights")
		if Sum(weights) == 0 {
			weights[0] = 1
		}
		chances := make([]float64, len(weights))
		for i, cell := range NewAlias(weights) {
			keep := float64(cell.keep) / 65536
			chances[i] += keep / float64(len(weights))
			chances[cell.other] += (1 - keep) / float64(len(weights))
		}
		for i, share := range Shares(weights) {
			if math.Abs(chances[i]-share) > 1.0/65536 || share == 0 && chances[i] > 0 {
				t.Fatalf("index %d has chance %v, want %v", i, chances[i], share)
			}
		}
	})
}

func TestAliasDraws(t *testing.T) {
	for _, c := range [][2][]float64{{{1, 0, 6, 3}, {0.1, 0, 0.6, 0.3}}, {{0, 0}, {0.5, 0.5}}} {
		table, seen := NewAlias(c[0]), make([]float64, len(c[0]))
		for i := range draws {
			seen[table.Draw(Key(7).With(i))] += 1.0 / draws
		}
		for i, want := range c[1] {
			testkit.Near(t, "frequency", seen[i], want, 4*math.Sqrt(want/draws))
		}
	}
}
