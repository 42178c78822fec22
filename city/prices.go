package city

import "ridesim/event"

// Prices are the tariff and a driver's costs, in whole currency units.
type Prices struct {
	BaseFare       float64 `toml:"base_fare" json:"base_fare" min:"0" max:"1000000" doc:"fare for the base distance"`
	BaseKm         float64 `toml:"base_km" json:"base_km" min:"0" max:"100" doc:"distance that the base fare covers"`
	PerKm          float64 `toml:"per_km" json:"per_km" min:"0" max:"100000" doc:"fare for each km past the base distance"`
	PerMinute      float64 `toml:"per_minute" json:"per_minute" min:"0" max:"100000" doc:"fare for each minute that the trip is expected to take"`
	NightSurcharge float64 `toml:"night_surcharge" json:"night_surcharge" min:"0" max:"10" doc:"fraction added to the fare at night: 0.5 adds half"`
	NightFromHour  int     `toml:"night_from_hour" json:"night_from_hour" min:"0" max:"23" doc:"clock hour at which the night surcharge starts"`
	NightToHour    int     `toml:"night_to_hour" json:"night_to_hour" min:"0" max:"23" doc:"clock hour at which the night surcharge ends"`
	Commission     float64 `toml:"commission" json:"commission" min:"0" max:"1" doc:"fraction of each fare that the platform keeps: 0.2 is a fifth"`
	Subscription   float64 `toml:"subscription" json:"subscription" min:"0" max:"1000000" doc:"what a driver pays the platform for each day worked"`
	CostPerKm      float64 `toml:"cost_per_km" json:"cost_per_km" min:"0" max:"100000" doc:"a driver's running cost for each km, with or without a rider"`
}

// Fare returns what a rider pays for a leg that she asks for at a given moment,
// and that usually takes the given time.
func (p *Prices) Fare(leg Leg, usual, at event.Time) event.Money {
	fare := p.BaseFare + float64(max(leg.Km()-p.BaseKm, 0)*p.PerKm) + float64(usual.Minutes()*p.PerMinute)
	if p.Night(at) {
		fare *= 1 + p.NightSurcharge
	}
	return event.ToMoney(fare)
}

// Night reports whether the night surcharge applies.
func (p *Prices) Night(at event.Time) bool {
	hour := at.ClockHour()
	if p.NightFromHour <= p.NightToHour {
		return p.NightFromHour <= hour && hour < p.NightToHour
	}
	return p.NightFromHour <= hour || hour < p.NightToHour
}
