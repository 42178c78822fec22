package event

// HeatInterval is how often the drivers' app refreshes its heat map.
const HeatInterval = 5 * Minute

// A Heat is one heat map. A day has one for each HeatInterval from dawn until
// the next dawn, in order. A map never changes once it is made.
type Heat struct {
	// Requests counts each zone's new requests since the previous map.
	Requests []int32
	// Free counts the drivers who wait in each zone.
	Free []int32
	// Surge is each zone's price in percent of the tariff. It is empty when prices are fixed.
	Surge []int32
	// Slowdown is the weather's travel time, in percent of a dry day's.
	Slowdown int32
	// TypicalPay and TypicalMetres describe the average ride of late, city-wide and before surge.
	TypicalPay    Money
	TypicalMetres int32
}

// appendHeat encodes a count of maps, then for each: slowdown, typical pay,
// typical metres, the length of Surge, and the three lists.
func appendHeat(b []byte, maps []Heat) []byte {
	b = put(b, len(maps))
	for i := range maps {
		h := &maps[i]
		b = put(put(put(put(b, h.Slowdown), h.TypicalPay), h.TypicalMetres), len(h.Surge))
		b = putInts(putInts(putInts(b, h.Requests), h.Free), h.Surge)
	}
	return b
}

// putInts is quick for counts, which nearly all take one byte.
func putInts(b []byte, list []int32) []byte {
	for _, n := range list {
		if uint32(n) < 0x80 {
			b = append(b, byte(n))
		} else {
			b = put(b, n)
		}
	}
	return b
}

func decodeHeat(d *decoder) []Heat {
	maps := make([]Heat, d.below(int32(DayLength/HeatInterval)+1))
	for i := range maps {
		h := &maps[i]
		h.Slowdown, h.TypicalPay, h.TypicalMetres = d.int(), d.money(), d.int()
		priced := d.below(d.zones + 1)
		d.bad = d.bad || priced != 0 && priced != d.zones
		h.Requests, h.Free, h.Surge = d.ints(d.zones), d.ints(d.zones), d.ints(priced)
	}
	return maps
}

func (d *decoder) ints(n int32) []int32 {
	if n == 0 {
		return nil
	}
	list := make([]int32, n)
	for i := range list {
		if d.at < len(d.data) && d.data[d.at] < 0x80 {
			list[i] = int32(d.byte())
		} else {
			list[i] = d.int()
		}
	}
	return list
}
