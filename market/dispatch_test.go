package market

import (
	"cmp"
	"slices"
	"testing"

	"ridesim/event"
	"ridesim/internal/exact"
)

func TestDispatchByHand(t *testing.T) {
	// The first rider is in c, and the second in a, which only the driver in b can reach.
	config := street(t)
	for dispatch, want := range map[string][2]event.Fate{Nearest: {event.Served, event.NoDriver}, Batch: {event.Served, event.Served}} {
		config.Dispatch = dispatch
		m := scene(config, []event.Zone{b, e}, rider(10, c, e), rider(20, a, b))
		play(t, m, eager)
		equal(t, dispatch, [2]event.Fate{m.Requests()[0].Fate, m.Requests()[1].Fate}, want)
	}
	// With a longer reach both are served: in 4 + 16 minutes, or in 8 + 4.
	config.MaxPickupKm = 10
	for dispatch, want := range map[string]event.Time{Nearest: 20, Batch: 12} {
		config.Dispatch = dispatch
		m := scene(config, []event.Zone{b, e}, rider(10, c, e), rider(20, a, b))
		play(t, m, eager)
		equal(t, dispatch, m.Requests()[0].Pickup+m.Requests()[1].Pickup, want*event.Minute)
	}
}

func TestADeclinedRequestGoesToTheNextDriver(t *testing.T) {
	config := street(t)
	for _, config.Dispatch = range []string{Nearest, Batch} {
		m := scene(config, []event.Zone{a, b}, rider(30, a, c))
		play(t, m, func(turn *event.Turn) event.Action { return []habit{idler, eager}[turn.Driver](turn) })
		equal(t, "driver", m.Requests()[0].Driver, 1)
		equal(t, "wait", m.Requests()[0].Waited, 90)

		m = scene(config, []event.Zone{a, b}, rider(30, a, c))
		play(t, m, idler)
		equal(t, "fate", m.Requests()[0].Fate, event.Declined)
	}
}

// An onlooker follows a day from its turns and decisions, to say what each round should offer.
type onlooker struct {
	*Market
	zone     map[event.Driver]event.Zone // of the free
	declined map[event.Driver][]int32
	shownTo  map[int32][]event.Driver // in this round, by request
}

// watch calls check in each round of a day, with the open requests, oldest first.
func watch(t *testing.T, config Config, check func(o *onlooker, open []int32)) {
	t.Helper()
	o := &onlooker{Market: New(NewWorld(config)), zone: map[event.Driver]event.Zone{}, declined: map[event.Driver][]int32{}}
	o.Open(monday)
	for turns := o.Next(); len(turns) > 0 && !t.Failed(); turns = o.Next() {
		o.shownTo = map[int32][]event.Driver{}
		decisions, offered := habit(fickle).answer(turns), map[event.Driver][]int32{}
		for i, turn := range turns {
			if o.zone[turn.Driver] = turn.Zone; turn.Stage == event.Ending {
				delete(o.zone, turn.Driver)
			}
			for _, at := range o.round.slates[i].open[:len(turn.Offers)] {
				id := o.open[at].id
				o.shownTo[id], offered[turn.Driver] = append(o.shownTo[id], turn.Driver), append(offered[turn.Driver], id)
			}
		}
		var open []int32
		for id, r := range o.Requests() {
			if r.Fate == event.Open {
				open = append(open, int32(id))
			}
		}
		check(o, open)
		if err := o.Apply(decisions); err != nil {
			t.Fatal(err)
		}
		for i, turn := range turns {
			if decisions[i].Verb != event.Take {
				o.declined[turn.Driver] = append(o.declined[turn.Driver], offered[turn.Driver]...)
			}
			if decisions[i].Verb == event.Go {
				delete(o.zone, turn.Driver)
			}
		}
		for _, id := range open {
			if r := o.Requests()[id]; r.Fate.Booked() {
				delete(o.zone, r.Driver)
			}
		}
	}
}

// pickup returns a driver's seconds to a request, and whether she may be offered it.
func (o *onlooker) pickup(id event.Driver, request int32) (seconds int, ok bool) {
	zone, free := o.zone[id]
	origin, declined := o.Requests()[request].Origin, o.declined[id]
	leg := o.City.Leg(zone, origin)
	return int(leg.Seconds), free && (zone == origin || leg.Km() <= o.MaxPickupKm) && !slices.Contains(declined[max(len(declined)-16, 0):], request)
}

