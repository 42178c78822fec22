package market

import (
	"cmp"
	"math"

	"ridesim/event"
	"ridesim/internal/exact"
)

// Surge sets each zone's price by the balance of riders and drivers around it.
type Surge struct {
	SurgeCap        float64 `toml:"surge_cap" min:"1" max:"10" doc:"the highest price, as a multiple of the tariff; 1 turns surge off"`
	SurgeFloor      float64 `toml:"surge_floor" min:"0.1" max:"10" doc:"the lowest price while surge is on"`
	SurgeSlope      float64 `toml:"surge_slope" min:"0" max:"10" doc:"what the price gains for each request per free driver past the first, counted near a zone over five minutes"`
	PriceElasticity float64 `toml:"price_elasticity" min:"0" max:"10" doc:"at a multiple m of the tariff, a share m^-elasticity of riders stay"`
}

func percent(multiple float64) int32 { return int32(math.Round(100 * multiple)) }

// stayingShares returns the share of riders who accept each price in percent, or nil if prices are fixed.
func (s *Surge) stayingShares() []float64 {
	if s.SurgeCap == 1 {
		return nil
	}
	shares := make([]float64, percent(s.SurgeCap)+1)
	for price := range shares {
		shares[price] = 1
		if price > 100 {
			shares[price] = exact.Exp(-s.PriceElasticity * exact.Log(float64(price)/100))
		}
	}
	return shares
}

// surgePrices returns the prices for a new heat map. Each goes half of the way
// from the last map's to its target, so that one busy spell does not swing it.
func (m *Market) surgePrices(h *event.Heat) []int32 {
	if m.staying == nil {
		return nil
	}
	prices, floor, ceiling := make([]int32, len(m.near)), m.SurgeFloor, m.SurgeCap
	for z, near := range m.near {
		requests, free := int32(1), int32(1)
		for _, n := range near {
			requests, free = requests+h.Requests[n], free+h.Free[n]
		}
		target := percent(min(max(1+float64(m.SurgeSlope*(float64(requests)/float64(free)-1)), floor), ceiling))
		last := target
		if maps := m.heat.maps; len(maps) > 0 {
			last = maps[len(maps)-1].Surge[z]
		}
		prices[z] = last + (target-last+int32(cmp.Compare(target, last)))/2
	}
	return prices
}

// quote puts a new request's fare at the price on the latest heat map, and
// reports whether the rider stays. One who stays at a price stays at any below it.
func (m *Market) quote(r *event.Request, rider exact.Key) (stays bool) {
	price := m.heat.maps[len(m.heat.maps)-1].Surge[r.Origin]
	r.Fare = event.Money(min((int64(r.Fare)*int64(price)+50)/100, int64(event.MaxMoney)))
	return rider.With(drawPrice).Float() < m.staying[price]
}
