package replay

import (
	"context"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/learner"
)

// A Shift is one driver's day, decision by decision.
type Shift struct {
	Overview
	// Learning is nil for a policy with no table. Frozen is set on a day with no updates.
	Learning  *learner.Settings `json:"learning,omitempty"`
	Frozen    bool              `json:"frozen"`
	Decisions []Decision        `json:"decisions"`
}

// An Overview is a shift in brief.
type Overview struct {
	Driver    int        `json:"driver"`
	Day       int        `json:"day"`
	Date      event.Date `json:"date"`
	Policy    string     `json:"policy"`
	Home      string     `json:"home"`
	HomeIndex event.Zone `json:"home_index"`
	// Start and End are on the clock. End is when she got home.
	Start      string  `json:"start"`
	End        string  `json:"end"`
	Hours      float64 `json:"hours"`
	Rides      int64   `json:"rides"`
	Net        float64 `json:"net"`
	NetPerHour float64 `json:"net_per_hour"`
	HasTable   bool    `json:"has_table"`
	Ledger
}

// A Decision is one turn of a shift with all that followed from it.
type Decision struct {
	Occasion
	// Probability is the chance that her policy had of this action.
	Probability float32  `json:"probability"`
	Options     []Option `json:"options"`
	// Chosen is the Number of the option she took. RunnerUp is that of the best other by score, if options have values.
	Chosen   int `json:"chosen"`
	RunnerUp int `json:"runner_up,omitempty"`
	// Advice is where the platform suggested that she go, if it did.
	Advice      string      `json:"advice,omitempty"`
	AdviceIndex *event.Zone `json:"advice_index,omitempty"`
	// Minutes passed until her next turn, in the zone at ToIndex. The last decision's include the trip home.
	Minutes     float64     `json:"minutes"`
	ToIndex     event.Zone  `json:"to_index"`
	RewardParts RewardParts `json:"reward_parts"`
	Entry
	// Update is nil unless her learner made this decision, it took effect, and the day was not frozen.
	Update *Update `json:"update,omitempty"`
	// CreditedTo is the earlier decision whose update took this one's reward and time.
	CreditedTo DecisionID `json:"credited_to,omitzero"`
	// Reached lists the decisions that a fare had taught by the shift's end, most first.
	Reached []Reach `json:"reached,omitempty"`
	Flags   []Flag  `json:"flags,omitempty"`
}

// An Option is one thing that she could have done.
type Option struct {
	// Number counts the decision's options from 1.
	Number int    `json:"number"`
	Action string `json:"action"`
	// Verb is wait, go or take.
	Verb    string     `json:"verb"`
	To      string     `json:"to"`
	ToIndex event.Zone `json:"to_index"`
	// Minutes and Net are what she expected of the drive or ride.
	Minutes float64 `json:"minutes"`
	Net     float64 `json:"net"`
	// Value is her table's at that moment, and nil if her learner was not asked.
	Value *float64 `json:"value,omitempty"`
	// Courtesy is what her policy adds to the value when it ranks the options, against waiting. She learns nothing from it.
	Courtesy float64 `json:"courtesy,omitempty"`
	// Visits counts the updates of the least visited cell behind the value.
	Visits int `json:"visits"`
	// Surge is the price at the pickup, or else where the option leads, as a multiple of the tariff. It is 0 for fixed prices.
	Surge float64 `json:"surge,omitempty"`
	Offer *Offer  `json:"offer,omitempty"`

	// Does is the action as the market takes it.
	Does event.Action `json:"-"`
}

// Score returns what ranks an option that has a value.
func (o *Option) Score() float64 { return *o.Value + o.Courtesy }

// An Offer is the ride of an option.
type Offer struct {
	// Number counts the decision's offers from 1.
	Number    int        `json:"number"`
	From      string     `json:"from"`
	FromIndex event.Zone `json:"from_index"`
	Pay       float64    `json:"pay"`
	// Fate is taken, declined, lost or cancelled.
	Fate string `json:"fate"`
}

// An Update is a decision's step of learning:
//
//	TDError = Reward − Rate × Minutes + Discount × Next − Before
type Update struct {
	Reward   float64 `json:"reward"`
	Rate     float64 `json:"rate"`
	Minutes  float64 `json:"minutes"`
	Discount float64 `json:"discount"`
	Next     float64 `json:"next"`
	Before   float64 `json:"before"`
	TDError  float64 `json:"td_error"`
	Writes   []Write `json:"writes"`
}

// A Write is one cell's part in an update: Change = Step × TDError.
type Write struct {
	Cell   string  `json:"cell"`
	Step   float64 `json:"step"`
	Change float64 `json:"change"`
}

