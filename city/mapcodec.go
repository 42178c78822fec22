package city

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"

	"ridesim/event"
)

var errMalformedMap = errors.New("malformed city map")

// Marshal encodes the map for logs and workers:
//
//	uvarint n | n bytes of JSON: all but the legs | for each leg: varint metres, varint seconds
//
// A leg below the diagonal is stored as its difference from the leg back.
func (m *Map) Marshal() []byte {
	head, err := json.Marshal(m)
	if err != nil {
		panic(err) // A map that was built or parsed holds only finite numbers.
	}
	data := make([]byte, 0, len(head)+4*len(m.Legs)+binary.MaxVarintLen64)
	data = append(binary.AppendUvarint(data, uint64(len(head))), head...)
	for from := range m.Places {
		for to := range m.Places {
			leg, base := m.Legs[from*m.Zones()+to], m.baseLeg(from, to)
			data = binary.AppendVarint(data, int64(leg.Metres-base.Metres))
			data = binary.AppendVarint(data, int64(leg.Seconds-base.Seconds))
		}
	}
	return data
}

func (m *Map) baseLeg(from, to int) Leg {
	if to < from {
		return m.Legs[to*m.Zones()+from]
	}
	return Leg{}
}

// ParseMap decodes what Marshal wrote. Every index in a map that it returns is in range.
func ParseMap(data []byte) (*Map, error) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) || size > 2*MaxFileBytes {
		return nil, errMalformedMap
	}
	head, data := data[n:n+int(size)], data[n+int(size):]
	m := new(Map)
	if json.Unmarshal(head, m) != nil || !m.validHead() || len(data) < 2*m.Zones()*m.Zones() {
		return nil, errMalformedMap
	}
	ok := true
	next := func(base, limit int64) int64 {
		change, n := binary.Varint(data)
		ok = ok && n > 0 && -base < change && change <= limit-base
		data = data[max(n, 0):]
		return base + change
	}
	m.Legs = make([]Leg, m.Zones()*m.Zones())
	for from := range m.Places {
		for to := range m.Places {
			base := m.baseLeg(from, to)
			metres := next(int64(base.Metres), maxMetres)
			m.Legs[from*m.Zones()+to] = Leg{int32(metres), event.Time(next(int64(base.Seconds), int64(maxSeconds)))}
		}
	}
	if !ok || len(data) > 0 {
		return nil, errMalformedMap
	}
	return m, nil
}

func (m *Map) validHead() bool {
	zones := m.Zones()
	if zones == 0 || zones > MaxZones || len(m.Moves) != zones || m.Regions > min(zones, 256) {
		return false
	}
	texts := []string{m.Name, m.Currency}
	for zone, place := range m.Places {
		badMove := func(to event.Zone) bool { return int(to) >= zones || int(to) == zone }
		moves := m.Moves[zone]
		if int(place.Region) >= m.Regions || !place.Outline.valid() || len(moves) > MaxMoves || slices.ContainsFunc(moves, badMove) {
			return false
		}
		texts = append(append(texts, place.ID, place.Name), place.Aliases...)
	}
	for _, landmark := range m.Landmarks {
		texts = append(texts, landmark.Name, landmark.Kind, landmark.Zone)
	}
	paces := slices.Concat(m.Paces[0][:], m.Paces[1][:])
	return slices.Min(paces) > 0 && slices.Max(paces) <= maxPace &&
		!slices.ContainsFunc(texts, func(text string) bool { return !plain(text) })
}
