package experiment

import (
	"context"
	"math"
	"slices"

	"ridesim/event"
	"ridesim/internal/engine"
)

// A replicate is a job under way. Only tables outlive a day, and a frozen day
// leaves them as they were, so it can run frozen days in the middle of training
// without changing the run.
type replicate struct {
	Job
	engine    *engine.Engine
	trainDays int
	result    Result
}

func (r *replicate) measure(ctx context.Context) error {
	if err := r.train(ctx); err != nil {
		return err
	}
	test, err := r.test(ctx, r.chain)
	if err != nil {
		return err
	}
	r.result.Figures, r.result.Funnel = test.figures(), test.Stages()
	for _, cut := range r.Cuts {
		first, rest := event.SumWork(test.byDriver[:cut]), event.SumWork(test.byDriver[cut:])
		r.result.Splits = append(r.result.Splits, Split{first.NetPerHour(), rest.NetPerHour()})
	}
	return nil
}

func (r *replicate) train(ctx context.Context) error {
	var frozen, exploring event.Work
	for number := 1; number <= r.trainDays; number++ {
		if slices.Contains(r.Checkpoints, number-1) {
			test, err := r.test(ctx, func(*event.Day) {})
			if err != nil {
				return err
			}
			r.result.Curve = append(r.result.Curve, test.NetPerHour())
		}
		probed := slices.Contains(r.Probes, number)
		if probed {
			day, err := r.frozen(ctx, number)
			if err != nil {
				return err
			}
			frozen.Add(day.Totals.Work)
		}
		day, err := r.engine.Day(ctx, number)
		if err != nil {
			return err
		}
		r.chain(&day.Day)
		if probed {
			exploring.Add(day.Totals.Work)
		}
	}
	r.result.ExploringCost = frozen.NetPerHour() - exploring.NetPerHour()
	return nil
}

// frozen runs a training day's date as the first test day, on which nobody explores or learns.
func (r *replicate) frozen(ctx context.Context, number int) (*engine.Report, error) {
	back := event.Date(r.trainDays + 1 - number)
	r.engine.Start -= back
	defer func() { r.engine.Start += back }()
	return r.engine.Day(ctx, r.trainDays+1)
}

// test runs the test days with the tables as they are.
func (r *replicate) test(ctx context.Context, onDay func(*event.Day)) (*tally, error) {
	t := &tally{byDriver: make([]event.Work, r.engine.Plan.Drivers())}
	for i := range r.TestDays {
		day, err := r.engine.Day(ctx, r.trainDays+1+i)
		if err != nil {
			return nil, err
		}
		t.add(day)
		onDay(&day.Day)
	}
	return t, nil
}

func (r *replicate) chain(day *event.Day) {
	r.result.Digest = day.Link(r.result.Digest)
}

// A tally sums test days.
type tally struct {
	event.Totals
	byDriver []event.Work
	days     int
}

func (t *tally) add(day *engine.Report) {
	t.Add(day.Totals)
	for i, work := range day.Work {
		t.byDriver[i].Add(work)
	}
	t.days++
}

func (t *tally) figures() Figures {
	incomes := each(t.byDriver, event.Work.NetPerHour)
	slices.Sort(incomes)
	return Figures{
		NetPerHour: t.NetPerHour(), ServedShare: t.ServedShare(), WaitMinutes: t.WaitMinutes(), EmptyShare: t.EmptyShare(),
		P10PerHour: incomes[(len(incomes)-1)/10], Gini: gini(incomes),
		MeanFare: float64(t.Fare) / float64(100*max(t.Rides, 1)), FeesPerDay: float64(t.Fee) / float64(100*t.days),
	}
}

// gini returns the Gini coefficient of sorted incomes. It divides by their
// absolute sum, which keeps it from 0 to 1 when some drivers make a loss.
func gini(sorted []float64) float64 {
	var gaps, size float64
	for i, income := range sorted {
		gaps += float64(float64(2*i+1-len(sorted)) * income)
		size += math.Abs(income)
	}
	if size == 0 {
		return 0
	}
	return gaps / (float64(len(sorted)) * size)
}
