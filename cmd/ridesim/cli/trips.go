package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"ridesim/internal/calibrate"
	"ridesim/internal/term"
	"ridesim/internal/trips"
	"ridesim/internal/trips/atlas"
)

// tripFlags are the flags of every command that reads files of trips.
type tripFlags struct {
	trips.Options
	zones   string
	columns []string
}

func addTripFlags(cmd *cobra.Command) *tripFlags {
	f, flags := &tripFlags{}, cmd.Flags()
	flags.StringVar(&f.zones, "zones", "", "a `file` of zones: GeoJSON, or a table of centres or names")
	flags.StringVar(&f.ZoneKey, "zone-key", "", "the `field` of the zones that holds the trips' zone ids")
	flags.StringArrayVar(&f.columns, "column", nil, "name a column, as `ROLE=NAME`; the roles are "+strings.Join(trips.Roles[:], ", "))
	flags.StringVar(&f.DistanceUnit, "distance-unit", "", "the `unit` of distances: km, mi or m")
	flags.StringVar(&f.DurationUnit, "duration-unit", "", "the `unit` of durations: s, min, h or ms")
	flags.StringVar(&f.DateOrder, "date-order", "", "the `order` of dates like 03/04/2024: dmy, mdy or ymd")
	flags.StringVar(&f.Decimal, "decimal", "", "the decimal `mark` of numbers like 1,234: point or comma")
	flags.StringSliceVar(&f.Served, "served", nil, "more `words` for a served request, in the column of outcomes; all others then mean not served")
	flags.StringVar(&f.TimeZone, "time-zone", "", "the city's time `zone`, such as Asia/Kolkata, for times in UTC or counted from 1970")
	flags.BoolVar(&f.UTC, "utc", false, "times that name no zone are in UTC")
	flags.StringVar(&f.AlternateDays, "alternate-days", "", "use `half` of the days, odd or even, and hold out the others")
	complete(cmd, "distance-unit", oneOf("km", "mi", "m"))
	complete(cmd, "duration-unit", oneOf("s", "min", "h", "ms"))
	complete(cmd, "date-order", oneOf("dmy", "mdy", "ymd"))
	complete(cmd, "decimal", oneOf("point", "comma"))
	complete(cmd, "alternate-days", oneOf("odd", "even"))
	return f
}

func (f *tripFlags) given() bool { return !reflect.ValueOf(*f).IsZero() }

// observe reads the trips, and passes on each row that it leaves out.
func (a *app) observe(ctx context.Context, f *tripFlags, args []string, leave func(trips.LeftOut) error) (*calibrate.Observed, error) {
	f.Columns = map[string]string{}
	for _, pair := range f.columns {
		role, name, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, usagef("--column %s: write it as ROLE=NAME, such as start=pickup_time", pair)
		}
		f.Columns[strings.TrimSpace(role)] = strings.TrimSpace(name)
	}
	err := f.Check()
	if err != nil {
		return nil, usageError{err}
	}
	if f.zones != "" {
		if f.Zones, err = atlas.Read(f.zones); err != nil {
			return nil, err
		}
	} else if f.ZoneKey != "" && f.Zones == nil {
		return nil, usagef("--zone-key needs --zones")
	}
	source, err := trips.Open(ctx, expand(args), f.Options)
	if err != nil {
		return nil, err
	}
	bar := term.Progress(a.err, "reading rows", source.Rows)
	defer bar.Close()
	source.Progress = bar.Add
	return calibrate.Observe(ctx, source, leave)
}

// expand expands patterns such as *.csv, which the shells of Windows pass on as they are.
func expand(args []string) (paths []string) {
	for _, arg := range args {
		if matches, _ := filepath.Glob(arg); matches != nil && strings.Contains(arg, "*") {
			paths = append(paths, matches...)
		} else {
			paths = append(paths, arg)
		}
	}
	return paths
}

// A tripsReport says how files of trips were read.
type tripsReport struct {
	RowsRead int             `json:"rows_read"`
	RowsKept int             `json:"rows_kept"`
	LeftOut  map[string]int  `json:"left_out"`
	Columns  []trips.Reading `json:"columns"`
	Warnings trips.Warnings  `json:"warnings"`
}

func reportTrips(o *calibrate.Observed, warnings trips.Warnings) tripsReport {
	r := tripsReport{o.Source.Rows, o.Kept(), map[string]int{}, o.Source.Readings, warnings}
	for why := trips.Kept + 1; why < trips.Reasons; why++ {
		if o.Rows[why] > 0 {
			r.LeftOut[why.Code()] = o.Rows[why]
		}
	}
	return r
}

// sayRows prints what each column was taken to be, and what became of the rows.
func (a *app) sayRows(r tripsReport) error {
	columns := term.NewTable(term.Left("role"), term.Left("column"), term.Left("taken as"))
	for _, c := range r.Columns {
		columns.Row(c.Role, c.Column, c.Meaning)
	}
	if err := columns.Write(a.out); err != nil {
		return err
	}
	a.say("")
	rows := term.NewTable(term.Right(""), term.Left(""))
	rows.Row(term.Count(r.RowsRead), "rows read")
	for why := range trips.Reasons {
		if n := r.LeftOut[why.Code()]; n > 0 {
			rows.Row(term.Count(n), fmt.Sprint("left out: ", why))
		}
	}
	rows.Row(term.Count(r.RowsKept), "kept")
	return rows.Write(a.out)
}

func (a *app) sayWarnings(warnings trips.Warnings) {
	for _, w := range warnings {
		a.say("")
		a.say("Warning: %s", w.Message)
	}
}
