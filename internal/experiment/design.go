package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"ridesim/event"
	"ridesim/internal/agent"
	"ridesim/internal/origin"
	"ridesim/internal/scenario"
)

// Limits on a study.
const (
	maxReplicates = 10_000
	maxArms       = 100
	maxDays       = 100_000
)

// bytesPerRequest is roughly what a day's events take while it runs.
const bytesPerRequest = 500

// A Design says how each arm of a study is measured: a fleet trains, is
// frozen, and is tested on the days that follow.
type Design struct {
	Replicates int `json:"replicates"`
	TrainDays  int `json:"train_days"`
	TestDays   int `json:"test_days"`
	// From, if set, gives learners their starting tables. Homes and shifts follow
	// the seed, so replicates then keep that one fleet and take successive dates.
	From *origin.Origin `json:"-"`
	// Agents starts any outside agents, anew for each replicate.
	Agents agent.Roster `json:"-"`
}

// TestSpan returns the first and the last day of the test.
func (d Design) TestSpan() (first, last int) { return d.TrainDays + 1, d.TrainDays + d.TestDays }

// trains reports whether a fleet may gain from training days. An outside agent may.
func trains(s *scenario.Scenario) bool { return s.Plan.Learns() || len(s.Plan.Agents()) > 0 }

// pauses reports whether a fleet can be tested in the middle of its training. An
// outside agent is not: nothing here could stop her from learning the test days.
func pauses(s *scenario.Scenario) bool { return s.Plan.Learns() && len(s.Plan.Agents()) == 0 }

func (d Design) check() error {
	within := func(flag string, n, low, high int) error {
		if n < low || n > high {
			return fmt.Errorf("--%s is %d, and must be from %d to %d", flag, n, low, high)
		}
		return nil
	}
	return cmp.Or(within("replicates", d.Replicates, 1, maxReplicates), within("test-days", d.TestDays, 1, maxDays),
		within("train-days", d.TrainDays, 0, maxDays-d.TestDays))
}

// scenario returns the run that is one replicate of an arm, counted from 0.
func (d Design) scenario(s *scenario.Scenario, replicate int) (*scenario.Scenario, error) {
	if err := d.Agents.Check(s.Plan); err != nil {
		return nil, err
	}
	seed, start, days := s.Seed, s.StartDate, d.TrainDays+d.TestDays
	if d.From != nil {
		start += event.Date(replicate * ((days + 6) / 7 * 7)) // whole weeks, for the same weekends
	} else if seed += int64(replicate); seed < 0 {
		return nil, fmt.Errorf("seed is %d, and with so many replicates must be at most %d", s.Seed, int64(math.MaxInt64)-int64(d.Replicates))
	}
	var sets []string
	switch {
	case trains(s) && (s.FreezeFromDay == 0 || s.FreezeFromDay > d.TrainDays):
		sets = append(sets, fmt.Sprint("freeze_from_day=", d.TrainDays+1))
	case !trains(s) && s.Shocks.Len() == 0:
		// A date settles its day, so the test needs none before it. But shocks count from the first.
		start, days = start+event.Date(d.TrainDays), d.TestDays
	}
	if start != s.StartDate {
		sets = append(sets, "start_date="+start.String())
	}
	return s.With(append(sets, fmt.Sprint("days=", days), fmt.Sprint("seed=", seed))...)
}

// job returns the job that runs a replicate's scenario.
func (d Design) job(name string, s *scenario.Scenario) (job Job, err error) {
	job = Job{Name: fmt.Sprintf("%s, seed %d", name, s.Seed), TestDays: d.TestDays, Agents: d.Agents}
	tables, err := d.From.Tables(s)
	if err != nil {
		return job, err
	}
	if job.Header, err = s.Header(tables); err != nil {
		return job, err
	}
	if d.From == nil {
		job.Header.Map = nil
	}
	job.Bytes, err = s.Plan.TableBytes(s.Model.Map)
	job.Bytes += int64(len(tables)) + bytesPerRequest*int64(s.RequestsPerDay)
	return job, err
}

// An Arm is one side of a comparison.
type Arm struct {
	Name     string
	Scenario *scenario.Scenario
}

// A Replicate is one run behind a result.
type Replicate struct {
	Seed int64 `json:"seed"`
	Figures
	Digest event.Digest `json:"digest"`
	// Command gives the same digest over NATS, and leaves a log.
	Command string `json:"command"`

	result Result
}

// checkArms finds what would stop an arm's replicates, before any is run.
func (d Design) checkArms(arms []Arm) error {
	if err := d.check(); err != nil {
		return err
	}
	if len(arms) > maxArms {
		return fmt.Errorf("there are %d things to compare, and the limit is %d; 'ridesim sweep' takes more", len(arms), maxArms)
	}
	for _, arm := range arms {
		last, err := d.scenario(arm.Scenario, d.Replicates-1)
		if err == nil {
			_, err = d.job(arm.Name, last)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", arm.Name, err)
		}
	}
	return nil
}

// measure runs every replicate of every arm, and returns them by arm. Each job
// passes through ask, which says what else to measure.
func (d Design) measure(ctx context.Context, runner Runner, arms []Arm, ask func(*Job, *scenario.Scenario)) ([][]Replicate, error) {
	var long, short []int // long jobs go first, so that the cores finish together
	byArm := make([][]Replicate, len(arms))
	for i, arm := range arms {
		if byArm[i] = make([]Replicate, d.Replicates); trains(arm.Scenario) {
			long = append(long, i)
		} else {
			short = append(short, i)
		}
	}
	order := append(long, short...)
	slot := func(i int) *Replicate { return &byArm[order[i/d.Replicates]][i%d.Replicates] }
	return byArm, runner.Run(ctx, Batch{
		Len: len(arms) * d.Replicates,
		Job: func(i int) (Job, error) {
			arm := arms[order[i/d.Replicates]]
			s, err := d.scenario(arm.Scenario, i%d.Replicates)
			if err != nil {
				return Job{}, err
			}
			slot(i).Seed, slot(i).Command = s.Seed, d.command(s)
			job, err := d.job(arm.Name, s)
			ask(&job, s)
			return job, err
		},
		Done: func(i int, r Result) error {
			slot(i).Figures, slot(i).Digest, slot(i).result = r.Figures, r.Digest, r
			return nil
		},
	})
}

// A Setting is what a report says of the world and the method, above its figures.
type Setting struct {
	City           string `json:"city"`
	Currency       string `json:"currency"`
	Drivers        int    `json:"drivers"`
	RequestsPerDay int    `json:"requests_per_day"`
	// Seed is that of the first replicate.
	Seed int64 `json:"seed"`
	Design
	// FromLog names the log that gave learners their starting tables, if one did.
	FromLog string `json:"from,omitempty"`
}

func (d Design) setting(s *scenario.Scenario) Setting {
	setting := Setting{s.Model.Name, s.Model.Currency, s.Drivers, s.RequestsPerDay, s.Seed, d, ""}
	if d.From != nil {
		setting.FromLog = d.From.Path
	}
	return setting
}
