package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/scenario"
)

// maxProbes is how many training days are sampled for the cost of exploring.
const maxProbes = 7

// A Comparison sets arms against a baseline, in separate worlds on the same days.
type Comparison struct {
	Design
	Baseline Arm
	Arms     []Arm
	// Checkpoints are the numbers of training days at which the learning curve is
	// read. The untrained and the trained fleet are always on it. Nil picks a few.
	Checkpoints []int
}

// A Report is the result of a comparison.
type Report struct {
	Setting
	// Adopters counts the baseline's drivers who follow its policy. Any others follow Others.
	Adopters int      `json:"adopters"`
	Others   string   `json:"others"`
	Baseline Standing `json:"baseline"`
	// Results are in the order of the arms.
	Results []Contender `json:"results"`
}

// A Standing is how one arm did.
type Standing struct {
	Name   string `json:"name"`
	Policy string `json:"policy"`
	Sees   string `json:"sees"`
	// Figures and Funnel are means over the replicates.
	Figures
	Funnel event.Stages `json:"funnel"`
	// Learning is nil unless the arm was trained, with no outside agent.
	Learning *Learning   `json:"learning,omitempty"`
	Runs     []Replicate `json:"runs"`
}

// A Contender is an arm, set against the baseline.
type Contender struct {
	Standing
	Judgement
	// Differences holds the paired difference of every metric, by its key. They are not adjusted for their number.
	Differences map[string]Interval `json:"differences"`
}

// Learning says what training did for an arm.
type Learning struct {
	// Curve is held out: each point is the frozen fleet on the test days.
	Curve []Checkpoint `json:"curve"`
	// Gain sets the trained fleet against the same fleet before training.
	Gain Difference `json:"gain"`
	// ExploringCost is how much more an hour of training would have paid with each dawn's tables frozen.
	ExploringCost Interval `json:"exploring_cost"`
}

// A Checkpoint is a fleet after so many days of training, set against the baseline after all of its own.
type Checkpoint struct {
	Day        int     `json:"day"`
	NetPerHour float64 `json:"net_per_hour"`
	Difference
}

func (c Comparison) arms() []Arm { return append([]Arm{c.Baseline}, c.Arms...) }

// Check finds any fault in the comparison, without running it.
func (c Comparison) Check() error {
	if err := c.checkArms(c.arms()); err != nil {
		return err
	}
	for _, day := range c.Checkpoints {
		if day < 0 || day > c.TrainDays {
			return fmt.Errorf("--checkpoints has %d, and each must be from 0 to the %d training days", day, c.TrainDays)
		}
	}
	return nil
}

// Run carries out a comparison that passed Check.
func (c Comparison) Run(ctx context.Context, runner Runner) (*Report, error) {
	arms := c.arms()
	byArm, err := c.measure(ctx, runner, arms, func(job *Job, s *scenario.Scenario) {
		if pauses(s) {
			job.Checkpoints, job.Probes = c.checkpoints(), c.probes()
		}
	})
	if err != nil {
		return nil, err
	}
	s, baseline := c.Baseline.Scenario, byArm[0]
	report := &Report{Setting: c.setting(s), Adopters: s.Adopters().Len(), Others: s.Others, Baseline: c.standing(c.Baseline, baseline, baseline)}
	for i, judgement := range judge(each(byArm[1:], scores), scores(baseline)) {
		runs := byArm[i+1]
		contender := Contender{c.standing(c.Arms[i], runs, baseline), judgement, map[string]Interval{}}
		for _, m := range Metrics {
			contender.Differences[m.Key] = Estimate(minus(m.sample(runs), m.sample(baseline)))
		}
		report.Results = append(report.Results, contender)
	}
	return report, nil
}

// checkpoints returns those before the end of training. Learning is quickest at first, so the default's lie early.
func (c Comparison) checkpoints() []int {
	days := c.Checkpoints
	if days == nil {
		days = []int{c.TrainDays / 20, c.TrainDays / 5, c.TrainDays / 2}
	}
	days = append([]int{0}, days...)
	slices.Sort(days)
	return slices.DeleteFunc(slices.Compact(days), func(day int) bool { return day == c.TrainDays })
}

// probes returns the middle day of each of a few equal spans of training.
func (c Comparison) probes() (days []int) {
	n := min(c.TrainDays, maxProbes)
	for i := range n {
		days = append(days, 1+(2*i+1)*c.TrainDays/(2*n))
	}
	return days
}

func (c Comparison) standing(arm Arm, runs, baseline []Replicate) Standing {
	s := Standing{Name: arm.Name, Policy: arm.Scenario.Policy, Sees: sees(arm.Scenario), Figures: meanFigures(runs), Funnel: meanFunnel(runs), Runs: runs}
	if !pauses(arm.Scenario) || c.TrainDays == 0 {
		return s
	}
	var curve [][]float64
	for i := range c.checkpoints() {
		curve = append(curve, each(runs, func(r Replicate) float64 { return r.result.Curve[i] }))
	}
	curve = append(curve, scores(runs))
	s.Learning = &Learning{
		Gain:          difference(scores(runs), curve[0]),
		ExploringCost: Estimate(each(runs, func(r Replicate) float64 { return r.result.ExploringCost })),
	}
	for i, day := range append(c.checkpoints(), c.TrainDays) {
		s.Learning.Curve = append(s.Learning.Curve, Checkpoint{day, stat.Mean(curve[i], nil), difference(curve[i], scores(baseline))})
	}
	return s
}

// sees says what the scenario's policy decides from.
func sees(s *scenario.Scenario) string {
	kind, err := drivers.Lookup(s.Plan.Groups[0].Policy)
	if err != nil {
		return "what an outside agent is sent"
	}
	return kind.Sees
}

// Ranked returns the results with the highest earnings first.
func (r *Report) Ranked() []Contender {
	return slices.SortedStableFunc(slices.Values(r.Results), func(a, b Contender) int { return cmp.Compare(b.NetPerHour, a.NetPerHour) })
}
