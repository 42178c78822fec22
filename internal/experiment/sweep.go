package experiment

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ridesim/internal/scenario"
	"ridesim/internal/term"
	"ridesim/market"
)

// A Sweep measures every combination of some settings, on every seed. A cell is one combination on one seed.
type Sweep struct {
	base         *scenario.Scenario
	design       Design
	axes         []Axis
	seeds        []int64
	combinations [][]string
	// ids name the cells, by combination and then seed. Each covers all that settles its cell's figures.
	ids []string
}

// NewSweep checks every cell of a grid. An axis over seed takes the place of the
// design's replicates, and one over days that of its training days.
func NewSweep(base *scenario.Scenario, axes []Axis, d Design) (s *Sweep, err error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	s = &Sweep{base: base, design: d, axes: []Axis{}}
	if err := s.readAxes(axes); err != nil {
		return nil, err
	}
	if s.combinations, err = combinations(s.axes); err != nil {
		return nil, err
	}
	if cells := len(s.combinations) * len(s.seeds); cells > maxCells {
		return nil, fmt.Errorf("the grid has %s cells, and the limit is %s; split it into several sweeps", term.Count(cells), term.Count(maxCells))
	}
	return s, s.identify()
}

// identify resolves each combination, and names its cells.
func (s *Sweep) identify() error {
	cities := map[string][sha256.Size]byte{} // by name, since a city is slow to spell
	for _, values := range s.combinations {
		_, cell, err := s.scenario(values, 0)
		if err != nil {
			return err
		}
		city, known := cities[cell.City]
		if !known {
			city = sha256.Sum256(cell.Model.City.Marshal())
			cities[cell.City] = city
		}
		settled := fmt.Appendf(city[:], "%q %d %d %s", values, market.Version, s.design.TestDays, cell.Logged())
		for _, seed := range s.seeds {
			id := sha256.Sum256(fmt.Append(settled, seed))
			s.ids = append(s.ids, fmt.Sprintf("c%x", id[:8])) // the letter keeps spreadsheets from reading a number
		}
	}
	return nil
}

func (s *Sweep) readAxes(axes []Axis) error {
	var seeds []string
	for i := range s.design.Replicates {
		seeds = append(seeds, fmt.Sprint(uint64(s.base.Seed)+uint64(i)))
	}
	for i, axis := range axes {
		if slices.ContainsFunc(axes[:i], func(earlier Axis) bool { return earlier.Key == axis.Key }) {
			return fmt.Errorf("--vary names %s twice; list all its values in one", axis.Key)
		}
		if axis.Key == "seed" {
			seeds = axis.Values
		} else {
			s.axes = append(s.axes, axis)
		}
	}
	for _, seed := range seeds {
		seeded, err := s.base.With("seed=" + seed)
		if err != nil {
			return err
		}
		if slices.Contains(s.seeds, seeded.Seed) {
			return fmt.Errorf("--vary seed has %d twice; give each value once", seeded.Seed)
		}
		s.seeds = append(s.seeds, seeded.Seed)
	}
	s.design.Replicates = len(s.seeds)
	return nil
}

// scenario returns the run that is a cell, and its name.
func (s *Sweep) scenario(values []string, seed int64) (name string, cell *scenario.Scenario, err error) {
	var sets []string
	for i, value := range values {
		sets = append(sets, s.axes[i].Key+"="+value)
	}
	name, d := cmp.Or(strings.Join(sets, " "), "the scenario"), s.design
	if cell, err = s.base.With(append(sets, fmt.Sprint("seed=", seed))...); err == nil {
		if slices.ContainsFunc(s.axes, func(axis Axis) bool { return axis.Key == "days" }) {
			d.TrainDays = cell.Days
		}
		cell, err = d.scenario(cell, 0)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return name, cell, err
}

// A SweepReport is the result of a sweep.
type SweepReport struct {
	// Setting is that of the base scenario, which axes may override.
	Setting
	// Axes are all but the seed.
	Axes  []Axis  `json:"axes"`
	Seeds []int64 `json:"seeds"`
	Out   string  `json:"out"`
	// Ran and Skipped count the cells that were run now, and those that the table already had.
	Ran     int `json:"ran"`
	Skipped int `json:"skipped"`
	// Combinations are in the table's order.
	Combinations []Combination `json:"combinations"`
}

// A Combination is one value of each axis, measured on every seed.
type Combination struct {
	Values []string `json:"values"`
	// Figures holds each metric over the seeds, by its key.
	Figures map[string]Interval `json:"figures"`
	Runs    []Replicate         `json:"runs"`
}

// Run fills the CSV table at a path, and passes over the cells that it already has.
// Each cell is durable once it is done; the finished table is in the grid's order.
func (s *Sweep) Run(ctx context.Context, runner Runner, path string) (*SweepReport, error) {
	t, err := openTable(path, s)
	if err != nil {
		return nil, err
	}
	var todo []int
	for i, done := range t.done {
		if !done {
			todo = append(todo, i)
		}
	}
	err = runner.Run(ctx, Batch{
		Len: len(todo),
		Job: func(i int) (Job, error) {
			name, cell, err := s.scenario(s.cell(todo[i]))
			if err != nil {
				return Job{}, err
			}
			t.runs[todo[i]].Command = s.design.command(cell)
			return s.design.job(name, cell)
		},
		Done: func(i int, r Result) error { return t.add(todo[i], r) },
	})
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; %s holds %d of %d cells, and the same command goes on from there", err, path, t.finished(), len(s.ids))
	}
	if err := t.rewrite(); err != nil {
		return nil, err
	}
	report := &SweepReport{Setting: s.design.setting(s.base), Axes: s.axes, Seeds: s.seeds, Out: path, Ran: len(todo), Skipped: len(s.ids) - len(todo)}
	report.Seed = s.seeds[0]
	for runs := range slices.Chunk(t.runs, len(s.seeds)) {
		c := Combination{s.combinations[len(report.Combinations)], map[string]Interval{}, runs}
		for _, m := range Metrics {
			c.Figures[m.Key] = Estimate(m.sample(runs))
		}
		report.Combinations = append(report.Combinations, c)
	}
	return report, nil
}

func (s *Sweep) cell(i int) (values []string, seed int64) {
	return s.combinations[i/len(s.seeds)], s.seeds[i%len(s.seeds)]
}
