package market

import "ridesim/event"

// broadcast shows each open request, oldest first, to the nearest free drivers
// who have room for it and have not declined it.
func (m *Market) broadcast() {
	var found [16]event.Driver
	for i := range m.open {
		for _, id := range m.audience(found[:0], &m.open[i]) {
			m.show(i, id)
		}
	}
}

// audience appends the drivers who will see a request. Within a zone all are
// equally near, so the search starts at a drawn place in its list.
func (m *Market) audience(found []event.Driver, r *openRequest) []event.Driver {
	near, skip, room := m.near[r.Origin], int(m.round.skip[r.Origin]), m.round.room
	for skip < len(near) && room[near[skip]] == 0 {
		skip++
	}
	m.round.skip[r.Origin] = int32(skip)
	for _, z := range near[skip:] {
		if room[z] == 0 {
			continue
		}
		list := m.withRoom(z)
		at := r.key.With(drawAudience).With(int(m.now)<<16 | int(z)).Below(len(list))
		for range list {
			if id := list[at]; !m.hasDeclined(id, r.id) {
				if found = append(found, id); len(found) == m.ShownTo {
					return found
				}
			}
			at++
			at &= (at - len(list)) >> 63 // back to 0 at the end, with no branch to guess
		}
	}
	return found
}