func TestBroadcastAndNearestMatchASearchOfEveryDriver(t *testing.T) {
	for _, rules := range []struct {
		dispatch           string
		shownTo, maxOffers int
	}{{Broadcast, 3, 3}, {Broadcast, 5, 1}, {Broadcast, 2, 7}, {Nearest, 1, 1}} {
		config, offers := street(t), 0
		config.Drivers, config.RequestsPerDay, config.Dispatch = 100, 3000, rules.dispatch
		if rules.dispatch == Broadcast {
			config.ShownTo, config.MaxOffers = rules.shownTo, rules.maxOffers
		}
		watch(t, config, func(o *onlooker, open []int32) {
			seen := make([]int, config.Drivers)
			for _, request := range open {
				var got, want []int
				for id := range event.Driver(config.Drivers) {
					if seconds, ok := o.pickup(id, request); ok && seen[id] < rules.maxOffers {
						if want = append(want, seconds); slices.Contains(o.shownTo[request], id) {
							got, seen[id], offers = append(got, seconds), seen[id]+1, offers+1
						}
					}
				}
				slices.Sort(got)
				slices.Sort(want)
				if len(got) != len(o.shownTo[request]) || !slices.Equal(got, want[:min(len(want), rules.shownTo)]) {
					t.Errorf("%v: request %d went to %v, with pickups %v of %v", rules, request, o.shownTo[request], got, want)
				}
			}
		})
		equal(t, "thousands of offers were checked", offers > 2000, true)
	}
}

// A score is better with more pairs, and then with less cost.
type score struct{ pairs, cost int }

// bruteForce tries every way to give each of some rows a column of its own, or none.
func bruteForce(rows, columns int, cost func(row, column int) (int, bool)) score {
	known := map[[2]int]score{}
	var from func(row, used int) score
	from = func(row, used int) score {
		if best, ok := known[[2]int{row, used}]; ok || row == rows {
			return best
		}
		best := from(row+1, used)
		for column := range columns {
			if c, ok := cost(row, column); ok && used&(1<<column) == 0 {
				rest := from(row+1, used|1<<column)
				if cmp.Or(best.pairs-rest.pairs-1, rest.cost+c-best.cost) < 0 {
					best = score{rest.pairs + 1, rest.cost + c}
				}
			}
		}
		known[[2]int{row, used}] = best
		return best
	}
	return from(0, 0)
}

func TestBatchMatchesBruteForce(t *testing.T) {
	config, contested := street(t), 0
	config.Dispatch, config.Drivers, config.RequestsPerDay, config.ShiftHoursMin, config.ShiftHoursMax = Batch, 12, 1200, 20, 24
	for config.Seed = range 3 {
		watch(t, config, func(o *onlooker, open []int32) {
			var got score
			taken := map[event.Driver]bool{}
			for request, audience := range o.shownTo {
				seconds, ok := o.pickup(audience[0], request)
				equal(t, "one eligible driver of its own", ok && len(audience) == 1 && !taken[audience[0]], true)
				got, taken[audience[0]] = score{got.pairs + 1, got.cost + seconds}, true
			}
			equal(t, "offers and seconds", got, bruteForce(len(open), config.Drivers, func(row, id int) (int, bool) {
				return o.pickup(event.Driver(id), open[row])
			}))
			if got.pairs > 1 && got.pairs < len(open) {
				contested++
			}
		})
	}
	equal(t, "hundreds of rounds had too few drivers", contested > 300, true)
}

func TestTransportMatchesBruteForce(t *testing.T) {
	var solver transport
	for seed := range int64(3000) {
		key := exact.NewKey(seed, "transport")
		draw := func(n int) int { key = key.With(0); return key.Below(n) }
		routes, dearest := make([][]route, 1+draw(6)), []int{2, 10, 86400}[draw(3)]
		for to := range routes {
			for from := range event.Zone(len(routes)) {
				if draw(3) > 0 {
					routes[to] = append(routes[to], route{from, int32(draw(dearest))})
				}
			}
			slices.SortFunc(routes[to], func(a, b route) int { return cmp.Compare(a.cost, b.cost) })
		}
		units := func() []node {
			nodes := make([]node, draw(10))
			for i := range nodes {
				nodes[i] = node{zone: event.Zone(draw(len(routes))), id: []int32{alike, int32(i)}[draw(2)]}
			}
			return nodes
		}
		needs, stocks, bars := units(), units(), key
		barred := func(need, stock int32) bool { return bars.With(int(need)).With(int(stock)).Below(2) == 0 }
		cost := func(need, stock node) (int, bool) {
			at := slices.IndexFunc(routes[need.zone], func(r route) bool { return r.from == stock.zone })
			if at < 0 || need.id != alike && stock.id != alike && barred(need.id, stock.id) {
				return 0, false
			}
			return int(routes[need.zone][at].cost), true
		}

		solver.reset(routes)
		var indexes []int32
		for _, n := range needs {
			indexes = append(indexes, solver.addNeed(n.zone, n.id, 1))
		}
		for _, s := range stocks {
			solver.addStock(s.zone, s.id, 1)
		}
		solver.solve(barred)
		got, left := score{}, slices.Clone(stocks)
		for i, index := range indexes {
			if s := solver.take(index); s != nil {
				at := slices.Index(left, node{zone: s.zone, id: s.id})
				c, ok := cost(needs[i], s.node)
				if at < 0 || !ok {
					t.Fatalf("seed %d: need %d got a stock that is used up or out of reach", seed, i)
				}
				got, left = score{got.pairs + 1, got.cost + c}, slices.Delete(left, at, at+1)
			}
		}
		if want := bruteForce(len(needs), len(stocks), func(n, s int) (int, bool) { return cost(needs[n], stocks[s]) }); got != want {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}
