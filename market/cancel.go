package market

import (
	"ridesim/city"
	"ridesim/event"
)

// Cancellations are the ways in which a ride that a driver took can fall through.
// Each grows likelier with the length of the pickup.
type Cancellations struct {
	PickupLimitMinutes float64 `toml:"pickup_limit_minutes" min:"0" max:"240" doc:"the longest pickup that a rider books: evenly from half to one and a half times this; 0 is no limit"`
	RiderCancelRate    float64 `toml:"rider_cancel_rate" min:"0" max:"1" doc:"cancellations by riders per minute of pickup: 0.02 ends about a tenth of 5-minute pickups"`
	DriverCancelRate   float64 `toml:"driver_cancel_rate" min:"0" max:"1" doc:"the same for drivers"`
}

// tooFar reports whether a rider refuses the pickup time that she is quoted.
func (m *Market) tooFar(r *openRequest, from event.Zone) bool {
	return m.PickupLimitMinutes > 0 &&
		m.pace.Time(m.City.Leg(from, r.Origin)).Minutes() > m.PickupLimitMinutes*(0.5+r.key.With(drawPickupLimit).Float())
}

// cancelled reports whether a booking is called off before the pickup, and if so
// ends it. The driver stops in the zone she left or the rider's, whichever is nearer.
func (m *Market) cancelled(r *openRequest, request *event.Request, pickup city.Leg) bool {
	whole := request.Pickup
	for _, side := range [...]struct {
		rate float64
		draw int
		fate event.Fate
	}{{m.RiderCancelRate, drawRiderCancels, event.RiderCancelled}, {m.DriverCancelRate, drawDriverCancels, event.DriverCancelled}} {
		if side.rate > 0 {
			if after := 60 * r.key.With(side.draw).Exponential() / side.rate; after < float64(request.Pickup) {
				request.Fate, request.Pickup = side.fate, event.Time(after)
			}
		}
	}
	if request.Fate == event.Served {
		return false
	}
	stop, metres := m.drivers[request.Driver].zone, int32(int64(pickup.Metres)*int64(request.Pickup)/int64(whole))
	if 2*metres >= pickup.Metres {
		stop = r.Origin
	}
	m.drive(request.Driver, stop, request.Pickup, event.Cancelled, metres, 0).Request = r.id
	return true
}
