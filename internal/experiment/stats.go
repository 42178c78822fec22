package experiment

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// significance is the error rate of an interval, and of a whole table of verdicts.
	significance = 0.05
	// MinReplicates is the fewest that get a verdict.
	MinReplicates = 5
)

// A Number is a figure that may not exist, such as the interval of one replicate.
// It is then NaN, and null in JSON.
type Number float64

var missing = Number(math.NaN())

// Exists reports whether there is such a figure.
func (n Number) Exists() bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

// MarshalJSON writes a number or null.
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.Exists() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (n *Number) UnmarshalJSON(text []byte) error {
	*n = missing
	return json.Unmarshal(text, (*float64)(n))
}

// An Interval is a mean over replicates, with its 95% Student t interval.
type Interval struct {
	Mean float64 `json:"mean"`
	Low  Number  `json:"low"`
	High Number  `json:"high"`
}

// Estimate returns the interval of a sample that is not empty.
func Estimate(sample []float64) Interval {
	mean, stdErr, t := student(sample)
	if len(sample) < 2 {
		return Interval{mean, missing, missing}
	}
	half := t.Quantile(1-significance/2) * stdErr
	return Interval{mean, Number(mean - half), Number(mean + half)}
}

// pValue is the two-sided t test of a mean of zero.
func pValue(sample []float64) Number {
	switch mean, stdErr, t := student(sample); {
	case len(sample) < 2:
		return missing
	case mean == 0:
		return 1
	case stdErr == 0:
		return 0
	default:
		return Number(2 * t.CDF(-math.Abs(mean)/stdErr))
	}
}

func student(sample []float64) (mean, stdErr float64, t distuv.StudentsT) {
	mean, deviation := stat.MeanStdDev(sample, nil)
	n := float64(len(sample))
	return mean, stat.StdErr(deviation, n), distuv.StudentsT{Sigma: 1, Nu: n - 1}
}

// minus pairs two samples by replicate.
func minus(a, b []float64) []float64 {
	differences := slices.Clone(a)
	for i := range differences {
		differences[i] -= b[i]
	}
	return differences
}

// A Difference is how much more an hour paid than in the baseline, paired by replicate.
type Difference struct {
	Diff   float64 `json:"diff"`
	CILow  Number  `json:"ci_low"`
	CIHigh Number  `json:"ci_high"`
	// The same three, in percent of the size of the baseline's mean.
	DiffPct   Number `json:"diff_pct"`
	CILowPct  Number `json:"ci_low_pct"`
	CIHighPct Number `json:"ci_high_pct"`
}

func difference(sample, baseline []float64) Difference {
	d := Estimate(minus(sample, baseline))
	percent := Number(math.Abs(stat.Mean(baseline, nil)) / 100)
	return Difference{d.Mean, d.Low, d.High, Number(d.Mean) / percent, d.Low / percent, d.High / percent}
}

// A Verdict says which way a difference goes, if the replicates can tell.
type Verdict string

// The verdicts.
const (
	Better       Verdict = "better"
	Worse        Verdict = "worse"
	Inconclusive Verdict = "inconclusive"
	// NoVerdict is given under MinReplicates.
	NoVerdict Verdict = "none"
)

// A Judgement is a difference that was tested along with others.
type Judgement struct {
	Difference
	// Wins counts the replicates that paid more than their pair. A tie is no win.
	Wins    int     `json:"wins"`
	WinRate float64 `json:"win_rate"`
	// PValue is adjusted by Holm's method for the number of comparisons.
	PValue  Number  `json:"p_value"`
	Verdict Verdict `json:"verdict"`
}

// judge compares several samples with one baseline.
func judge(samples [][]float64, baseline []float64) []Judgement {
	adjusted := holm(each(samples, func(sample []float64) Number { return pValue(minus(sample, baseline)) }))
	judgements := make([]Judgement, len(samples))
	for i, sample := range samples {
		j := Judgement{Difference: difference(sample, baseline), PValue: adjusted[i]}
		for r := range sample {
			if sample[r] > baseline[r] {
				j.Wins++
			}
		}
		j.WinRate = float64(j.Wins) / float64(len(sample))
		switch {
		case len(sample) < MinReplicates:
			j.Verdict = NoVerdict
		case j.PValue >= significance:
			j.Verdict = Inconclusive
		case j.Diff > 0:
			j.Verdict = Better
		default:
			j.Verdict = Worse
		}
		judgements[i] = j
	}
	return judgements
}

// holm adjusts p-values so that the chance of any false finding among them is bounded.
func holm(p []Number) []Number {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted, floor := make([]Number, len(p)), Number(0)
	for rank, i := range order {
		floor = max(floor, min(1, Number(len(p)-rank)*p[i]))
		adjusted[i] = floor
	}
	return adjusted
}
