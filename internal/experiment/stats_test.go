package experiment

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"ridesim/internal/engine"
	"ridesim/internal/testkit"
)

// Student's sleep data, whose paired test every statistics package prints.
func TestPairedTestOfTheSleepData(t *testing.T) {
	first := []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2}
	second := []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}
	j := judge([][]float64{second}, first)[0]
	testkit.Near(t, "the difference", j.Diff, 1.58, 1e-12)
	testkit.Near(t, "its low end", float64(j.CILow), 0.7001142, 1e-6)
	testkit.Near(t, "its high end", float64(j.CIHigh), 2.4598858, 1e-6)
	testkit.Near(t, "p", float64(j.PValue), 0.002833, 1e-6)
	testkit.Near(t, "the percentage", float64(j.DiffPct), 100*1.58/0.75, 1e-9)
	if j.Wins != 9 || j.WinRate != 0.9 || j.Verdict != Better {
		t.Errorf("got %+v", j)
	}
	if back := judge([][]float64{first}, second)[0]; back.Verdict != Worse || back.Wins != 0 {
		t.Errorf("the other way round: got %+v", back)
	}
}

func TestHolm(t *testing.T) {
	for i, p := range holm([]Number{0.01, 0.04, 0.03, 0.005, 0.9}) {
		testkit.Near(t, "an adjusted p", float64(p), []float64{0.04, 0.09, 0.09, 0.025, 0.9}[i], 1e-12)
	}
}

func TestAVerdictAllowsForTheOtherComparisons(t *testing.T) {
	baseline, narrowWin := []float64{10, 10, 10, 10, 10}, []float64{10.2, 11, 12, 11, 12} // p = 0.022
	if v := judge([][]float64{narrowWin}, baseline)[0].Verdict; v != Better {
		t.Errorf("alone, it is %s", v)
	}
	if j := judge([][]float64{narrowWin, baseline, baseline}, baseline)[0]; j.Verdict != Inconclusive || j.CILow <= 0 {
		t.Errorf("among three, got %+v", j)
	}
}

func TestDegenerateSamples(t *testing.T) {
	for _, c := range []struct {
		sample, baseline []float64
		want             Verdict
	}{
		{[]float64{2}, []float64{1}, NoVerdict},
		{[]float64{20, 21, 22, 23}, []float64{1, 2, 3, 5}, NoVerdict},
		{[]float64{1, 2, 3, 4, 5}, []float64{1, 2, 3, 4, 5}, Inconclusive},
		{[]float64{1, 1, 1, 1, 1}, []float64{0, 0, 0, 0, 0}, Better},
		{[]float64{-1, -2, -1, -2, -1}, []float64{-8, -9, -9, -8, -9}, Better},
	} {
		j := judge([][]float64{c.sample}, c.baseline)[0]
		if _, err := json.Marshal(j); err != nil || j.Verdict != c.want || j.DiffPct < 0 {
			t.Errorf("%v against %v: got %+v, %v", c.sample, c.baseline, j, err)
		}
	}
}

func TestIntervalsCoverAKnownDifference(t *testing.T) {
	const trials, truth = 4000, 3.0
	random := rand.New(rand.NewPCG(1, 2))
	covered, falseFindings := 0, 0
	for range trials {
		arms := make([][]float64, 6)
		for range MinReplicates {
			world := 100 + 20*random.NormFloat64()
			for i := range arms {
				arms[i] = append(arms[i], world+random.NormFloat64())
			}
		}
		if d := difference(each(arms[1], func(v float64) float64 { return v + truth }), arms[0]); d.CILow <= truth && truth <= d.CIHigh {
			covered++
		}
		if slices.ContainsFunc(judge(arms[1:], arms[0]), func(j Judgement) bool { return j.Verdict != Inconclusive }) {
			falseFindings++
		}
	}
	testkit.Near(t, "coverage", float64(covered)/trials, 0.95, 0.012)
	testkit.Near(t, "the share of tables of five equal policies with any verdict", float64(falseFindings)/trials, 0.04, 0.018)
}

// Here the differences are the simulator's own, and the truth is their mean over all seeds.
func TestIntervalsCoverTheSimulatedDifference(t *testing.T) {
	const trials = 160
	arms := []Arm{arm(t, "stay", "drivers=8"), arm(t, "random", "drivers=8")}
	var differences []float64
	for seed := range int64(trials * MinReplicates) {
		s := *arms[0].Scenario
		s.Seed = seed
		setup := s.Setup()
		earned := each(arms, func(a Arm) float64 {
			setup.Plan = a.Scenario.Plan
			setup.Plan.Seed = seed
			e, _, err := engine.Direct(setup)
			testkit.OK(t, err)
			day, err := e.Day(t.Context(), 1)
			testkit.OK(t, err)
			return day.Totals.NetPerHour()
		})
		differences = append(differences, earned[0]-earned[1])
	}
	truth, covered := Number(stat.Mean(differences, nil)), 0
	for sample := range slices.Chunk(differences, MinReplicates) {
		if i := Estimate(sample); i.Low <= truth && truth <= i.High {
			covered++
		}
	}
	t.Logf("%d of %d intervals cover %.2f", covered, trials, truth)
	testkit.Near(t, "coverage", float64(covered)/trials, 0.95, 3*math.Sqrt(0.95*0.05/trials))
}

func TestGini(t *testing.T) {
	testkit.Near(t, "one of four has it all", gini([]float64{0, 0, 0, 8}), 0.75, 0)
	testkit.Near(t, "nobody has any", gini([]float64{0, 0}), 0, 0)
	rapid.Check(t, func(rt *rapid.T) {
		incomes := each(rapid.SliceOfN(rapid.IntRange(-50, 300), 1, 30).Draw(rt, "incomes"), func(n int) float64 { return float64(n) + 0.5 })
		var gaps, size float64
		for _, a := range incomes {
			for _, b := range incomes {
				gaps, size = gaps+math.Abs(a-b), size+math.Abs(a)
			}
		}
		slices.Sort(incomes)
		if got := gini(incomes); math.Abs(got-gaps/(2*size)) > 1e-12 || got < 0 || got > 1 {
			rt.Fatalf("got %v, want %v", got, gaps/(2*size))
		}
	})
}
