package calibrate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/trips"
)

const (
	tariffTrips = 6000
	// A driver's running cost, as a share of the mean fare for a km: about what it is in Bengaluru.
	assumedCostShare = 0.15
	// A night's fares must be this much higher to count as a surcharge.
	leastSurcharge = 0.03
	// The most that a city may charge as its base fare, and for a km or a minute.
	maxBaseFare, maxRate = 1e6, 1e5
)

// A ride is a fare, and what it may depend on. Minutes are the usual ones, as in a quote.
type ride struct {
	km, minutes, fare float64
	at                event.Time
}

// fitTariff fits the prices. With no traffic, fares do not depend on minutes.
func (f *fitter) fitTariff(m *city.Map, r *traffic) {
	sample := trips.Sample[ride]{Limit: tariffTrips}
	for _, t := range f.onMap(m, f.sample.Items) {
		if t.Fare > 0 && sample.Wants() {
			paid := ride{km: t.Km, fare: t.Fare, at: event.AtClock(hourAt(t.Start), 0)}
			if r != nil {
				paid.minutes = r.minutes(&t)
			}
			sample.Add(paid)
		}
	}
	rides := sample.Items
	if len(rides) < minFitted {
		f.City.Prices = city.Bengaluru().Prices
		f.assume("tariff_assumed", "fare", "Too few trips have a fare and a length, so the prices are Bengaluru's, and earnings mean little.", "prices")
		return
	}
	// A surcharge blurs the tariff, and the tariff is needed to see the surcharge.
	prices := fitMeter(rides, city.Prices{})
	for range 2 {
		if prices = fitNight(rides, prices); prices.NightSurcharge > 0 {
			prices = fitMeter(rides, prices)
		}
	}
	if prices.BaseFare == maxBaseFare || max(prices.PerKm, prices.PerMinute) == maxRate {
		f.Fit.Warnings.Add("tariff_capped", "The fares are above the highest tariff that a city can have, so simulated ones are too low. Divide them by 1,000, and import again.")
	}
	var km, fares, miss float64
	for _, ride := range rides {
		km, fares, miss = km+ride.km, fares+ride.fare, miss+math.Abs(ride.fare-ride.quote(&prices))
	}
	prices.CostPerKm = Round(min(assumedCostShare*fares/km, maxRate), 2)
	f.City.Prices = prices
	f.cite(city.Fitted, fmt.Sprintf("By least absolute error, so that flat fares and surges count for little. The mean error is %.0f%% of the mean fare.", 100*miss/fares),
		"prices.base_fare", "prices.base_km", "prices.per_km", "prices.per_minute", "prices.night_surcharge", "prices.night_from_hour", "prices.night_to_hour")
	f.cite(city.Assumed, fmt.Sprintf("Trips do not show a driver's costs. Running cost is %.0f%% of the mean fare for a km, and the platform takes nothing.", 100*assumedCostShare),
		"prices.cost_per_km", "prices.commission", "prices.subscription")
}

func (r ride) quote(p *city.Prices) float64 {
	return p.Fare(city.Leg{Metres: int32(math.Round(1000 * r.km))}, event.Time(math.Round(60*r.minutes)), r.at).Units()
}

// fitMeter fits the tariff to fares less the night surcharge of p. A base
// distance, and then a rate for minutes, must each be clearly better than none.
func fitMeter(rides []ride, p city.Prices) city.Prices {
	const clearly = 0.97
	var best city.Prices
	least := math.Inf(1)
	for _, byMinute := range []bool{false, true} {
		try := func(baseKm, margin float64) {
			p.BaseKm = baseKm
			if miss := fitRates(rides, &p, byMinute); miss < least {
				best, least = p, miss*margin
			}
		}
		try(0, clearly)
		for halves := 1.0; halves <= 10; halves++ {
			try(halves/2, 1)
		}
		if tenths := math.Round(10 * best.BaseKm); tenths > 0 {
			for _, step := range []float64{-2, -1, 1, 2} {
				try((tenths+step)/10, 1)
			}
		}
		least *= clearly
	}
	return best
}

