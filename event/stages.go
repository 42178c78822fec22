package event

// Stages is a [Funnel] as summaries give it: the shares of requests that got so
// far, and the shares lost to each fate on the way.
type Stages struct {
	// Quoted requests were taken by a driver.
	Quoted    float64 `json:"quoted"`
	Booked    float64 `json:"booked"`
	Completed float64 `json:"completed"`

	TooDear         float64 `json:"too_dear"`
	NoDriver        float64 `json:"no_driver"`
	Declined        float64 `json:"declined"`
	TooFar          float64 `json:"too_far"`
	RiderCancelled  float64 `json:"rider_cancelled"`
	DriverCancelled float64 `json:"driver_cancelled"`
}

// Stages returns the funnel in shares.
func (f Funnel) Stages() Stages {
	share := func(first, last Fate) float64 {
		var n int64
		for _, count := range f.ByFate[first : last+1] {
			n += count
		}
		return ratio(n, f.Requests())
	}
	lost := func(fate Fate) float64 { return share(fate, fate) }
	return Stages{
		share(TooFar, Served), share(RiderCancelled, Served), f.ServedShare(),
		lost(TooDear), lost(NoDriver), lost(Declined), lost(TooFar), lost(RiderCancelled), lost(DriverCancelled),
	}
}

// A Share points to one figure of a [Stages], with its name for people.
type Share struct {
	Label string
	Value *float64
}

// Reached lists the stages in order.
func (s *Stages) Reached() []Share {
	return []Share{{"quoted", &s.Quoted}, {"booked", &s.Booked}, {"completed", &s.Completed}}
}

// Lost lists the losses in order.
func (s *Stages) Lost() []Share {
	return []Share{
		{"too dear", &s.TooDear}, {"no driver", &s.NoDriver}, {"declined", &s.Declined}, {"too far", &s.TooFar},
		{"rider cancelled", &s.RiderCancelled}, {"driver cancelled", &s.DriverCancelled},
	}
}

// Shares lists the stages, then the losses.
func (s *Stages) Shares() []Share { return append(s.Reached(), s.Lost()...) }
