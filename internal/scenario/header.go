package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"

	"ridesim/city"
	"ridesim/event"
	"ridesim/market"
)

// loggedCity stands for the header's own city, so that no path reaches a log.
const loggedCity = "(in this log)"

// Header returns the header of a log of this scenario, which starts from the tables given, if any.
func (s *Scenario) Header(tables []byte) (event.Header, error) {
	plan, err := json.Marshal(s.Plan)
	return event.Header{
		Model: market.Version, Scenario: s.Logged(), City: s.Model.City.Marshal(),
		Map: s.Model.Marshal(), Plan: plan, Tables: tables,
	}, err
}

// Logged returns the settings as a log keeps them: as TOML, with no path.
func (s *Scenario) Logged() []byte {
	logged := *s
	logged.City = loggedCity
	return logged.Sheet(false).Marshal(false)
}

// FromHeader returns the scenario of a log, ready to simulate again. It refuses
// a log that another version of the model made, since the events would differ.
func FromHeader(h event.Header) (*Scenario, error) {
	if h.Model != market.Version {
		return nil, fmt.Errorf("the log was made by version %d of the simulation model and this ridesim has version %d, "+
			"so it can be replayed but not simulated again; use the release that wrote it", h.Model, market.Version)
	}
	model, err := loggedModel(h)
	if err != nil {
		return nil, fmt.Errorf("the log's city: %w", err)
	}
	base := &Scenario{Settings: Settings{City: loggedCity}, Model: model}
	return resolve(Source{File: h.Scenario, Path: "the log's scenario"}, base)
}

// loggedModel builds a header's city. Its layout is that of the header's map, if there is one.
func loggedModel(h event.Header) (*city.Model, error) {
	model, err := buildCity(h.City)
	if err != nil || h.Map == nil {
		return model, err
	}
	logged, err := city.ParseMap(h.Map)
	if err != nil {
		return nil, err
	}
	return model.WithLayout(logged)
}

// After returns the scenario that goes on, unfrozen, after so many days of this
// one, with a source on top. Any other city must have the same zones, and takes this one's layout.
func (s *Scenario) After(days int, given Source) (*Scenario, error) {
	next := *s
	next.StartDate, next.FreezeFromDay, next.Shocks = s.StartDate+event.Date(days), 0, s.Shocks.Dated(s.StartDate)
	given.beneath = &next
	return resolve(given, s)
}

// Agrees says which of a log's settings a source would change, if any.
func (s *Scenario) Agrees(given Source) error {
	other, err := s.With() // a copy to overwrite
	if err != nil {
		return err
	}
	if err := other.apply(given); err != nil {
		return err
	}
	if other.City != s.City {
		model, err := loadCity(other.City)
		if err != nil {
			return err
		}
		if !bytes.Equal(model.City.Marshal(), s.Model.City.Marshal()) {
			return fmt.Errorf("its city is not %s", other.City)
		}
		other.City = s.City
	}
	other.Plan = s.Plan
	asked := other.Sheet(false).Entries()
	for i, logged := range s.Sheet(false).Entries() {
		if logged.Value != asked[i].Value {
			return fmt.Errorf("%s is %s there, not %s", logged.Key, logged.Value, asked[i].Value)
		}
	}
	return nil
}
