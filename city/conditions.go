package city

import (
	"math"
	"time"

	"ridesim/event"
	"ridesim/internal/exact"
)

// Conditions are what sets one day apart from another of its kind.
type Conditions struct {
	Date event.Date
	// Level scales the whole day's demand. Its mean is 1.
	Level float64
	// Spells may overlap, and then their effects multiply.
	Spells []Spell
}

// A Spell is a part of the day, such as a shower, in which the whole city is slower or busier.
type Spell struct {
	From, To event.Time // whole minutes; To is not included
	Slowdown int32      // travel time, in percent of the usual
	Demand   float64    // riders, as a multiple of the usual
}

// Covers reports whether a moment falls within the spell.
func (s *Spell) Covers(t event.Time) bool { return s.From <= t && t < s.To }

// Conditions draws a day's demand level and rain, from a key that is specific to the seed and the date.
func (m *Model) Conditions(key Key, date event.Date) Conditions {
	c := Conditions{Date: date, Level: key.For("level").LogNormal(m.City.Demand.DailySpread)}
	if rain := &m.City.Rain; key.For("rain").Float() < rain.chance(date) {
		from := event.AtClock(m.rainStarts.Draw(key.For("rain hour")), key.For("rain minute").Below(60))
		minutes := math.Ceil(rain.MeanMinutes * key.For("rain length").Exponential())
		c.Spells = append(c.Spells, rain.Spell(from, from+event.Time(minutes)*event.Minute))
	}
	return c
}

// Slowdown returns travel time at a moment, in percent of the usual: 100 when dry.
func (c *Conditions) Slowdown(t event.Time) int32 {
	percent := int64(100)
	for i := range c.Spells {
		if spell := &c.Spells[i]; spell.Covers(t) {
			percent = min(percent*int64(spell.Slowdown)/100, maxPace)
		}
	}
	return int32(percent)
}

// demand returns the number of riders at a moment, as a multiple of the usual.
func (c *Conditions) demand(t event.Time) float64 {
	level := c.Level
	for i := range c.Spells {
		if spell := &c.Spells[i]; spell.Covers(t) {
			level *= spell.Demand
		}
	}
	return level
}

// Spell returns ordinary rain between two moments.
func (r *Rain) Spell(from, to event.Time) Spell {
	return Spell{From: from, To: to, Slowdown: 100 + int32(math.Round(100*r.ExtraTime)), Demand: 1 + r.ExtraDemand}
}

// chance returns the probability of rain on a date.
func (r *Rain) chance(date event.Date) float64 {
	if len(r.Days) == 0 {
		return 0
	}
	year, month, _ := date.At(0).Date()
	return r.Days[month-1] / float64(time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day())
}

func (r *Rain) starts() exact.Alias {
	weights := make([]float64, 24)
	copy(weights, r.StartHours)
	return exact.NewAlias(weights)
}
