package protocol

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/engine"
	"ridesim/internal/scenario"
)

// A call is a link to a function.
type call struct {
	answer func([]byte) []byte
	reply  []byte
}

func (c *call) Send(_ context.Context, message []byte) error {
	c.reply = c.answer(message)
	return nil
}
func (c *call) Receive(context.Context) ([]byte, error) { return c.reply, nil }
func (c *call) Close() error                            { return nil }

func resolve(t *testing.T, sets ...string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Resolve(scenario.Source{Sets: sets})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func over(t *testing.T, s *scenario.Scenario, form Form, answer func([]byte) []byte) *engine.Engine {
	t.Helper()
	shard, err := Remote(t.Context(), &call{answer: answer}, form, Brief{s.Model.Map, s.Plan, s.Plan.Everyone()})
	if err != nil {
		t.Fatal(err)
	}
	e, err := engine.New(s.Setup(), []engine.Shard{shard})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func digest(t *testing.T, e *engine.Engine, days int) (link event.Digest) {
	t.Helper()
	for number := 1; number <= days; number++ {
		day, err := e.Day(t.Context(), number)
		if err != nil {
			t.Fatal(err)
		}
		link = day.Link(link)
	}
	return link
}

func TestBothFormsGiveTheEventsOfDirectCalls(t *testing.T) {
	for _, sets := range [][]string{
		{"drivers=20", "adoption=0.5", "prices.subscription=25", "prices.commission=0.15"},
		{"drivers=10", "policy=q:pooled=true"},
		{"drivers=3", "policy=wanderer"},
		{"drivers=20", "requests_per_day=3000", "market.dispatch=batch", "market.surge_cap=2", "market.tick_seconds=100", "market.rider_cancel_rate=0.05"},
		{"drivers=20", "policy=rebalance"},
	} {
		s := resolve(t, sets...)
		direct, _, err := engine.Direct(s.Setup())
		if err != nil {
			t.Fatal(err)
		}
		want := digest(t, direct, 2)
		for _, form := range []Form{Binary, JSON} {
			if got := digest(t, over(t, s, form, new(Host).Answer), 2); got != want {
				t.Errorf("%v in form %d: digest %s, want %s", sets, form, got, want)
			}
		}
	}
}

// agent answers each turn with the JSON text that decide returns.
func agent(t *testing.T, decide func(*jsonTick, *jsonTurn) string) func([]byte) []byte {
	return func(message []byte) []byte {
		var tick jsonTick
		if err := json.Unmarshal(message, &tick); err != nil {
			t.Fatal(err)
		}
		var decisions []string
		for i := range tick.Turns {
			decisions = append(decisions, decide(&tick, &tick.Turns[i]))
		}
		return []byte(`{"decisions": [` + strings.Join(decisions, ",") + `]}`)
	}
}

func TestAnAgentsRewardsAndMinutesAddUpToTheDay(t *testing.T) {
	var net, minutes float64
	longest := 0
	e := over(t, resolve(t, "drivers=1500", "requests_per_day=1500", "policy=agent:mine"), Binary, agent(t, func(tick *jsonTick, turn *jsonTurn) string {
		net, minutes, longest = net+turn.Reward, minutes+turn.Minutes, max(longest, len(tick.Turns))
		if last := len(turn.Options) - 1; turn.Options[last].Offer != nil {
			return fmt.Sprint(last)
		}
		return "0"
	}))
	day, err := e.Day(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	if want := day.Totals.Net(); want == 0 || math.Abs(net-want) > 0.001 {
		t.Errorf("the rewards add up to %v, and the day's net is %v", net, want)
	}
	if got, want := net/minutes*60, day.Totals.NetPerHour(); math.Abs(got/want-1) > 1e-4 {
		t.Errorf("the agent counts %v an hour, and the day %v", got, want)
	}
	if longest != turnsPerMessage {
		t.Errorf("the longest message had %d turns, so no tick was cut at %d", longest, turnsPerMessage)
	}
}

func TestABadReplyNamesTheAgentAndTheDecision(t *testing.T) {
	s := resolve(t, "drivers=1", "policy=agent:mine")
	for reply, want := range map[string]string{
		`hello`:                                 `the reply "hello" is malformed`,
		`[0]`:                                   `must be a JSON object`,
		`{}`:                                    `0 "decisions" for a tick of 1 "turns"`,
		`{"decisions":[0,0]}`:                   `2 "decisions" for a tick of 1 "turns"`,
		`{"error":"no idea"}`:                   `no idea`,
		`{"decisions":[99]}`:                    `99 is illegal: her options are 0 to`,
		`{"decisions":[-1]}`:                    `her options are 0 to`,
		`{"decisions":[null]}`:                  `a decision is an option's index`,
		`{"decisions":["wait"]}`:                `a decision is an option's index`,
		`{"decisions":[{"option":0,"go":1}]}`:   `a decision is an option's index`,
		`{"decisions":[{"option":0,"prob":1}]}`: `a decision is an option's index`,
		`{"decisions":[{"go":60000}]}`:          `the city has`,
		`{"decisions":[{"option":0,"probability":0}]}`:   `must be above 0`,
		`{"decisions":[{"option":0,"probability":1.5}]}`: `at most 1`,
		`{"decisions":[{"option":0,"reason":"whim"}]}`:   `the reasons are`,
		`{"decisions":[{"option":0,"table":"7"}]}`:       `only a built-in learner`,
	} {
		_, err := over(t, s, JSON, func(message []byte) []byte {
			if strings.HasPrefix(string(message), `{"type":"brief"`) {
				return []byte("{}")
			}
			return []byte(reply)
		}).Day(t.Context(), 1)
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "day 1: agent mine, driver 1's decision at ") || !strings.Contains(text, want) {
			t.Errorf("%s: got %v, want %q", reply, err, want)
		}
	}
}

// A wanderer drives to a zone that is not among her options, or panics.
type wanderer struct {
	Panics bool `toml:"panics" json:"panics"`
}

func (w *wanderer) Decide(v *drivers.View) event.Decision {
	if w.Panics {
		return event.Certain(v.Options[len(v.Options)].Action)
	}
	return event.Decision{Action: event.Action{Verb: event.Go, Zone: (v.Zone + 100) % event.Zone(v.Map.Zones())}, Probability: 0.3}
}

func init() {
	drivers.Register(drivers.Kind{Name: "wanderer", New: func() drivers.Policy { return &wanderer{} }})
}

func TestAPolicysPanicFailsItsRunAndNotItsHost(t *testing.T) {
	for _, form := range []Form{Binary, JSON} {
		_, err := over(t, resolve(t, "drivers=2", "policy=wanderer:panics=true"), form, new(Host).Answer).Day(t.Context(), 1)
		if text := fmt.Sprint(err); !strings.Contains(text, "index out of range") || !strings.Contains(text, "protocol_test.go:") {
			t.Errorf("form %d: got %v", form, err)
		}
	}
}

func TestAHostRefusesWhatItCannotRead(t *testing.T) {
	briefed := new(Host)
	over(t, resolve(t, "drivers=2"), Binary, briefed.Answer)
	for _, host := range []*Host{new(Host), briefed} {
		for _, message := range []string{"", "?", "t", "qq", "b{}", "{", `{"type":"tock"}`, `{"type":"tick","turns":[{"driver":1,"zone":9999}]}`} {
			if reply := string(host.Answer([]byte(message))); !strings.HasPrefix(reply, "-") && !strings.HasPrefix(reply, `{"error"`) || strings.Contains(reply, "panic") {
				t.Errorf("%q: got %q", message, reply)
			}
		}
	}
}