// fitRates sets the base fare and the rates for a km and a minute, none below
// zero, and returns the total absolute error. It reweights least squares.
func fitRates(rides []ride, p *city.Prices, byMinute bool) (miss float64) {
	const terms, rounds = 3, 12
	xs, ys, mean := make([][terms]float64, len(rides)), make([]float64, len(rides)), 0.0
	for i, r := range rides {
		if xs[i], ys[i] = [terms]float64{1, max(r.km-p.BaseKm, 0), r.minutes}, r.fare; p.Night(r.at) {
			ys[i] /= 1 + p.NightSurcharge
		}
		if !byMinute {
			xs[i][2] = 0
		}
		mean += ys[i] / float64(len(rides))
	}
	var rates [terms]float64
	for range rounds {
		var normal [terms * terms]float64
		var target [terms]float64
		for i, x := range xs {
			residual := math.Abs(ys[i] - rates[0] - rates[1]*x[1] - rates[2]*x[2])
			weight := 1 / max(residual, mean/1e4)
			for j := range terms {
				target[j] += weight * x[j] * ys[i]
				for k := range terms {
					normal[j*terms+k] += weight * x[j] * x[k]
				}
			}
		}
		copy(rates[:], solveNonNegative(mat.NewDense(terms, terms, normal[:]), mat.NewVecDense(terms, target[:])))
	}
	// Rates that add under a thousandth to the fare are noise.
	tidy := func(rate, units, most float64) float64 {
		if rate*units < mean/1000 {
			return 0
		}
		return Round(min(rate, most), 4)
	}
	p.BaseFare, p.PerKm, p.PerMinute = tidy(rates[0], 1, maxBaseFare), tidy(rates[1], 5, maxRate), tidy(rates[2], 15, maxRate)
	// Fares are rounded to hundredths, so no fit is better than that.
	for _, r := range rides {
		miss += max(math.Abs(r.fare-r.quote(p)), 0.01)
	}
	return miss
}

// solveNonNegative solves normal equations with no unknown below zero, by
// trying each set of unknowns that could be free.
func solveNonNegative(normal *mat.Dense, target *mat.VecDense) []float64 {
	n := target.Len()
	best, most := make([]float64, n), 0.0
	for free := 1; free < 1<<n; free++ {
		a, b, x := mat.DenseCopyOf(normal), mat.VecDenseCopyOf(target), mat.NewVecDense(n, nil)
		for j := range n {
			if free>>j&1 == 0 {
				a.SetRow(j, make([]float64, n))
				a.SetCol(j, make([]float64, n))
				a.Set(j, j, 1)
				b.SetVec(j, 0)
			}
		}
		if x.SolveVec(a, b) == nil && mat.Min(x) >= 0 && mat.Dot(x, b) > most {
			best, most = x.RawVector().Data, mat.Dot(x, b)
		}
	}
	return best
}

// fitNight finds the hours around 02:00 in which fares stand out from the rest, if they do.
func fitNight(rides []ride, p city.Prices) city.Prices {
	p.NightSurcharge, p.NightFromHour, p.NightToHour = 0, 0, 0
	var byHour [24][]float64
	for _, r := range rides {
		byHour[r.at.ClockHour()] = append(byHour[r.at.ClockHour()], r.fare/max(r.quote(&p), 0.01))
	}
	var levels [24]float64
	for hour := range byHour {
		levels[hour] = trips.Median(byHour[hour])
	}
	best, most := p, 0.0
	for from := 18; from <= 24+2; from++ {
		for p.NightFromHour, p.NightToHour = from%24, 3; p.NightToHour <= 8; p.NightToHour++ {
			var day, night ratio
			for hour, level := range levels {
				n := float64(len(byHour[hour]))
				if p.Night(event.AtClock(hour, 0)) {
					night.add(n*level, n)
				} else {
					day.add(n*level, n)
				}
			}
			if min(day.expected, night.expected) < minFitted {
				continue
			}
			// The step that explains the most variance wins.
			surcharge := night.observed/night.expected/(day.observed/day.expected) - 1
			step := night.observed/night.expected - day.observed/day.expected
			if explained := step * step * day.expected * night.expected; surcharge > leastSurcharge && explained > most {
				best, most = p, explained
				best.NightSurcharge = math.Round(100*min(surcharge, 10)) / 100
			}
		}
	}
	return best
}
