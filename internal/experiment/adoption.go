package experiment

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"ridesim/internal/scenario"
)

// An Adoption follows earnings as more of a fleet takes up a policy.
type Adoption struct {
	design Design
	// arms are in rising order of share. Nobody adopts in the first.
	arms []Arm
}

// NewAdoption prepares a study of a scenario's policy among its others. Shares run from 0 to 1; 0 is always among them.
func NewAdoption(s *scenario.Scenario, shares []float64, d Design) (Adoption, error) {
	a := Adoption{design: d}
	for _, share := range slices.Compact(slices.Sorted(slices.Values(append([]float64{0}, shares...)))) {
		name := fmt.Sprint("adoption=", share)
		s, err := s.With(name)
		if err != nil {
			return a, err
		}
		if n := len(a.arms); n > 0 && a.arms[n-1].Scenario.Adopters() == s.Adopters() {
			return a, fmt.Errorf("shares %g and %g are the same number of the %d drivers; use more drivers, or shares further apart",
				a.arms[n-1].Scenario.Adoption, share, s.Drivers)
		}
		a.arms = append(a.arms, Arm{name, s})
	}
	return a, d.checkArms(a.arms)
}

// An AdoptionReport is the result of an adoption study.
type AdoptionReport struct {
	Setting
	Policy string `json:"policy"`
	// Others is the policy of those who do not adopt.
	Others string          `json:"others"`
	Points []AdoptionPoint `json:"points"`
}

// An AdoptionPoint is the fleet at one share of adopters.
type AdoptionPoint struct {
	Share float64 `json:"share"`
	// Adopters and Others are nil where there are none.
	Adopters *Part `json:"adopters"`
	Others   *Part `json:"others"`
	Fleet    Part  `json:"fleet"`
	// Figures are the fleet's means over the replicates.
	Figures Figures     `json:"figures"`
	Runs    []Replicate `json:"runs"`
}

// A Part is some drivers' earnings, set against those of the same drivers when nobody adopts.
type Part struct {
	Drivers    int     `json:"drivers"`
	NetPerHour float64 `json:"net_per_hour"`
	Difference
}

// Run carries out the study.
func (a Adoption) Run(ctx context.Context, runner Runner) (*AdoptionReport, error) {
	cuts := each(a.arms, func(arm Arm) int { return arm.Scenario.Adopters().Len() })
	byArm, err := a.design.measure(ctx, runner, a.arms, func(job *Job, _ *scenario.Scenario) { job.Cuts = cuts })
	if err != nil {
		return nil, err
	}
	s := a.arms[0].Scenario
	report := &AdoptionReport{Setting: a.design.setting(s), Policy: s.Policy, Others: s.Others}
	for i, runs := range byArm {
		part := func(drivers int, earned func(Replicate) float64) *Part {
			if drivers == 0 {
				return nil
			}
			sample := each(runs, earned)
			return &Part{drivers, stat.Mean(sample, nil), difference(sample, each(byArm[0], earned))}
		}
		report.Points = append(report.Points, AdoptionPoint{
			Share:    a.arms[i].Scenario.Adoption,
			Adopters: part(cuts[i], func(r Replicate) float64 { return r.result.Splits[i].First }),
			Others:   part(s.Drivers-cuts[i], func(r Replicate) float64 { return r.result.Splits[i].Rest }),
			Fleet:    *part(s.Drivers, func(r Replicate) float64 { return r.NetPerHour }),
			Figures:  meanFigures(runs), Runs: runs,
		})
	}
	return report, nil
}
