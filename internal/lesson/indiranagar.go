package lesson

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/exact"
	"ridesim/learner"
)

// IndiranagarDefaults has no rewards, because the city sets them.
func IndiranagarDefaults() Settings {
	return Settings{Episodes: 1500, Alpha: 0.03, Gammas: []float64{0.9, 0.5, 0.99}, Epsilon: 0.5, Seed: 1}
}

const (
	// GammaMinutes is the time that γ discounts, in the city.
	GammaMinutes = 10
	// TestEvenings is how many other evenings the true values are the mean of.
	TestEvenings = 2000
	// requestsPerDay is the default scenario's.
	requestsPerDay = 18_000

	monday event.Date = 4 // any weekday will do
)

var (
	sixForty = event.AtClock(18, 40)
	// The old airport road runs through the ward of HAL Airport.
	choices = []struct{ action, place string }{{"stay", "Indiranagar"}, {"Domlur", "Domlur"}, {"airport road", "HAL Airport"}}
)

// Indiranagar is one driver's choice at 18:40, evening after evening. She drives
// to a ward, takes the first request that starts there, and is done.
type Indiranagar struct {
	Settings Settings `json:"settings"`
	Currency string   `json:"currency"`
	Choices  []Choice `json:"choices"`
	// Evenings tells what happened in each of Episodes.
	Episodes []Episode `json:"episodes"`
	Evenings []Evening `json:"evenings"`
	ByGamma  []Verdict `json:"by_gamma"`
}

// A Choice is a ward to wait in. Its means are over the test evenings.
type Choice struct {
	Action          string  `json:"action"`
	Cell            string  `json:"cell"`
	Ward            string  `json:"ward"`
	Km              float64 `json:"km"`
	Minutes         float64 `json:"minutes"`
	Cost            float64 `json:"cost"`
	RequestsPerHour float64 `json:"requests_per_hour"`
	MeanWait        float64 `json:"mean_wait_minutes"`
	MeanNet         float64 `json:"mean_net_fare"`

	zone    event.Zone
	arrives event.Time
}

// An Evening is what came of one choice.
type Evening struct {
	Action string `json:"action"`
	// Minutes is the drive and the wait. Net is the fare less the ride's costs.
	Minutes float64 `json:"minutes"`
	To      string  `json:"to"`
	Km      float64 `json:"km"`
	Fare    float64 `json:"fare"`
	Net     float64 `json:"net"`
}

// A Verdict holds, by choice, what she learned at one γ and what is true.
type Verdict struct {
	Gamma   float64   `json:"gamma"`
	Learned []float64 `json:"learned"`
	Tries   []int     `json:"tries"`
	// True is the mean return over the test evenings, and Margin half its 95% interval.
	True   []float64 `json:"true"`
	Margin []float64 `json:"margin"`
}

// RunIndiranagar runs the lesson. An error is a fault in the settings.
func RunIndiranagar(s Settings) (*Indiranagar, error) {
	if err := cmp.Or(s.check(0, 0, "no numbers here"), within("--gamma", 0.01, 1, s.Gammas...)); err != nil {
		return nil, err
	}
	model, err := city.Bengaluru().Build()
	if err != nil {
		return nil, err
	}
	l := &Indiranagar{Settings: s, Currency: model.Currency}
	if l.Choices, err = listChoices(model); err != nil {
		return nil, err
	}
	training, tests := l.sample(model, exact.NewKey(s.Seed, "evenings"), s.Episodes), l.sample(model, exact.NewKey(0, "test evenings"), TestEvenings)
	for _, evening := range tests {
		for i := range l.Choices {
			c := &l.Choices[i]
			c.MeanWait += (evening[i].Minutes - c.Minutes) / TestEvenings
			c.MeanNet += evening[i].Net / TestEvenings
		}
	}
	for i, gamma := range s.Gammas {
		p, episodes, lived := l.learn(gamma, training)
		if i == 0 {
			l.Episodes, l.Evenings = episodes, lived
		}
		l.ByGamma = append(l.ByGamma, l.judge(gamma, p, tests))
	}
	return l, nil
}

