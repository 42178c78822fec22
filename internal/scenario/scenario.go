// Package scenario resolves a scenario file and flags into everything that
// settles a run, and refuses bad settings before any work starts.
package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ridesim/city"
	"ridesim/drivers"
	"ridesim/event"
	"ridesim/internal/settings"
	"ridesim/market"
)

// Format is the version of the scenario file.
const Format = 1

// requestsPerDriver sets the demand of a scenario that does not.
const requestsPerDriver = 18

// Settings are a scenario's keys, but for the table that each policy has.
type Settings struct {
	Format         int           `toml:"format" min:"1" doc:"the version of this file's format"`
	City           string        `toml:"city" doc:"bengaluru, or the path of a city file"`
	Drivers        int           `toml:"drivers" min:"1" max:"1000000" doc:"the size of the fleet"`
	RequestsPerDay int           `toml:"requests_per_day" min:"1" max:"20000000" doc:"mean requests on a dry weekday; 18 for each driver if left out"`
	Days           int           `toml:"days" min:"1" max:"100000" doc:"how many days to run"`
	Seed           int64         `toml:"seed" min:"0" doc:"names every random draw"`
	StartDate      event.Date    `toml:"start_date" doc:"the date of day 1; with the seed, a date settles its day's riders and weather"`
	Policy         string        `toml:"policy" doc:"how drivers decide: a name, with any settings as in q:alpha=0.05,rule=sarsa"`
	Adoption       float64       `toml:"adoption" min:"0" max:"1" doc:"the share of drivers who follow the policy"`
	Others         string        `toml:"others" doc:"the policy of the rest"`
	FreezeFromDay  int           `toml:"freeze_from_day" min:"0" max:"100001" doc:"from this day on learners neither explore nor learn; 0 is never"`
	Prices         city.Prices   `toml:"prices"`
	Market         market.Rules  `toml:"market"`
	Shocks         market.Shocks `toml:"shocks"`
}

// A Scenario is valid settings with their city. It never changes.
type Scenario struct {
	Settings
	Model    *city.Model
	Plan     drivers.Plan
	Calendar market.Calendar

	source   Source
	policies map[string]drivers.Policy
}

// A Source is a scenario as a user gives it.
type Source struct {
	// File is the content of a scenario file, if there is one, and Path where it was read from.
	File []byte
	Path string
	// Sets are KEY=VALUE, applied in order on top of the file.
	Sets []string

	beneath *Scenario // takes the place of the defaults
}

// Resolve returns the scenario that a source describes.
func Resolve(source Source) (*Scenario, error) { return resolve(source, nil) }

// With returns the scenario with more KEY=VALUE settings on top. Defaults that
// follow other keys, such as the demand for a fleet's size, are worked out anew.
func (s *Scenario) With(sets ...string) (*Scenario, error) {
	source := s.source
	source.Sets = slices.Concat(source.Sets, sets)
	return resolve(source, s)
}

// Source returns what the scenario was resolved from.
func (s *Scenario) Source() Source { return s.source }

// resolve reads the source twice, because some defaults follow from the city
// and the fleet that it names. It reuses the city of base if that is the one named.
func resolve(source Source, base *Scenario) (*Scenario, error) {
	first, err := read(source, city.Prices{}, 1)
	if err != nil {
		return nil, err
	}
	var model *city.Model
	if base != nil && base.City == first.City {
		model = base.Model
	} else if model, err = source.knownCity(first.City); err != nil {
		return nil, err
	}
	s, err := read(source, model.City.Prices, requestsPerDriver*first.Drivers)
	if err != nil {
		return nil, err
	}
	s.Model = model
	if s.Calendar, err = s.Shocks.Calendar(model.Map, s.StartDate); err != nil {
		return nil, err
	}
	s.Plan, err = s.plan()
	return s, err
}

func read(source Source, prices city.Prices, requests int) (*Scenario, error) {
	s := &Scenario{source: source, policies: map[string]drivers.Policy{}, Settings: Settings{
		Format: Format, City: builtIn, Drivers: 1000, RequestsPerDay: requests, Days: 100, Seed: 1, StartDate: firstMonday,
		Policy: "q", Adoption: 1, Others: "greedy", Prices: prices, Market: market.DefaultRules(),
	}}
	for _, kind := range drivers.Kinds() {
		s.policies[kind.Name] = kind.New()
	}
	if source.beneath != nil {
		if err := s.Sheet(true).Load(source.beneath.Sheet(true).Marshal(false)); err != nil {
			return nil, err
		}
	}
	return s, s.apply(source)
}

// apply lays a source over the current settings, and checks the result.
func (s *Scenario) apply(source Source) error {
	sheet, before := s.Sheet(true), s.City
	err := sheet.Load(source.File)
	if err != nil && isCity(source.File) {
		err = errors.New("it is a city, not a scenario; give it with --city")
	}
	if s.Format > Format {
		err = fmt.Errorf("it has format %d, and this ridesim reads up to format %d; upgrade ridesim", s.Format, Format)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", source.Path, err)
	}
	if s.City != before {
		s.City = besideFile(source.Path, s.City)
	}
	for _, set := range source.Sets {
		if err := applySet(sheet, set); err != nil {
			return err
		}
	}
	if err := sheet.Validate(); err != nil {
		return err
	}
	return cmp.Or(s.check(), s.Market.Check())
}

// firstMonday is 1 June 2026.
const firstMonday event.Date = 20605

func (s *Scenario) check() error {
	if year := s.StartDate.At(0).Year(); year < 1970 || year > 2200 {
		return fmt.Errorf("start_date is %s, and must be in the years 1970 to 2200", s.StartDate)
	}
	if s.Format != Format {
		return fmt.Errorf("format is %d, and must be %d", s.Format, Format)
	}
	return nil
}

// applySet applies KEY=VALUE to a sheet.
func applySet(sheet *settings.Sheet, set string) error {
	key, value, ok := strings.Cut(set, "=")
	if !ok {
		return fmt.Errorf("the setting %q has no value; write KEY=VALUE", set)
	}
	return sheet.Set(strings.TrimSpace(key), value)
}

// Sheet returns the keys, for reading, with the tables of all policies or only of those in use.
func (s *Scenario) Sheet(allPolicies bool) *settings.Sheet {
	sheet := &settings.Sheet{}
	sheet.Bind("", &s.Settings)
	for _, name := range slices.Sorted(maps.Keys(s.policies)) {
		if allPolicies || slices.ContainsFunc(s.Plan.Groups, func(g drivers.Group) bool { return g.Policy == name }) {
			sheet.Bind(name, s.policies[name])
		}
	}
	return sheet
}
