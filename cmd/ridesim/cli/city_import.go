package cli

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ridesim/city"
	"ridesim/event"
	"ridesim/internal/atomicfile"
	"ridesim/internal/calibrate"
	"ridesim/internal/term"
	"ridesim/internal/trips"
	"ridesim/internal/trips/cell"
)

type importResult struct {
	tripsReport
	Out             string      `json:"out"`
	Zones           int         `json:"zones"`
	FirstDate       event.Date  `json:"first_date"`
	LastDate        event.Date  `json:"last_date"`
	TripsPerWeekday float64     `json:"trips_per_weekday"`
	TripsPerWeekend float64     `json:"trips_per_weekend_day"`
	HourShare       []float64   `json:"hour_share"`
	MeanTripKm      *float64    `json:"mean_trip_km"` // null for pickups of unknown length
	Currency        string      `json:"currency"`
	Prices          city.Prices `json:"prices"`
}

func (a *app) cityImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import TRIPS... --out FILE",
		Short: "Fit a city to files of real trips, in CSV, gzipped CSV or Parquet",
		Example: `  ridesim city import trips.csv --out mytown.toml
  ridesim city import yellow_2024-*.parquet --zones taxi_zones.geojson --out nyc.toml
  ridesim city import fahrten.csv --column start=Abfahrt --column origin=Von --column destination=Nach \
      --column distance=Strecke --distance-unit km --date-order dmy --out wien.toml`,
		Args: func(cmd *cobra.Command, args []string) error { return takes("TRIPS")(cmd, args[:min(len(args), 1)]) },
	}
	var out, leftOut, name string
	flags := addTripFlags(cmd)
	cmd.Flags().StringVar(&out, "out", "", "the new city `file`, in TOML")
	cmd.Flags().StringVar(&leftOut, "left-out", "", "list the rows left out, with reasons, in this new CSV `file`")
	cmd.Flags().StringVar(&name, "name", "", "the city's `name` (default: that of the city file)")
	cmd.Flags().StringVar(&flags.Currency, "currency", "", "the `symbol` of the fares' currency, such as € or CHF")
	cmd.Flags().IntVar(&flags.Clusters, "clusters", 0, "cluster the coordinates into this `number` of zones (default: up to 200)")
	cmd.MarkFlagsMutuallyExclusive("zones", "clusters")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if filepath.Clean(leftOut) == filepath.Clean(out) {
			return usagef("--out needs a file name, and --left-out another")
		}
		if err := atomicfile.Check(out); err != nil {
			return err
		}
		var result importResult
		// The city is written last of all, so that a failure leaves neither file.
		err := listingLeftOut(leftOut, func(leave func(trips.LeftOut) error) error {
			observed, err := a.observe(cmd.Context(), flags, args, leave)
			if err != nil {
				return err
			}
			fit, err := calibrate.FromTrips(cmp.Or(name, strings.TrimSuffix(filepath.Base(out), filepath.Ext(out)), "City"), observed)
			if err := cmp.Or(err, cmd.Context().Err()); err != nil {
				return err
			}
			result = resultOf(observed, fit, out)
			return atomicfile.Write(out, func(w io.Writer) error {
				_, err := w.Write(fit.City.Marshal())
				return err
			})
		})
		if err != nil {
			return err
		}
		return a.print(result, func() error { return a.sayImport(result) })
	}
	return cmd
}

// listingLeftOut runs work, and writes the rows that it leaves out to path, if there is one.
func listingLeftOut(path string, work func(leave func(trips.LeftOut) error) error) error {
	if path == "" {
		return work(func(trips.LeftOut) error { return nil })
	}
	return atomicfile.Write(path, func(file io.Writer) error {
		w := csv.NewWriter(file)
		err := errors.Join(w.Write(append([]string{"file", "line", "reason"}, trips.Roles[:]...)), work(func(row trips.LeftOut) error {
			if row.Reason == trips.OtherDays {
				return nil
			}
			cells := append([]string{row.Path, strconv.Itoa(row.Line), row.Reason.Code()}, row.Cells...)
			for i, text := range cells {
				cells[i] = cell.Guard(text)
			}
			return w.Write(cells)
		}))
		w.Flush()
		return cmp.Or(err, w.Error())
	})
}

func resultOf(o *calibrate.Observed, fit *calibrate.Fit, out string) importResult {
	r := importResult{
		tripsReport: reportTrips(o, fit.Warnings), Out: out, Zones: len(fit.City.Zones), FirstDate: fit.First, LastDate: fit.Last,
		TripsPerWeekday: fit.TripsPerDay[0], TripsPerWeekend: fit.TripsPerDay[1], HourShare: o.HourShares(),
		Currency: fit.City.Currency, Prices: fit.City.Prices,
	}
	if fit.MeanTripKm > 0 {
		r.MeanTripKm = &fit.MeanTripKm
	}
	return r
}

func (a *app) sayImport(r importResult) error {
	if err := a.sayRows(r.tripsReport); err != nil {
		return err
	}
	a.say("")
	a.say("Wrote %s: %s, from the trips of %s to %s.", r.Out, plural(r.Zones, "zone"), r.FirstDate, r.LastDate)
	t := indented(term.Left(""), term.Left(""))
	t.Row("trips a day", fmt.Sprintf("%s on weekdays, %s at weekends", term.Count(int(r.TripsPerWeekday+0.5)), term.Count(int(r.TripsPerWeekend+0.5))))
	t.Row("by hour", "00:00 "+term.Sparkline(r.HourShare, 24)+" 24:00")
	if r.MeanTripKm != nil {
		t.Row("mean trip", fmt.Sprintf("%.2f km", *r.MeanTripKm))
	}
	t.Row("fare", tariff(r.Currency, r.Prices))
	if err := t.Write(a.out); err != nil {
		return err
	}
	a.sayWarnings(r.Warnings)
	file := term.Quote(r.Out)
	return a.suggest("city show --city "+file, "see what was fitted and what is assumed", "run --city "+file, "simulate it")
}