func listChoices(m *city.Model) (list []Choice, err error) {
	for i, choice := range choices {
		c := Choice{Action: choice.action, Cell: "18:40," + choice.action, arrives: sixForty}
		if c.zone, err = m.Find(choice.place); err != nil {
			return nil, fmt.Errorf("the built-in city has changed: %w", err)
		}
		if i > 0 {
			leg := m.Leg(list[0].zone, c.zone)
			c.Km, c.arrives = leg.Km(), sixForty+m.Pace(monday, sixForty).Time(leg)
		}
		c.Ward, c.Minutes, c.Cost = m.Places[c.zone].Name, (c.arrives - sixForty).Minutes(), c.Km*m.City.Prices.CostPerKm
		c.RequestsPerHour = requestsPerDay * m.Rate(c.zone, false, c.arrives.ClockHour())
		list = append(list, c)
	}
	return list, nil
}

// sample draws dry weekday evenings, and returns what each choice would bring on each.
func (l *Indiranagar) sample(m *city.Model, key exact.Key, count int) [][]Evening {
	evenings, prices := make([][]Evening, count), &m.City.Prices
	var riders []city.Rider
	for n := range evenings {
		riders = m.Riders(riders[:0], key.With(n), &city.Conditions{Date: monday, Level: 1}, requestsPerDay, sixForty)
		for _, c := range l.Choices {
			e := Evening{Action: c.Action, To: "nowhere", Minutes: (event.DayLength - sixForty).Minutes()} // if nobody comes
			for _, r := range riders {
				if r.Origin == c.zone && r.Time >= c.arrives {
					leg := m.Leg(r.Origin, r.Destination)
					e.Minutes, e.To, e.Km = (r.Time - sixForty).Minutes(), m.Places[r.Destination].Name, leg.Km()
					e.Fare = prices.Fare(leg, m.Pace(monday, r.Time).Time(leg), r.Time).Units()
					e.Net = e.Fare*(1-prices.Commission) - e.Km*prices.CostPerKm
					break
				}
			}
			evenings[n] = append(evenings[n], e)
		}
	}
	return evenings
}

// learn lives through the evenings. A choice pays only its cost; the fare is the next step's reward.
func (l *Indiranagar) learn(gamma float64, evenings [][]Evening) (p *pupil, episodes []Episode, lived []Evening) {
	w := world{[]state{{name: "18:40"}}, func(state, action int) outcome {
		if state > 0 {
			return outcome{reward: lived[len(lived)-1].Net, next: end}
		}
		e := evenings[len(lived)][action]
		lived = append(lived, e)
		return outcome{-l.Choices[action].Cost, e.Minutes, 1 + action}
	}}
	for i, c := range l.Choices {
		w.states[0].actions = append(w.states[0].actions, c.Action)
		w.states = append(w.states, state{choices[i].place, []string{"ride"}})
	}
	settings := learner.Textbook(l.Settings.Alpha, 1, l.Settings.Epsilon)
	if gamma < 1 {
		settings.HalfLife = -GammaMinutes / math.Log2(gamma)
	}
	p = newPupil(w, settings, exact.NewKey(l.Settings.Seed, "indiranagar"))
	episodes = p.record(len(evenings))
	return p, episodes, lived
}

func (l *Indiranagar) judge(gamma float64, p *pupil, tests [][]Evening) Verdict {
	v, returns := Verdict{Gamma: gamma}, make([]float64, len(tests))
	for i, c := range l.Choices {
		for n, evening := range tests {
			returns[n] = p.agent.Discount(evening[i].Minutes)*evening[i].Net - c.Cost
		}
		mean, spread := stat.MeanStdDev(returns, nil)
		v.True, v.Margin = append(v.True, mean), append(v.Margin, 1.96*stat.StdErr(spread, TestEvenings))
		v.Learned, v.Tries = append(v.Learned, p.agent.Table.Value(int32(i))), append(v.Tries, p.agent.Table.Visits(int32(i)))
	}
	return v
}
