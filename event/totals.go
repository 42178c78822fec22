package event

// Work sums the steps of one shift or of many. Amounts are in hundredths, as [Money] is.
type Work struct {
	Fare, Fee, Cost         int64
	Seconds                 int64
	EmptyMetres, PaidMetres int64
	Rides                   int64
	// Transitions counts decisions other than Rest; Explored, those made to explore.
	Transitions, Explored int64
}

// AddStep adds one step. Seconds is right once each shift begun has ended.
func (w *Work) AddStep(t *Turn, d *Decision) {
	if last := &t.Last; last.Result >= Moved {
		w.Fare += int64(last.Fare)
		w.Fee += int64(last.Fee)
		w.Cost += int64(last.Cost)
		w.EmptyMetres += int64(last.EmptyMetres)
		w.PaidMetres += int64(last.PaidMetres)
		if last.Result == Rode {
			w.Rides++
		}
	}
	if t.Stage == Ending {
		w.Fee += int64(t.Homeward.Fee)
		w.Cost += int64(t.Homeward.Cost)
		w.EmptyMetres += int64(t.Homeward.Metres)
		w.Seconds += int64(t.Time + t.Homeward.Seconds)
		return
	}
	if t.Stage == Starting {
		w.Seconds -= int64(t.Time)
	}
	w.Transitions++
	if d.Reason == Exploring {
		w.Explored++
	}
}

// Add adds other work.
func (w *Work) Add(o Work) {
	*w = Work{
		w.Fare + o.Fare, w.Fee + o.Fee, w.Cost + o.Cost, w.Seconds + o.Seconds,
		w.EmptyMetres + o.EmptyMetres, w.PaidMetres + o.PaidMetres,
		w.Rides + o.Rides, w.Transitions + o.Transitions, w.Explored + o.Explored,
	}
}

// SumWork adds up the work of several shifts.
func SumWork(works []Work) (sum Work) {
	for _, w := range works {
		sum.Add(w)
	}
	return sum
}

// Net returns fares less fees and running costs, in whole currency units.
func (w Work) Net() float64 { return float64(w.Fare-w.Fee-w.Cost) / 100 }

// Hours returns the time worked, the drive home included.
func (w Work) Hours() float64 { return float64(w.Seconds) / float64(Hour) }

// NetPerHour returns the score: net earnings per hour worked.
func (w Work) NetPerHour() float64 { return ratio(w.Net(), w.Hours()) }

// EmptyShare returns the share of distance driven with no rider.
func (w Work) EmptyShare() float64 { return ratio(w.EmptyMetres, w.EmptyMetres+w.PaidMetres) }

// ExploredShare returns the share of decisions made to explore.
func (w Work) ExploredShare() float64 { return ratio(w.Explored, w.Transitions) }

// A Funnel sums requests by how they ended.
type Funnel struct {
	ByFate [Fates]int64
	// WaitSeconds sums the time from request to pickup of those served.
	WaitSeconds int64
}

// Count returns the funnel of some requests.
func Count(requests []Request) (f Funnel) {
	for i := range requests {
		r := &requests[i]
		f.ByFate[r.Fate]++
		if r.Fate == Served {
			f.WaitSeconds += int64(r.Waited + r.Pickup)
		}
	}
	return f
}

// Add adds another funnel.
func (f *Funnel) Add(o Funnel) {
	for fate, n := range o.ByFate {
		f.ByFate[fate] += n
	}
	f.WaitSeconds += o.WaitSeconds
}

// Requests counts all requests.
func (f Funnel) Requests() (n int64) {
	for _, count := range f.ByFate {
		n += count
	}
	return n
}

// ServedShare returns the share of requests served.
func (f Funnel) ServedShare() float64 { return ratio(f.ByFate[Served], f.Requests()) }

// WaitMinutes returns a served rider's mean wait from request to pickup.
func (f Funnel) WaitMinutes() float64 { return ratio(f.WaitSeconds, 60*f.ByFate[Served]) }

// Totals sums a day or several, for drivers and riders.
type Totals struct {
	Work
	Funnel
}

// Add adds other totals.
func (t *Totals) Add(o Totals) {
	t.Work.Add(o.Work)
	t.Funnel.Add(o.Funnel)
}

// ratio is 0 where there is nothing to divide by.
func ratio[N int64 | float64](a, b N) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}
