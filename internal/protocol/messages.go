package protocol

import "ridesim/event"

// These types are the JSON form. Money is in whole currency units, drivers and
// days count from 1, and a zone is its index in the brief's list.

// The "type" of each JSON message.
const (
	briefType  = "brief"
	tablesType = "tables"
	tickType   = "tick"
)

type jsonBrief struct {
	Type     string `json:"type"`
	Protocol int    `json:"protocol"`
	Agent    string `json:"agent,omitempty"`
	// The shard's drivers are FirstDriver to LastDriver, both included.
	FirstDriver   int        `json:"first_driver"`
	LastDriver    int        `json:"last_driver"`
	Seed          int64      `json:"seed"`
	FreezeFromDay int        `json:"freeze_from_day"`
	CostPerKm     float64    `json:"cost_per_km"`
	City          string     `json:"city"`
	Currency      string     `json:"currency"`
	Zones         []jsonZone `json:"zones"`
	// Kit is for built-in policies only.
	Kit *kit `json:"kit,omitempty"`
}

type jsonZone struct {
	Name   string       `json:"name"`
	Lat    float64      `json:"lat"`
	Lon    float64      `json:"lon"`
	Region uint8        `json:"region"`
	Moves  []event.Zone `json:"moves"`
}

// jsonTables is for built-in policies only.
type jsonTables struct {
	Type   string `json:"type"`
	Tables []byte `json:"tables"`
}

type jsonTick struct {
	Type  string     `json:"type"`
	Day   int        `json:"day"`
	Date  event.Date `json:"date"`
	Clock string     `json:"clock"`
	// Time is in seconds from dawn.
	Time  event.Time `json:"time"`
	Turns []jsonTurn `json:"turns"`
	// Heat holds the day's maps that the shard has not been sent, from index HeatFrom on.
	// It comes last, so that a client can cut it off and decode only the maps that it reads.
	HeatFrom int        `json:"heat_from"`
	Heat     []jsonHeat `json:"heat"`
}

type jsonTurn struct {
	Driver   int         `json:"driver"`
	Stage    string      `json:"stage"`
	Zone     event.Zone  `json:"zone"`
	ZoneName string      `json:"zone_name"`
	Home     event.Zone  `json:"home"`
	Advice   *event.Zone `json:"advice,omitempty"`
	// MinutesLeft is until her shift ends.
	MinutesLeft float64 `json:"minutes_left"`
	// Reward is the net money that came of her previous decision, and Minutes
	// how long that took. On the ending turn both include the trip home.
	Reward   float64       `json:"reward"`
	Minutes  float64       `json:"minutes"`
	Last     jsonOutcome   `json:"last"`
	Homeward *jsonHomeward `json:"homeward,omitempty"`
	// Options are waiting, then any moves, then any offers. The ending turn has one: rest.
	Options []jsonOption `json:"options"`
}

var stageNames = []string{event.Offered: "offered", event.Free: "free", event.Starting: "starting", event.Ending: "ending"}

type jsonOutcome struct {
	Result string `json:"result"`
	// Request counts the day's requests from 1.
	Request int32   `json:"request,omitempty"`
	Fare    float64 `json:"fare,omitempty"`
	Fee     float64 `json:"fee,omitempty"`
	Cost    float64 `json:"cost,omitempty"`
	EmptyKm float64 `json:"empty_km,omitempty"`
	PaidKm  float64 `json:"paid_km,omitempty"`
}

type jsonHomeward struct {
	Minutes float64 `json:"minutes"`
	Km      float64 `json:"km"`
	Cost    float64 `json:"cost"`
	Fee     float64 `json:"fee"`
}

// A jsonOption leaves her in zone To, usually after so many Minutes and with so much Net money.
type jsonOption struct {
	Action  string     `json:"action"`
	To      event.Zone `json:"to"`
	ToName  string     `json:"to_name"`
	Km      float64    `json:"km"`
	Minutes float64    `json:"minutes"`
	Net     float64    `json:"net"`
	Offer   *jsonOffer `json:"offer,omitempty"`
}

// A jsonOffer is the ride of a "take" option, whose Km and Minutes include the pickup.
type jsonOffer struct {
	From          event.Zone `json:"from"`
	FromName      string     `json:"from_name"`
	Pay           float64    `json:"pay"`
	PickupKm      float64    `json:"pickup_km"`
	PickupMinutes float64    `json:"pickup_minutes"`
}

// A jsonHeat has its lists by zone.
type jsonHeat struct {
	Clock       string  `json:"clock"`
	SlowdownPct int32   `json:"slowdown_pct"`
	TypicalPay  float64 `json:"typical_pay"`
	TypicalKm   float64 `json:"typical_km"`
	Requests    []int32 `json:"requests"`
	Free        []int32 `json:"free"`
	SurgePct    []int32 `json:"surge_pct,omitempty"`
}

// A jsonReply answers any message. It is {} for a brief and for tables.
type jsonReply[D any] struct {
	Error     string `json:"error,omitempty"`
	Decisions []D    `json:"decisions,omitempty"`
}

// A jsonDecision names an option by its index, or any zone to drive to. A bare index stands for {"option": index}.
type jsonDecision struct {
	Option *int        `json:"option,omitempty"`
	Go     *event.Zone `json:"go,omitempty"`
	// Probability is 1 if left out, and Reason "best".
	Probability *float64 `json:"probability,omitempty"`
	Reason      string   `json:"reason,omitempty"`
	// Table is the digest of a built-in learner's table, sent with rest.
	Table uint64 `json:"table,omitempty,string"`
}

// named returns the value, up to last, that has a name.
func named[T interface {
	~uint8
	String() string
}](name string, last T) (T, bool) {
	for v := T(0); v <= last; v++ {
		if v.String() == name {
			return v, true
		}
	}
	return 0, false
}
