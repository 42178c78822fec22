package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ridesim/drivers"
	"ridesim/event"
)

// A Diff is how two logs differ.
type Diff struct {
	// Same says that they hold the same events, whatever their settings.
	Same     bool      `json:"same"`
	Days     [2]int    `json:"days"`
	Settings []Setting `json:"settings"`
	// First is nil if the logs are the same.
	First *Parting `json:"first"`
}

// A Setting has another value in each log. One that a log lacks is empty there.
type Setting struct {
	Key    string    `json:"key"`
	Values [2]string `json:"values"`
}

// A Parting is the earliest event that differs.
type Parting struct {
	Day  int    `json:"day"`
	Time string `json:"time"`
	// What is date, fleet, request, heat map, turn, decision, booking, table, or end where one log stops first.
	What string `json:"what"`
	// Decision is set where a driver's turn or decision differs.
	Decision DecisionID `json:"decision,omitzero"`
	// Events spells the event in each log.
	Events [2]string `json:"events"`

	at event.Time
}

// Compare finds where two logs part. It trusts their stored digests up to that day, and reads only that one.
func Compare(ctx context.Context, a, b *Log) (*Diff, error) {
	d := &Diff{Days: [2]int{a.Days(), b.Days()}, Settings: []Setting{}}
	left, errA := settingsOf(a.Header())
	right, errB := settingsOf(b.Header())
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	keys := maps.Clone(left)
	maps.Copy(keys, right)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		// The table of a policy that only one log uses has nothing to be set against.
		if table, _, _ := strings.Cut(key, "."); left[key] != right[key] && a.uses(table) == b.uses(table) {
			d.Settings = append(d.Settings, Setting{key, [2]string{left[key], right[key]}})
		}
	}
	shared := min(d.Days[0], d.Days[1])
	for number := 1; number <= shared; number++ {
		left, errA := a.Link(number)
		right, errB := b.Link(number)
		if err := cmp.Or(errA, errB, ctx.Err()); err != nil {
			return nil, err
		}
		if left != right {
			var err error
			d.First, err = firstParting([2]*Log{a, b}, number)
			return d, err
		}
	}
	if d.Same = d.Days[0] == d.Days[1]; !d.Same {
		d.First = &Parting{Day: shared + 1, Time: event.Time(0).Clock(), What: "end", Events: [2]string{"the log has ended", "the day begins"}}
		if d.Days[0] > shared {
			slices.Reverse(d.First.Events[:])
		}
	}
	return d, nil
}

func (l *Log) uses(policy string) bool {
	return slices.ContainsFunc(l.Plan.Groups, func(g drivers.Group) bool { return g.Policy == policy })
}

// settingsOf reads a header's scenario as plain TOML, so that logs of any release compare.
func settingsOf(h event.Header) (map[string]string, error) {
	var scenario map[string]any
	if err := toml.Unmarshal(h.Scenario, &scenario); err != nil {
		return nil, fmt.Errorf("the log's scenario is malformed: %w", err)
	}
	flat := map[string]string{"model version": fmt.Sprint(h.Model)}
	flatten(flat, "", scenario)
	flat["city"] = fmt.Sprintf("digest %.6x", sha256.Sum256(h.City))
	if len(h.Tables) > 0 {
		flat["starting tables"] = fmt.Sprintf("digest %.6x", sha256.Sum256(h.Tables))
	}
	return flat, nil
}

func flatten(flat map[string]string, prefix string, table map[string]any) {
	for key, value := range table {
		if inner, ok := value.(map[string]any); ok {
			flatten(flat, prefix+key+".", inner)
		} else {
			flat[prefix+key] = fmt.Sprint(value)
		}
	}
}
