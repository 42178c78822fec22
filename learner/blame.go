package learner

// A Blame traces one value back to the rewards that made it.
//
// With each update's choice of what to bootstrap from held fixed, a table is
// linear in past rewards. Give [Blame.Undo] every update of the table, latest
// first, and the value is exactly
//
//	its Constant + Σ [Credit.Of] each update + [Blame.Starting]
type Blame struct {
	// weights says how much each cell, as it stood at this point of the sweep, counts in the value.
	weights []struct{ direct, bootstrapped float64 }
	rate    float64
}

// A Credit is the weight of one update's reward in a value, by the path it took.
type Credit struct {
	// Direct reaches the value with no bootstrap on the way, and Bootstrapped with one or more.
	Direct, Bootstrapped float64
	// Centring reaches it through the running rate.
	Centring float64
}

// Reward returns the whole weight of the update's reward.
func (c Credit) Reward() float64 { return c.Direct + c.Bootstrapped + c.Centring }

// Target returns the weight of the update's TD error, and so of the known parts of its estimates.
func (c Credit) Target() float64 { return c.Direct + c.Bootstrapped }

// Of returns what the update adds to the value.
func (c Credit) Of(u *Update) float64 {
	return c.Reward()*u.Reward + c.Target()*(u.Discount*u.NextSum.Constant-u.BeforeSum.Constant)
}

// Blame starts a sweep for a value of one of this method's tables.
func (m *Method) Blame(value Sum) *Blame {
	b := &Blame{weights: make([]struct{ direct, bootstrapped float64 }, m.TableCells())}
	b.add(value.Terms, 1, 0)
	return b
}

// Undo steps back over one update, and returns its credit.
func (b *Blame) Undo(u *Update) Credit {
	c := Credit{Centring: b.rate * u.RateStep}
	for _, w := range u.Writes {
		c.Direct += w.Weight * b.weights[w.Cell].direct
		c.Bootstrapped += w.Weight * b.weights[w.Cell].bootstrapped
	}
	b.rate -= c.Reward() * u.Minutes
	if c.Direct != 0 || c.Bootstrapped != 0 {
		b.add(u.BeforeSum.Terms, -c.Direct, -c.Bootstrapped)
		b.add(u.NextSum.Terms, 0, u.Discount*c.Target())
	}
	return c
}

func (b *Blame) add(terms []Term, direct, bootstrapped float64) {
	for _, t := range terms {
		if t.Cell == RateCell {
			b.rate += t.Weight * (direct + bootstrapped)
			continue
		}
		b.weights[t.Cell].direct += t.Weight * direct
		b.weights[t.Cell].bootstrapped += t.Weight * bootstrapped
	}
}

// Starting returns what still rests on the table as it stood before the updates
// undone so far: on its cells, and on its rate.
func (b *Blame) Starting(t *Table) (cells, rate float64) {
	for cell, w := range b.weights {
		cells += (w.direct + w.bootstrapped) * t.Value(int32(cell))
	}
	return cells, b.rate * t.Value(RateCell)
}

// On returns the sum's value on a table.
func (s Sum) On(t *Table) float64 {
	value := s.Constant
	for _, term := range s.Terms {
		value += term.Weight * t.Value(term.Cell)
	}
	return value
}

// Weight returns how much a cell counts in the sum.
func (s Sum) Weight(cell int32) (weight float64) {
	for _, term := range s.Terms {
		if term.Cell == cell {
			weight += term.Weight
		}
	}
	return weight
}

// Change returns what an update added to the sum's value.
func (s Sum) Change(u *Update) float64 {
	change := s.Weight(RateCell) * u.RateStep * (u.Reward - u.Rate*u.Minutes)
	for _, w := range u.Writes {
		change += s.Weight(w.Cell) * w.Weight * u.Error
	}
	return change
}
