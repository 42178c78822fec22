package experiment

import (
	"gonum.org/v1/gonum/stat"

	"ridesim/event"
)

// Figures describe a fleet's test days: the score, and the figures that show at whose cost it came.
type Figures struct {
	NetPerHour  float64 `json:"net_per_hour"`
	ServedShare float64 `json:"served_share"`
	WaitMinutes float64 `json:"wait_minutes"`
	EmptyShare  float64 `json:"empty_share"`
	// P10PerHour and Gini describe the spread of drivers' own net earnings per hour.
	P10PerHour float64 `json:"p10_per_hour"`
	Gini       float64 `json:"gini"`
	MeanFare   float64 `json:"mean_fare"`
	// FeesPerDay is the platform's income from the whole fleet.
	FeesPerDay float64 `json:"fees_per_day"`
}

// A Unit says how a figure is spelt.
type Unit string

// The units.
const (
	Money   Unit = "money"
	Share   Unit = "share"
	Minutes Unit = "minutes"
	Index   Unit = "index"
)

// A Metric names one of the [Figures].
type Metric struct {
	// Key is its name in JSON and CSV.
	Key   string `json:"key"`
	Label string `json:"label"`
	Unit  Unit   `json:"unit"`
	field func(*Figures) *float64
}

// Of returns the metric's value.
func (m Metric) Of(f Figures) float64 { return *m.field(&f) }

// Metrics lists all figures, the score first.
var Metrics = []Metric{
	{"net_per_hour", "net/hour", Money, func(f *Figures) *float64 { return &f.NetPerHour }},
	{"served_share", "served", Share, func(f *Figures) *float64 { return &f.ServedShare }},
	{"wait_minutes", "rider wait", Minutes, func(f *Figures) *float64 { return &f.WaitMinutes }},
	{"empty_share", "empty km", Share, func(f *Figures) *float64 { return &f.EmptyShare }},
	{"p10_per_hour", "p10/hour", Money, func(f *Figures) *float64 { return &f.P10PerHour }},
	{"gini", "Gini", Index, func(f *Figures) *float64 { return &f.Gini }},
	{"mean_fare", "mean fare", Money, func(f *Figures) *float64 { return &f.MeanFare }},
	{"fees_per_day", "fees/day", Money, func(f *Figures) *float64 { return &f.FeesPerDay }},
}

func (m Metric) sample(runs []Replicate) []float64 {
	return each(runs, func(r Replicate) float64 { return m.Of(r.Figures) })
}

func scores(runs []Replicate) []float64 { return Metrics[0].sample(runs) }

func meanFigures(runs []Replicate) (f Figures) {
	for _, m := range Metrics {
		*m.field(&f) = stat.Mean(m.sample(runs), nil)
	}
	return f
}

func meanFunnel(runs []Replicate) (s event.Stages) {
	for i, share := range s.Shares() {
		*share.Value = stat.Mean(each(runs, func(r Replicate) float64 { return *r.result.Funnel.Shares()[i].Value }), nil)
	}
	return s
}

func each[T, U any](items []T, f func(T) U) []U {
	values := make([]U, len(items))
	for i, item := range items {
		values[i] = f(item)
	}
	return values
}
