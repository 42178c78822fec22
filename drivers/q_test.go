package drivers

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ridesim/event"
	"ridesim/learner"
)

// slowEstimate values one option from the view alone, as docs/policies.md sets it out.
func slowEstimate(p *q, v *View, o Option) (e learner.Estimate) {
	m, outlook := &p.Manners, v.Outlook(&p.Smoothing)
	here, there := outlook.Around(v.Zone), outlook.Around(o.To)
	now := func(w weight) float64 { return w[0] + w[1]*here.Crowding() + w[2]*outlook.Busy }

	left, ending := max(v.MinutesLeft()-o.Minutes, 0), 0.0
	if left < homeSight {
		ending = p.ending(left)
	}
	home, homeCost := v.DriveHome(o.To)
	e.Known = o.Net - ending*homeCost + (1-ending)*p.SurgeWeight*v.SurgePay(o.To)
	e.Minutes = o.Minutes + ending*home
	wait := (1 - ending) * (doublings(there.Wait) - usualWait)
	if left > 0 {
		e.Scale, e.Amount = v.Discount(o.Minutes), wait*stepsPerDoubling
		slot := min(int(v.Time.Minutes()+o.Minutes)/slotMinutes, slots-1)
		e.Cells[1] = waitCellsAt(v)[o.Verb] + waitLevel(doublings(there.Wait))
		e.Cells[2], e.Cells[3] = int32(firstRegionCell+slot*v.Map.Regions+int(v.Map.Places[o.To].Region)), p.zoneCell(o.To)
	}

	place, lean := now(m.Inward)*(log2(there.Demand)-log2(here.Demand)), now(m.Spread)*wait
	var money, minutes float64
	switch free := float64(v.Heat.Free[o.To]); o.Verb {
	case event.Wait:
		if place += now(m.Elbow) * math.Sqrt(max(free-1, 0)); v.Last.Result == event.Lost {
			minutes = now(m.Again)
		}
	case event.Go:
		place += now(m.Elbow) * math.Sqrt(free)
		minutes = now(m.Move) + now(m.MoveMinute)*o.Minutes + now(m.MoveSquare)*o.Minutes*o.Minutes
	default:
		origin := v.Offers[o.Offer].Origin
		pickup, _ := v.Drive(v.Zone, origin)
		money, minutes = now(m.RidePay)*o.Net, now(m.Ride)+now(m.RideMinute)*(v.MinutesLeft()-left)
		if minutes += (now(m.Pickup) + float64(len(v.Offers))*now(m.PickupOffer)) * (pickup - usualPickup); origin != v.Zone {
			minutes += now(m.Elsewhere)
			lean += now(m.Fetch) * (doublings(outlook.Around(origin).Wait) - doublings(here.Wait))
		}
	}
	if ending > 0 {
		minutes += ending*(now(m.Finish)+now(m.Home)*home+now(m.HomeSquare)*home*home) + now(m.Late)*max(home-m.LateShare*left, 0)
	}
	e.Bias = p.Courtesy * (money + v.group.fleet.Plan.StartingRate*(minutes+(1-ending)*place))
	e.Lean = p.Courtesy * lean * stepsPerDoubling
	return e
}

// Turns come at any time of several days, so a spot kept from another map or day would show.
func TestQEstimatesMatchASlowValuing(t *testing.T) {
	fresh := streetFleet(t, "q", `{"courtesy": 1.5}`, 1)
	rapid.Check(t, func(t *rapid.T) {
		f, seen := fresh.Clone(), 0
		f.OnTurn = func(v *View, _ int) {
			for i, got := range v.Menu().Options {
				want := slowEstimate(f.Policy(0).(*q), v, v.Options[i])
				off := math.Abs(got.Known-want.Known) + math.Abs(got.Minutes-want.Minutes) + math.Abs(got.Scale-want.Scale) +
					math.Abs(got.Amount-want.Amount) + math.Abs(got.Bias-want.Bias) + math.Abs(got.Lean-want.Lean)
				if seen++; !(off < 1e-9) || got.Cells != want.Cells {
					t.Fatalf("%+v: got %+v, want %+v", v.Options[i], got, want)
				}
			}
		}
		counts := func(least, most int32) []int32 {
			return rapid.SliceOfN(rapid.Int32Range(least, most), streetZones, streetZones).Draw(t, "counts")
		}
		for day := 1; day <= 2; day++ {
			heat := scene{}.maps()
			for i := range 4 {
				h := &heat[int(noon/event.HeatInterval)+i]
				if h.Requests, h.Free = counts(0, 30), counts(0, 30); i%2 == 1 {
					h.Surge = counts(80, 250)
				}
			}
			f.Dawn(day, 0, heat)
			until := noon + event.Time(rapid.IntRange(21, 300).Draw(t, "minutes"))*event.Minute
			// With many turns she reads all the spots at once, before she first comes to the far ones.
			turns := rapid.SampledFrom([]int{6, 60}).Draw(t, "turns")
			for i := range turns {
				zone := rapid.Map(rapid.IntRange(0, ((i+1)*streetZones-1)/turns), func(z int) event.Zone { return event.Zone(z) })
				turn := event.Turn{Time: noon + event.Time(rapid.IntRange(0, 19).Draw(t, "minute"))*event.Minute, Stage: event.Free, Zone: zone.Draw(t, "zone")}
				if i == 0 {
					turn.Stage, turn.ShiftEnd = event.Starting, until
				} else if turn.Time = max(turn.Time, f.driver(0).seen); rapid.Bool().Draw(t, "lost") {
					turn.Last.Result = event.Lost
				}
				for range rapid.IntRange(0, 3).Draw(t, "offers") {
					turn.Offers = append(turn.Offers, event.Offer{Origin: zone.Draw(t, "origin"), Destination: zone.Draw(t, "to"), Pay: 15000})
				}
				if _, err := f.Decide(&turn); err != nil {
					t.Fatal(err)
				}
			}
		}
		if seen == 0 {
			t.Fatal("no option was valued")
		}
	})
}

type forgetful struct{ *q }

func (p forgetful) Estimate(v *View, estimates []learner.Estimate) []learner.Estimate {
	return p.q.Estimate(v, estimates)[1:]
}

func TestALearnerThatSkipsAnOptionIsNamed(t *testing.T) {
	f := streetFleet(t, "q", `{}`, 1)
	f.groups[0].learner = forgetful{f.Policy(0).(*q)}
	f.Dawn(1, 0, scene{}.maps())
	defer func() {
		if cause, _ := recover().(string); !strings.Contains(cause, "forgetful gave 2 estimates for 3 options") {
			t.Errorf("it panicked with %q", cause)
		}
	}()
	_, _ = f.Decide(&event.Turn{Time: noon, Stage: event.Starting, Zone: here, ShiftEnd: noon + 6*event.Hour})
}
