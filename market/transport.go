package market

import (
	"math"

	"ridesim/event"
)

// A transport meets as many needs as it can from stocks, and among the ways of
// doing so takes the cheapest: a min-cost max-flow between zones.
//
// It adds needs one at a time along shortest augmenting paths, found by
// Dijkstra's search on costs less prices (Jonker and Volgenant, 1987). Arcs are
// never built: a search reads a zone's routes, and stops at the first too dear to matter.
type transport struct {
	routes [][]route // by the zone in need
	needs  []need
	// stocks starts with each zone's alike stock, then nowhere.
	stocks []stock
	flows  []flow
	needIn []int32 // by zone: its alike need
	barred func(need, stock int32) bool

	search
}

// A route is a zone from which a need may be met. A list of them has the cheapest first.
type route struct {
	from event.Zone
	cost int32
}

// Needs of one zone that have no id are alike, and share a node. So are stocks.
const alike = -1

const (
	none = -1 // ends a list
	// unmet is the cost of leaving a need, above any sum of routes.
	unmet = 1 << 40
	// unreached is the distance of a node outside a search, and the price that keeps an empty stock out of it.
	unreached = 1 << 60
)

type need struct {
	node
	flows int32 // the first of its list
}

type stock struct {
	node
	flows int32 // the first of its list
	next  int32 // in its zone
}

type node struct {
	zone     event.Zone
	id, left int32
	price    int64
	// A search reaches a stock via a need, and a need via a flow.
	distance int64
	via      int32
}

type flow struct {
	need, stock, units      int32
	nextOfNeed, nextOfStock int32
}

// A search is the state of one run of Dijkstra's algorithm.
type search struct {
	frontier heap
	reached  []*node
	// end is the nearest stock found that has units left.
	end  int32
	best int64
}

// reset starts an empty problem.
func (t *transport) reset(routes [][]route) {
	t.routes = routes
	t.needs, t.stocks, t.flows, t.needIn = t.needs[:0], t.stocks[:0], t.flows[:0], t.needIn[:0]
	for z := range len(routes) + 1 {
		t.stocks = append(t.stocks, stock{node{zone: event.Zone(z), id: alike, price: unreached, distance: unreached}, none, none})
		t.needIn = append(t.needIn, none)
	}
	t.stocks[t.nowhere()].left = math.MaxInt32
}

// nowhere is the endless stock that takes the needs left unmet.
func (t *transport) nowhere() int32 { return int32(len(t.routes)) }

// addNeed returns the need's index. Of needs that are as cheap to meet, earlier ones come first.
func (t *transport) addNeed(z event.Zone, id, units int32) int32 {
	at := t.needIn[z]
	if id != alike || at == none {
		at, t.needs = int32(len(t.needs)), append(t.needs, need{node{zone: z, id: id, distance: unreached}, none})
	}
	if id == alike {
		t.needIn[z] = at
	}
	t.needs[at].left += units
	return at
}

func (t *transport) addStock(z event.Zone, id, units int32) {
	if id != alike {
		t.stocks = append(t.stocks, stock{node{zone: z, id: id, left: units, distance: unreached}, none, t.stocks[z].next})
		t.stocks[z].next = int32(len(t.stocks) - 1)
	} else if s := &t.stocks[z]; units > 0 {
		s.left, s.price = s.left+units, 0
	}
}

// solve finds the flows. It asks barred about pairs that both have an id.
func (t *transport) solve(barred func(need, stock int32) bool) {
	t.barred = barred
	for root := range int32(len(t.needs)) {
		for t.needs[root].left > 0 {
			t.findPath(root)
			t.augment(root)
		}
	}
}

// take hands out one unit of what the solution sends to a need, or nil when none is left.
func (t *transport) take(need int32) *stock {
	for f := t.needs[need].flows; f != none; f = t.flows[f].nextOfNeed {
		if flow := &t.flows[f]; flow.units > 0 {
			flow.units--
			return &t.stocks[flow.stock]
		}
	}
	return nil
}

// findPath finds the cheapest way to meet one more unit of a need, which may
// take stock from other needs, and raises prices so that no cost less prices is negative.
func (t *transport) findPath(root int32) {
	t.search = search{frontier: t.frontier[:0], reached: t.reached[:0], best: unreached}
	t.reach(root, 0, none)
	for len(t.frontier) > 0 && t.frontier[0].distance < t.best {
		nearest := t.frontier.pop()
		s := &t.stocks[nearest.stock]
		if nearest.distance > s.distance {
			continue
		}
		for f := s.flows; f != none; f = t.flows[f].nextOfStock {
			if flow := &t.flows[f]; flow.units > 0 && t.needs[flow.need].distance == unreached {
				t.reach(flow.need, s.distance, f)
			}
		}
	}
	for _, n := range t.reached {
		n.price, n.distance = n.price+max(t.best-n.distance, 0), unreached
	}
}

// reach extends the search from a need to every stock that could meet it.
func (t *transport) reach(index int32, distance int64, via int32) {
	n := &t.needs[index]
	n.distance, n.via = distance, via
	t.reached = append(t.reached, &n.node)
	base, stocks := distance-n.price, t.stocks
	if base+unmet < t.best {
		t.best, t.end, t.stocks[t.nowhere()].via = base+unmet, t.nowhere(), index
	}
	for _, r := range t.routes[n.zone] {
		cost := base + int64(r.cost)
		if cost >= t.best {
			return
		}
		for k := int32(r.from); k != none; k = stocks[k].next {
			s := &stocks[k]
			d := cost + s.price
			switch {
			case d >= min(t.best, s.distance):
			case n.id != alike && s.id != alike && t.barred(n.id, s.id):
			case s.left > 0:
				t.best, t.end, s.via = d, k, index
			default:
				if s.distance == unreached {
					t.reached = append(t.reached, &s.node)
				}
				s.distance, s.via = d, index
				t.frontier.push(waypoint{d, k})
			}
		}
	}
}

// augment sends as much as it can along the path that was found.
func (t *transport) augment(root int32) {
	units := min(t.needs[root].left, t.stocks[t.end].left)
	for n := t.stocks[t.end].via; n != root; {
		given := &t.flows[t.needs[n].via]
		units, n = min(units, given.units), t.stocks[given.stock].via
	}
	t.needs[root].left -= units
	t.stocks[t.end].left -= units
	for k := t.end; ; {
		n := t.stocks[k].via
		if k != t.nowhere() {
			t.flow(n, k).units += units
		}
		if n == root {
			return
		}
		given := &t.flows[t.needs[n].via]
		given.units, k = given.units-units, given.stock
	}
}

// flow returns the flow between a need and a stock, which it makes if there is none.
func (t *transport) flow(need, stock int32) *flow {
	n, s := &t.needs[need], &t.stocks[stock]
	for f := n.flows; f != none; f = t.flows[f].nextOfNeed {
		if t.flows[f].stock == stock {
			return &t.flows[f]
		}
	}
	t.flows = append(t.flows, flow{need: need, stock: stock, nextOfNeed: n.flows, nextOfStock: s.flows})
	n.flows = int32(len(t.flows) - 1)
	s.flows = n.flows
	return &t.flows[n.flows]
}

// routesWithin lists, for each zone, where a driver may come from and in how many seconds.
func (w *World) routesWithin(km float64) [][]route {
	routes := make([][]route, w.City.Zones())
	for to := range event.Zone(len(routes)) {
		for _, from := range w.zonesWithin(km, to) {
			routes[to] = append(routes[to], route{from, int32(w.City.Leg(from, to).Seconds)})
		}
	}
	return routes
}
