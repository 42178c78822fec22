package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ridesim/city"
	"ridesim/internal/survey"
	"ridesim/internal/term"
)

func (a *app) cityShowCommand() *cobra.Command {
	var allZones, file bool
	cmd := &cobra.Command{
		Use: "show [CITY]", Args: cobra.MaximumNArgs(1),
		Short: "Describe the city model that a run uses, and where each figure comes from",
		Example: `  ridesim city show
  ridesim city show my-city.toml
  ridesim city show --toml > my-city.toml`,
	}
	flags := addScenarioFlags(cmd)
	cmd.Flags().BoolVar(&allZones, "all", false, "list every zone, not just the busiest")
	cmd.Flags().BoolVar(&file, "toml", false, "print the city's file, to edit and pass to --city")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		for _, name := range args {
			if err := flags.nameCity(name); err != nil {
				return err
			}
		}
		s, err := flags.resolve()
		if err != nil {
			return err
		}
		if file && a.json {
			return usagef("--toml and --json ask for two forms; give one of them")
		} else if file {
			_, err := a.out.Write(s.Model.City.Marshal())
			return err
		}
		d := survey.Describe(s.Model, s.Prices)
		return a.print(d, func() error { return a.printCity(&d, allZones) })
	}
	return cmd
}

func (a *app) printCity(d *survey.Description, allZones bool) error {
	money, p := func(v float64) string { return term.Money(d.Currency, v, 2) }, d.Prices
	a.say("%s: %s in %s", d.Name, plural(len(d.Zones), "zone"), plural(d.Regions, "region"))
	a.say("")
	a.say("Trips    %.1f km on average (median %.1f, 95%% under %.1f), %.0f minutes, %s", d.Trips.MeanKm, d.Trips.MedianKm, d.Trips.P95Km, d.Trips.MeanMinutes, money(d.Trips.MeanFare))
	a.say("Tariff   %s", tariff(d.Currency, p))
	a.say("Drivers  pay %s a km to run, %s of fares, and %s a day", money(p.CostPerKm), term.Percent(p.Commission), money(p.Subscription))
	a.say("Demand   a weekend day has %.2f of a weekday's riders; %.1f%% of riders ask in the rain", d.Weekend.Level, d.RainPercent)
	a.say("")
	hours := term.NewTable(term.Left("by hour"), term.Left("00    06    12    18"), term.Left(""))
	for i, day := range []survey.Day{d.Weekday, d.Weekend} {
		name, peak := [...]string{"weekday", "weekend"}[i], slices.Max(day.RiderPercent[:])
		hours.Row(name+" riders", term.Sparkline(day.RiderPercent[:], 24), fmt.Sprintf("peak %.1f%% at %02d:00", peak, slices.Index(day.RiderPercent[:], peak)))
		hours.Row(name+" speed", term.Sparkline(day.Kmh[:], 24), fmt.Sprintf("%.0f to %.0f km/h", slices.Min(day.Kmh[:]), slices.Max(day.Kmh[:])))
	}
	if err := hours.Write(a.out); err != nil {
		return err
	}

	listed := d.Zones
	if !allZones {
		listed = listed[:min(len(listed), 10)]
	}
	zones := term.NewTable(term.Left("busiest zones"), term.Right("riders"), term.Right("peak"), term.Right("mean trip"), term.Left("also known as"))
	for _, z := range listed {
		zones.Row(z.Name, fmt.Sprintf("%.2f%%", z.RiderPercent), fmt.Sprintf("%02d:00", z.PeakHour), fmt.Sprintf("%.1f km", z.MeanTripKm), strings.Join(z.Aliases, ", "))
	}
	a.say("")
	if err := zones.Write(a.out); err != nil {
		return err
	}
	for _, source := range d.Sources {
		a.say("")
		a.say("%s: %s", source.Basis, strings.Join(source.Figures, ", "))
		a.say("  %s", source.Note)
	}
	return nil
}

func tariff(currency string, p city.Prices) string {
	text := fmt.Sprintf("%s + %s a km", term.Money(currency, p.BaseFare, 2), term.Money(currency, p.PerKm, 2))
	if p.BaseKm > 0 {
		text += fmt.Sprintf(" after %v km", p.BaseKm)
	}
	if p.PerMinute > 0 {
		text += fmt.Sprintf(" + %s a minute", term.Money(currency, p.PerMinute, 2))
	}
	if p.NightSurcharge > 0 {
		text += fmt.Sprintf("; %.0f%% more from %02d:00 to %02d:00", 100*p.NightSurcharge, p.NightFromHour, p.NightToHour)
	}
	return text
}
