package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ridesim/internal/scenario"
	"ridesim/internal/survey"
	"ridesim/internal/term"
	"ridesim/internal/trips"
	"ridesim/internal/trips/atlas"
)

func (a *app) cityCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [CITY.toml] [TRIPS...]",
		Short: "Set a city's simulated figures beside the real ones, or beside files of trips",
		Example: `  ridesim city check
  ridesim city check --city mytown.toml next-month.csv`,
	}
	flags, tripFlags := addScenarioFlags(cmd), addTripFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && strings.EqualFold(filepath.Ext(args[0]), ".toml") {
			if err := flags.nameCity(args[0]); err != nil {
				return err
			}
			args = args[1:]
		}
		s, err := flags.resolve()
		if err != nil {
			return err
		}
		if len(args) > 0 {
			return a.checkTrips(cmd.Context(), s, tripFlags, args)
		}
		if tripFlags.given() {
			return usagef("TRIPS is missing: name the files of trips that these flags describe")
		}
		check := survey.Compare(survey.Simulate(s.Model, s.Seed), survey.Reference(s.Model.City))
		if check.Funnel, err = survey.CompareFunnel(cmd.Context(), s.Setup()); err != nil {
			return err
		}
		return a.print(check, func() error {
			a.say("%s: %s simulated riders, beside the real figures that the city was fitted to", s.Model.Name, term.Count(check.Riders))
			if err := a.printCheck(&check, s.Model.Currency); err != nil || check.Funnel == nil {
				return err
			}
			return a.printFunnelCheck(check.Funnel)
		})
	}
	return cmd
}

// checkTrips reads trips as import does, onto the city's own zones unless others are given.
func (a *app) checkTrips(ctx context.Context, s *scenario.Scenario, flags *tripFlags, paths []string) error {
	flags.Zones = atlas.OfCity(s.Model.City)
	observed, err := a.observe(ctx, flags, paths, func(trips.LeftOut) error { return nil })
	if err != nil {
		return err
	}
	result := struct {
		survey.Check
		tripsReport
	}{survey.CompareTrips(s.Model, s.Prices, s.Seed, observed.On(s.Model.Map)), reportTrips(observed, observed.Warnings())}
	return a.print(result, func() error {
		if err := a.sayRows(result.tripsReport); err != nil {
			return err
		}
		a.sayWarnings(result.Warnings)
		a.say("")
		a.say("%s: %s simulated riders, beside these trips", s.Model.Name, term.Count(result.Riders))
		return a.printCheck(&result.Check, s.Model.Currency)
	})
}

func (a *app) printCheck(c *survey.Check, currency string) error {
	verdict := map[bool]string{true: "ok", false: "OFF"}
	t := term.NewTable(term.Left("figure"), term.Right("simulated"), term.Right("real"), term.Left("aim"), term.Left(""))
	for i, h := range []*survey.HoursCheck{c.AllDays, c.Weekday, c.Weekend} {
		if h != nil {
			t.Row(fmt.Sprintf("%s share at %02d:00, the worst hour", [...]string{"all days'", "weekday", "weekend"}[i], h.WorstHour),
				fmt.Sprintf("%.2f%%", h.Simulated[h.WorstHour]), fmt.Sprintf("%.2f%%", h.Observed[h.WorstHour]),
				fmt.Sprintf("within %v pt", h.AimPoints), verdict[h.Pass])
		}
	}
	if z := c.Zones; z != nil {
		t.Row(fmt.Sprintf("correlation of %d zones' shares", z.Compared), fmt.Sprintf("%.4f", z.Correlation), "", fmt.Sprint("above ", survey.MinZoneCorrelation), verdict[z.Pass])
	}
	aim := fmt.Sprintf("within %v%%", survey.MaxTripGapPercent)
	if m := c.MeanTrip; m != nil {
		t.Row("mean trip", fmt.Sprintf("%.2f km", m.SimulatedKm), fmt.Sprintf("%.2f km", m.ObservedKm), aim, verdict[m.Pass])
	}
	if m := c.MeanMinutes; m != nil {
		t.Row("mean duration", fmt.Sprintf("%.1f min", m.Simulated), fmt.Sprintf("%.1f min", m.Observed), aim, verdict[m.Pass])
	}
	if m := c.MeanFare; m != nil {
		t.Row("mean fare", term.Money(currency, m.Simulated, 2), term.Money("", m.Observed, 2), aim, verdict[m.Pass])
	}
	a.say("")
	if c.Weekday == nil && c.Weekend == nil && c.Zones == nil && c.MeanTrip == nil {
		a.say("There are no real figures to compare with.")
		return nil
	}
	return t.Write(a.out)
}
