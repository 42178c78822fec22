package event

import "slices"

// A Request is one rider's wish to travel, and how it ended.
type Request struct {
	Time                Time
	Origin, Destination Zone
	Metres              int32
	// Fare is the price she was quoted, and paid if served.
	Fare Money
	Fate Fate
	// Waited is how long it took to be booked, or to give up.
	Waited Time
	// Driver is who booked it. Pickup is her drive to the rider, or until the cancellation.
	Driver Driver
	Pickup Time
	// Trip is the time with the rider aboard.
	Trip Time
}

// A Fate is how a request ended.
type Fate uint8

const (
	// Open is the fate of a request that has not ended. It is never logged.
	Open Fate = iota
	// TooDear means that the rider saw the price and left.
	TooDear
	// NoDriver means that nobody was free nearby before the rider left.
	NoDriver
	// Declined means that drivers saw it and none took it before the rider left.
	Declined
	// TooFar means that a driver took it and the rider refused the pickup time.
	TooFar
	// RiderCancelled means that the rider called off the booking.
	RiderCancelled
	// DriverCancelled means that the driver called off the booking.
	DriverCancelled
	// Served means that the rider arrived.
	Served
	// Fates is the number of fates.
	Fates
)

func (f Fate) String() string {
	return [Fates]string{"open", "too_dear", "no_driver", "declined", "too_far", "rider_cancelled", "driver_cancelled", "served"}[f]
}

// Booked reports whether a driver set out for the rider.
func (f Fate) Booked() bool { return f >= RiderCancelled }

// appendRequests encodes requests that are in order of time. Each is its fate,
// seconds since the one before, origin, destination, metres, fare and wait;
// then, if booked, driver, pickup and trip.
func appendRequests(b []byte, requests []Request) []byte {
	var previous Time
	for i := range requests {
		r := &requests[i]
		b = put(append(b, byte(r.Fate)), r.Time-previous)
		b = put(put(put(put(put(b, r.Origin), r.Destination), r.Metres), r.Fare), r.Waited)
		if r.Fate.Booked() {
			b = put(put(put(b, r.Driver), r.Pickup), r.Trip)
		}
		previous = r.Time
	}
	return b
}

func decodeRequests(d *decoder, requests []Request, drivers int) []Request {
	if cap(requests)-len(requests) < RequestsPerBlock {
		requests = slices.Grow(requests, len(requests)+min(RequestsPerBlock, len(d.data))) // doubling copies least
	}
	var now Time
	for d.more() {
		fate := Fate(d.below(int32(Fates)))
		now += Time(d.below(int32(DayLength - now)))
		r := Request{Fate: fate, Time: now, Origin: d.zone(), Destination: d.zone(), Metres: d.int(), Fare: d.money(), Waited: d.time()}
		d.bad = d.bad || fate == Open
		if fate.Booked() {
			r.Driver, r.Pickup, r.Trip = Driver(d.below(int32(drivers))), d.time(), d.time()
		}
		requests = append(requests, r)
	}
	return requests
}
