package replay

import (
	"context"

	"ridesim/drivers"
	"ridesim/event"
	"ridesim/learner"
)

// A past is one shift, and all that her table learned before it.
type past struct {
	fold   *Fold
	driver event.Driver
	// method is nil if she has no table. There are no chapters then.
	method   *learner.Method
	chapters []chapter
	today    *record
	day      *event.Day

	reopened *event.Day // the day of the chapter last lived again
}

// A chapter is some shifts of one day that taught her table: hers, or part of her pool's.
type chapter struct {
	day     int
	drivers drivers.Range
	// before is the table as the chapter found it, encoded.
	before []byte
	// own is her record, for a private table. A pool's are too many to keep, and are made again when needed.
	own *record
}

// shiftsPerChapter bounds the records of a pool that are in memory at once.
const shiftsPerChapter = 512

// recall relives a driver's history through a day, both as users number them.
func (l *Log) recall(ctx context.Context, driver, day int) (*past, error) {
	id, err := l.driverOn(driver, day)
	if err != nil {
		return nil, err
	}
	fold, err := l.Fold(One(id))
	if err != nil {
		return nil, err
	}
	p := &past{fold: fold, driver: id, method: fold.Fleet.Agent(id).Method}
	for earlier := 1; earlier < day && p.method != nil; earlier++ {
		if err := p.learn(ctx, earlier); err != nil {
			return nil, err
		}
	}
	if p.day, err = fold.open(day); err != nil {
		return nil, err
	}
	dawn := fold.snapshot(id)
	if err := fold.pass(p.day, drivers.Range{First: fold.Fleet.First, End: id}); err != nil {
		return nil, err
	}
	p.today, err = fold.look(p.day, id, dawn)
	return p, err
}

// learn adds a day's chapters.
func (p *past) learn(ctx context.Context, number int) error {
	day, err := p.fold.open(number)
	sharers := p.fold.Fleet.Range
	for first := sharers.First; first < sharers.End && err == nil; first += shiftsPerChapter {
		if err := ctx.Err(); err != nil {
			return err
		}
		c := chapter{day: number, drivers: sharers.Within(drivers.Range{First: first, End: first + shiftsPerChapter})}
		c.before = p.fold.Fleet.Table(p.driver).Append(nil)
		if p.method.Pooled {
			err = p.fold.pass(day, c.drivers)
		} else {
			c.own, err = p.fold.watch(day, p.driver, nil)
		}
		p.chapters = append(p.chapters, c)
	}
	return err
}

// behind returns the chapters that the values of one of today's decisions rest on. The last is today so far.
func (p *past) behind(decision int) []chapter {
	sofar := *p.today
	sofar.updates = sofar.updates[:sofar.menus[decision].learned]
	return append(p.chapters[:len(p.chapters):len(p.chapters)], chapter{day: sofar.day, before: sofar.dawn.Append(nil), own: &sofar})
}

// read returns the table before a chapter, and the chapter's records in order.
func (p *past) read(c *chapter) (before *learner.Table, records []*record, err error) {
	if before, err = p.method.ParseTable(c.before); err != nil || c.own != nil {
		return before, []*record{c.own}, err
	}
	if p.reopened == nil || p.reopened.Number != c.day {
		if p.reopened, err = p.fold.open(c.day); err != nil {
			return nil, nil, err
		}
	}
	*p.fold.Fleet.Table(p.driver) = *before.Clone()
	records = make([]*record, c.drivers.Len())
	for i := 0; i < len(records) && err == nil; i++ {
		records[i], err = p.fold.watch(p.reopened, c.drivers.First+event.Driver(i), nil)
	}
	return before, records, err
}

// spell returns the value of one of today's options, as a sum over the table.
func (p *past) spell(decision, option int) (value learner.Sum) {
	p.method.Spell(&value, &p.today.menus[decision].estimates[option], 1)
	return value
}
