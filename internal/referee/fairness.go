package referee

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"ridesim/event"
)

// maxTrend is in standard errors. A fair market passes it once in 16,000 tries.
const maxTrend = 4

// Fair checks that net earnings per hour neither rise nor fall with a driver's
// id, over some days of a fleet that follows one policy.
func (r *Referee) Fair(days ...*event.Day) error {
	work := make([]event.Work, len(days[0].Tapes))
	for _, day := range days {
		shifts, err := decode(day, r.Map.Zones())
		if err != nil {
			return err
		}
		for i := range shifts {
			work[i].Add(shifts[i].Work())
		}
	}
	ids, incomes := make([]float64, len(work)), make([]float64, len(work))
	for i := range work {
		ids[i], incomes[i] = float64(i), work[i].NetPerHour()
	}
	if correlation := stat.Correlation(ids, incomes, nil); math.Abs(correlation)*math.Sqrt(float64(len(work)-1)) > maxTrend {
		return fmt.Errorf("%w: their correlation over %d drivers is %.2f", ErrUnfair, len(work), correlation)
	}
	return nil
}
