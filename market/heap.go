package market

// A waypoint is a stock that a search has found, and how far away.
type waypoint struct {
	distance int64
	stock    int32
}

// A heap has its nearest waypoint first. Unlike container/heap, it allocates nothing for each.
type heap []waypoint

func (h *heap) push(w waypoint) {
	*h = append(*h, w)
	list, at := *h, len(*h)-1
	for ; at > 0 && w.distance < list[(at-1)/2].distance; at = (at - 1) / 2 {
		list[at] = list[(at-1)/2]
	}
	list[at] = w
}

func (h *heap) pop() waypoint {
	list, end := *h, len(*h)-1
	nearest, last, at := list[0], list[end], 0
	for child := 1; child < end; at, child = child, 2*child+1 {
		if child+1 < end && list[child+1].distance < list[child].distance {
			child++
		}
		if last.distance <= list[child].distance {
			break
		}
		list[at] = list[child]
	}
	list[at], *h = last, list[:end]
	return nearest
}
