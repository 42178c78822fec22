package drivers

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"ridesim/event"
	"ridesim/learner"
)

// Table returns a driver's Q-table, or nil if her policy has none.
func (f *Fleet) Table(id event.Driver) *learner.Table {
	d := f.driver(id)
	if d.group.pool != nil {
		d.agent.Table = d.group.pool
	} else if d.agent.Table == nil && d.group.method != nil {
		d.agent.Table = d.group.method.NewTable()
	}
	return d.agent.Table
}

// Agent returns a driver's learner, for reading. Its Method is nil if she has none.
func (f *Fleet) Agent(id event.Driver) *learner.Agent { return &f.driver(id).agent }

// Policy returns a driver's policy, or nil if this program lacks its code.
func (f *Fleet) Policy(id event.Driver) Policy { return f.driver(id).group.policy }

// Sharers returns the drivers whose shifts shape a driver's table: herself, or her whole pool.
func (f *Fleet) Sharers(id event.Driver) Range {
	if g := f.driver(id).group; g.pool != nil {
		return g.members
	}
	return Range{id, id + 1}
}

// Pools returns the members of each group that shares a table.
func (f *Fleet) Pools() (pools []Range) {
	for _, g := range f.groups {
		if g.pool != nil {
			pools = append(pools, g.members)
		}
	}
	return pools
}

// AppendTables encodes the tables of some of the fleet's drivers, between
// shifts. Each is its owner and its length as little-endian uint32s, then the
// table. A pool's owner is its first member.
func (f *Fleet) AppendTables(b []byte, r Range) []byte {
	for id := r.First; id < r.End; id = f.Sharers(id).End {
		if d := f.driver(id); d.agent.Table != nil || d.group.pool != nil {
			b = binary.LittleEndian.AppendUint32(b, uint32(f.Sharers(id).First))
			start := len(b) + 4
			b = f.Table(id).Append(append(b, 0, 0, 0, 0))
			binary.LittleEndian.PutUint32(b[start-4:], uint32(len(b)-start))
		}
	}
	return b
}

// LoadTables replaces tables, between shifts, with those that AppendTables
// encoded. It passes over those that no driver here uses.
func (f *Fleet) LoadTables(data []byte) error {
	for len(data) > 0 {
		if len(data) < 8 || uint64(binary.LittleEndian.Uint32(data[4:])) > uint64(len(data)-8) {
			return errors.New("the Q-tables are malformed")
		}
		owner, end := event.Driver(binary.LittleEndian.Uint32(data)), 8+int(binary.LittleEndian.Uint32(data[4:]))
		if err := f.loadTable(owner, data[8:end]); err != nil {
			return fmt.Errorf("cannot load driver %d's Q-table: %w", owner.Number(), err)
		}
		data = data[end:]
	}
	return nil
}

func (f *Fleet) loadTable(owner event.Driver, data []byte) (err error) {
	at := slices.IndexFunc(f.groups, func(g *group) bool { return g.members.Has(owner) })
	if at < 0 || f.groups[at].method == nil {
		return nil
	}
	if g := f.groups[at]; g.pool != nil {
		g.pool, err = g.method.ParseTable(data)
	} else if f.Has(owner) {
		f.driver(owner).agent.Table, err = g.method.ParseTable(data)
	}
	return err
}

// An Appraisal is one entry of Q(zone, time, action).
type Appraisal struct {
	Option
	// Value is what she believes, and Courtesy what her policy adds to it when she chooses, against waiting.
	Value, Courtesy float64
	// Visits counts the updates of the least visited cell behind the value.
	Visits int
}

// Appraise reads one of the options in [View.Menu] off a table of her learner's shape.
func (v *View) Appraise(t *learner.Table, option int) Appraisal {
	m, e, waiting := v.agent.Method, &v.menu.Options[option], &v.menu.Options[0]
	return Appraisal{v.Options[option], m.Value(t, e), m.Bias(t, e) - m.Bias(t, waiting), m.Evidence(t, e)}
}

// Appraise reads a driver's table as Q(zone, time, ·), between shifts: the value
// of waiting and of each move, with the home, hours and heat maps of her latest
// day. It returns nothing for a driver who has no table or has not worked.
func (f *Fleet) Appraise(id event.Driver, zone event.Zone, at event.Time) (row []Appraisal) {
	d := f.driver(id)
	if d.until == 0 || f.Table(id) == nil {
		return nil
	}
	v := &f.views[0]
	f.look(v, &event.Turn{Driver: id, Time: at, Stage: event.Free, Zone: zone}, nil, false)
	v.estimate()
	for i := range v.menu.Options {
		row = append(row, v.Appraise(d.agent.Table, i))
	}
	return row
}
