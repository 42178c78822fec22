package drivers

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ridesim/city"
	"ridesim/event"
)

// slowProspect sums every map and every near zone afresh.
func slowProspect(m *city.Map, s Smoothing, heat []event.Heat, zone event.Zone) (demand, wait float64) {
	var zones []event.Zone
	for z := range event.Zone(m.Zones()) {
		zones = append(zones, z)
	}
	weight := func(z event.Zone) float64 {
		if z == zone {
			return 1
		}
		return max(1-m.Leg(zone, z).Seconds.Minutes()/s.ReachMinutes, 0)
	}
	slices.SortStableFunc(zones, func(a, b event.Zone) int { return cmp.Compare(weight(b), weight(a)) })
	share := func(age int, halfLife float64) float64 {
		return math.Exp2(-5*float64(age)/halfLife) - math.Exp2(-5*float64(age+1)/halfLife)
	}
	supply := herself
	for _, z := range zones[:nearZones] {
		demand += weight(z) * leastDemand
		for i, h := range heat {
			demand += weight(z) * share(len(heat)-1-i, s.DemandHalfLife) * float64(h.Requests[z]) / 5
			supply += weight(z) * share(len(heat)-1-i, s.SupplyHalfLife) * float64(h.Free[z])
		}
	}
	var latest, smoothed float64
	for i, h := range heat {
		latest = float64(sum(h.Requests))
		smoothed += share(len(heat)-1-i, s.DemandHalfLife) * latest
	}
	demand *= math.Pow((latest+fewRequests)/(smoothed+fewRequests), s.Trend)
	return demand, supply / demand
}

func sum(counts []int32) (total int32) {
	for _, n := range counts {
		total += n
	}
	return total
}

func TestOutlooksMatchASlowSum(t *testing.T) {
	m, err := city.Bengaluru().Map()
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range []Smoothing{DefaultSmoothing(), {0.1, 0.1, 0, 1}, {1440, 1440, 240, 2}, {60, 6, 22, 1.5}} {
		var o outlooks
		for day := range 2 { // the second uses the memory of the first
			heat := make([]event.Heat, 30)
			for i := range heat {
				for range m.Zones() {
					heat[i].Requests = append(heat[i].Requests, random.Int32N(3))
					heat[i].Free = append(heat[i].Free, random.Int32N(4))
				}
			}
			o.ready = o.ready[:0]
			for _, index := range []int{0, 12, 29, 5} {
				o.extend(m, &s, heat[:index+1])
				requests, free := float64(sum(heat[index].Requests)), float64(sum(heat[index].Free))
				if got, want := o.ready[index].Busy, (requests+1)/(requests+free+2); got != want {
					t.Fatalf("day %d, map %d: the city is %v busy, want %v", day, index, got, want)
				}
				for zone := event.Zone(4); int(zone) < m.Zones(); zone += 20 {
					got := o.ready[index].Around(zone)
					demand, wait := slowProspect(m, s, heat[:index+1], zone)
					if !(math.Abs(float64(got.Demand)/demand-1) < 1e-3 && math.Abs(float64(got.Wait)/wait-1) < 1e-3) {
						t.Fatalf("%+v, day %d, map %d, zone %d: got %+v, want %v and %v", s, day, index, zone, got, demand, wait)
					}
				}
			}
		}
	}
}