// Shift explains a driver's shift on a day. Both count from 1.
func (l *Log) Shift(ctx context.Context, driver, day int) (*Shift, error) {
	p, err := l.recall(ctx, driver, day)
	if err != nil {
		return nil, err
	}
	r := p.today
	s := &Shift{Decisions: make([]Decision, r.decisions())}
	var entries []Entry
	s.Overview, entries = l.overview(p.day, r, p.method)
	for k := range s.Decisions {
		s.Decisions[k] = p.decision(k)
		s.Decisions[k].Entry = entries[k]
	}
	if p.method != nil {
		s.Learning, s.Frozen = &p.method.Settings, l.Plan.FreezeFromDay > 0 && day >= l.Plan.FreezeFromDay
		p.traceFares(s.Decisions)
	}
	return s, p.flag(ctx, s.Decisions)
}

// Decision returns one of the shift's decisions, counted from 1.
func (s *Shift) Decision(n int) (*Decision, error) {
	if err := (DecisionID{s.Driver, s.Day, n}).within(len(s.Decisions)); err != nil {
		return nil, err
	}
	return &s.Decisions[n-1], nil
}

func (l *Log) overview(day *event.Day, r *record, method *learner.Method) (Overview, []Entry) {
	first, last := &r.steps[0], &r.steps[len(r.steps)-1]
	work := (&event.Shift{Steps: r.steps}).Work()
	ledger, entries := r.ledger(method)
	return Overview{
		Driver: first.Driver.Number(), Day: day.Number, Date: day.Date, Policy: l.Plan.Groups[l.Plan.GroupOf(first.Driver)].Policy,
		Home: l.Map.Places[first.Zone].Name, HomeIndex: first.Zone, Start: first.Time.Clock(), End: (last.Time + last.Homeward.Seconds).Clock(),
		Hours: work.Hours(), Rides: work.Rides, Net: work.Net(), NetPerHour: work.NetPerHour(), HasTable: method != nil, Ledger: ledger,
	}, entries
}

func (p *past) decision(k int) Decision {
	r, m := p.today, p.fold.log.Map
	step, menu := &r.steps[k], &r.menus[k]
	d := Decision{
		Occasion: r.occasion(m, k), Probability: step.Decision.Probability, Chosen: menu.chosen + 1,
		RunnerUp: menu.runnerUp(menu.chosen) + 1, ToIndex: r.steps[k+1].Zone, RewardParts: r.rewardParts(k),
	}
	_, d.Minutes = r.reward(k)
	for i := range menu.options {
		d.Options = append(d.Options, p.option(k, i))
	}
	if step.Advised {
		d.Advice, d.AdviceIndex = m.Places[step.Advice].Name, &step.Advice
	}
	if act := r.actOf(k); act >= 0 && r.acts[act] != k {
		d.CreditedTo = r.id(r.acts[act])
	} else if act >= 0 && len(r.updates) > 0 {
		d.Update = p.update(r.updates[act])
	}
	return d
}

func (p *past) option(k, index int) Option {
	m, step, menu := p.fold.log.Map, &p.today.steps[k], &p.today.menus[k]
	seen := &menu.options[index]
	o := Option{
		Number: index + 1, Action: Describe(m, &step.Turn, seen.Action), Verb: seen.Verb.String(), Does: seen.Action,
		To: m.Places[seen.To].Name, ToIndex: seen.To, Minutes: seen.Minutes, Net: seen.Net,
	}
	if len(menu.values) > 0 {
		o.Value, o.Courtesy, o.Visits = &menu.values[index], menu.biases[index], menu.visits[index]
	}
	priced := seen.To
	if seen.Verb == event.Take {
		offer := step.Offers[seen.Offer]
		o.Offer = &Offer{int(seen.Offer) + 1, m.Places[offer.Origin].Name, offer.Origin, offer.Pay.Units(), "declined"}
		if result := p.today.steps[k+1].Last.Result; index == menu.chosen && result == event.Rode {
			o.Offer.Fate = "taken"
		} else if index == menu.chosen {
			o.Offer.Fate = result.String()
		}
		priced = offer.Origin
	}
	if heat := p.heatUntil(step.Time); len(heat[len(heat)-1].Surge) > 0 {
		o.Surge = float64(heat[len(heat)-1].Surge[priced]) / 100
	}
	return o
}

// heatUntil returns the heat maps that she had seen by a moment of the day.
func (p *past) heatUntil(t event.Time) []event.Heat {
	return p.day.Heat[:min(int(t/event.HeatInterval)+1, len(p.day.Heat))]
}

func (p *past) update(u *learner.Update) *Update {
	shown := &Update{u.Reward, u.Rate, u.Minutes, u.Discount, u.Next, u.Before, u.Error, []Write{}}
	for _, w := range u.Writes {
		shown.Writes = append(shown.Writes, Write{p.cellName(w.Cell), w.Weight, w.Weight * u.Error})
	}
	return shown
}

func (p *past) cellName(cell int32) string {
	if cell == learner.RateCell {
		return "the price of a minute"
	}
	name := p.fold.Fleet.Policy(p.driver).(drivers.Learner).CellName(p.fold.log.Map, int(cell)%p.method.Cells)
	if p.method.TableCells() > p.method.Cells {
		name += [...]string{" (table A)", " (table B)"}[int(cell)/p.method.Cells]
	}
	return name
}
