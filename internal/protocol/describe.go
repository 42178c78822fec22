package protocol

import (
	"math"

	"ridesim/drivers"
	"ridesim/event"
)

func describeBrief(b Brief) jsonBrief {
	j := jsonBrief{
		Type: briefType, Protocol: Version, Agent: b.Agent(), FirstDriver: b.Drivers.First.Number(), LastDriver: int(b.Drivers.End),
		Seed: b.Plan.Seed, FreezeFromDay: b.Plan.FreezeFromDay, CostPerKm: b.Plan.CostPerKm, City: b.Map.Name, Currency: b.Map.Currency,
	}
	for z, p := range b.Map.Places {
		j.Zones = append(j.Zones, jsonZone{p.Name, p.Lat, p.Lon, p.Region, append([]event.Zone{}, b.Map.Moves[z]...)})
	}
	if j.Agent == "" {
		j.Kit = &kit{b.Plan, b.Drivers, b.Map.Marshal()}
	}
	return j
}

// A narrator spells out ticks as JSON. It follows the drivers with a fleet that
// has no policy, so an agent is shown the options that a built-in policy gets by default.
type narrator struct {
	fleet   *drivers.Fleet
	minds   []mind       // by driver, from the fleet's first
	options []jsonOption // of the turn that the fleet saw last
}

// A mind is what a driver remembers of her shift.
type mind struct {
	home        event.Zone
	until, seen event.Time
}

func newNarrator(b Brief) (*narrator, error) {
	b.Plan.Groups = []drivers.Group{{Drivers: b.Plan.Drivers()}}
	fleet, err := drivers.NewFleet(b.Map, b.Plan, b.Drivers)
	if err != nil {
		return nil, err
	}
	n := &narrator{fleet: fleet, minds: make([]mind, b.Drivers.Len())}
	fleet.OnTurn = func(v *drivers.View, _ int) { n.options = describeOptions(v) }
	return n, nil
}

func (n *narrator) tick(t *event.Tick) (j jsonTick, err error) {
	n.fleet.Hear(t)
	j = jsonTick{
		Type: tickType, Day: t.Day, Date: t.Date, Clock: t.Time.Clock(), Time: t.Time,
		Turns: make([]jsonTurn, len(t.Turns)), HeatFrom: t.HeatFrom, Heat: make([]jsonHeat, len(t.Heat)),
	}
	for i, h := range t.Heat {
		clock := (event.Time(t.HeatFrom+i) * event.HeatInterval).Clock()
		j.Heat[i] = jsonHeat{clock, h.Slowdown, h.TypicalPay.Units(), km(h.TypicalMetres), h.Requests, h.Free, h.Surge}
	}
	for i := 0; i < len(t.Turns) && err == nil; i++ {
		j.Turns[i], err = n.turn(&t.Turns[i])
	}
	return j, err
}

func (n *narrator) turn(t *event.Turn) (jsonTurn, error) {
	if _, err := n.fleet.Force(t, event.Action{Verb: event.Wait}); err != nil {
		return jsonTurn{}, err
	}
	m, places, last := &n.minds[t.Driver-n.fleet.First], n.fleet.Map.Places, &t.Last
	if t.Stage == event.Starting {
		*m = mind{home: t.Zone, until: t.ShiftEnd, seen: t.Time}
	}
	reward, took := drivers.Reward(t, m.seen)
	m.seen = t.Time
	j := jsonTurn{
		Driver: t.Driver.Number(), Stage: stageNames[t.Stage], Zone: t.Zone, ZoneName: places[t.Zone].Name, Home: m.home,
		MinutesLeft: rounded((m.until - t.Time).Minutes()), Reward: rounded(reward), Minutes: rounded(took), Options: n.options,
		Last: jsonOutcome{last.Result.String(), 0, last.Fare.Units(), last.Fee.Units(), last.Cost.Units(), km(last.EmptyMetres), km(last.PaidMetres)},
	}
	if last.Result >= event.Rode {
		j.Last.Request = last.Request + 1
	}
	if t.Advised {
		j.Advice = &t.Advice
	}
	if h := t.Homeward; t.Stage == event.Ending {
		j.Homeward = &jsonHomeward{rounded(h.Seconds.Minutes()), km(h.Metres), h.Cost.Units(), h.Fee.Units()}
		j.Options = []jsonOption{{Action: event.Rest.String(), To: m.home, ToName: places[m.home].Name}}
	}
	return j, nil
}

func describeOptions(v *drivers.View) []jsonOption {
	options := make([]jsonOption, len(v.Options))
	for i, o := range v.Options {
		j := jsonOption{Action: o.Verb.String(), To: o.To, ToName: v.Map.Places[o.To].Name, Minutes: rounded(o.Minutes), Net: rounded(o.Net)}
		switch o.Verb {
		case event.Go:
			j.Km = km(v.Map.Leg(v.Zone, o.To).Metres)
		case event.Take:
			offer := v.Offers[o.Offer]
			pickup := v.Map.Leg(v.Zone, offer.Origin).Metres
			j.Km = km(pickup + v.Map.Leg(offer.Origin, o.To).Metres)
			j.Offer = &jsonOffer{offer.Origin, v.Map.Places[offer.Origin].Name, offer.Pay.Units(), km(pickup), rounded(o.PickupMinutes)}
		}
		options[i] = j
	}
	return options
}

func km(metres int32) float64 { return float64(metres) / 1000 }

// rounded keeps two decimals: enough to tell any two amounts of money, or of seconds, apart.
func rounded(x float64) float64 { return float64(math.Round(x*100)/100) + 0 } // adding 0 turns -0 into 0
