package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"ridesim/internal/survey"
	"ridesim/internal/term"
)

func (a *app) cityCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check", Args: takes(),
		Short:   "Set a city's simulated figures beside the real ones",
		Example: `  ridesim city check`,
	}
	flags := addScenarioFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		s, err := flags.resolve()
		if err != nil {
			return err
		}
		check := survey.Compare(survey.Simulate(s.Model, s.Seed), survey.Reference(s.Model.City))
		return a.print(check, func() error {
			a.say("%s: %s simulated riders, beside the real figures that the city was fitted to", s.Model.Name, term.Count(check.Riders))
			return a.printCheck(&check)
		})
	}
	return cmd
}

func (a *app) printCheck(c *survey.Check) error {
	verdict := map[bool]string{true: "ok", false: "OFF"}
	t := term.NewTable(term.Left("figure"), term.Right("simulated"), term.Right("real"), term.Left("aim"), term.Left(""))
	for i, h := range []*survey.HoursCheck{c.Weekday, c.Weekend} {
		if h != nil {
			t.Row(fmt.Sprintf("%s share at %02d:00, the worst hour", [...]string{"weekday", "weekend"}[i], h.WorstHour),
				fmt.Sprintf("%.2f%%", h.Simulated[h.WorstHour]), fmt.Sprintf("%.2f%%", h.Observed[h.WorstHour]),
				fmt.Sprintf("within %v point", survey.MaxHourGapPoints), verdict[h.Pass])
		}
	}
	if z := c.Zones; z != nil {
		t.Row(fmt.Sprintf("correlation of %d zones' shares", z.Compared), fmt.Sprintf("%.4f", z.Correlation), "", fmt.Sprint("above ", survey.MinZoneCorrelation), verdict[z.Pass])
	}
	if m := c.MeanTrip; m != nil {
		t.Row("mean trip", fmt.Sprintf("%.2f km", m.SimulatedKm), fmt.Sprintf("%.2f km", m.ObservedKm), fmt.Sprintf("within %v%%", survey.MaxTripGapPercent), verdict[m.Pass])
	}
	a.say("")
	if c.Weekday == nil && c.Weekend == nil && c.Zones == nil && c.MeanTrip == nil {
		a.say("There are no real figures to compare with.")
		return nil
	}
	return t.Write(a.out)
}
