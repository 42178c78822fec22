package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"ridesim/internal/atomicfile"
	"ridesim/internal/export"
	"ridesim/internal/term"
	"ridesim/replay"
)

func (a *app) exportCommand() *cobra.Command {
	var query export.Query
	var driver, day int
	cmd := &cobra.Command{
		Use: "export LOG", GroupID: dataGroup, Args: takes("LOG"),
		Short: "Write a table of a log as CSV or Parquet",
		Long:  "Write a table of a log as CSV or Parquet. In each table, a row is:\n",
		Example: `  ridesim export run-1.ridelog --table requests --out requests.csv
  ridesim export run-1.ridelog --table transitions --out transitions.parquet
  ridesim export run-1.ridelog --table q --driver 17 --out q.csv`,
		RunE: withLog(func(cmd *cobra.Command, log *replay.Log, _ string) error {
			if cmd.Flag("driver").Changed {
				query.Driver = &driver
			}
			if cmd.Flag("day").Changed {
				query.Day = &day
			}
			return a.export(cmd, log, query)
		}),
	}
	for _, table := range export.Tables {
		cmd.Long += fmt.Sprintf("\n  %-13s%s", table.Name, table.Row)
	}
	cmd.Long += "\n\nThe q table is read after one day, at each hour of her shift: tens of thousands of rows for each driver."
	cmd.Flags().StringVar(&query.Table, "table", "", "the table's `name`")
	complete(cmd, "table", completeTable)
	cmd.Flags().StringVar(&query.Path, "out", "", "a new `file`, ending in .csv or .parquet")
	cmd.Flags().IntVar(&driver, "driver", 0, "keep only the driver with this `number`")
	cmd.Flags().IntVar(&day, "day", 0, "keep only the day of this `number`; q is read after it (default all days; for q, the last)")
	_ = cmd.MarkFlagRequired("table")
	_ = cmd.MarkFlagRequired("out")
	return cmd
}

func (a *app) export(cmd *cobra.Command, log *replay.Log, query export.Query) error {
	job, err := export.NewJob(log, query)
	if err != nil {
		return usageError{err}
	}
	result := struct {
		Table    string `json:"table"`
		Out      string `json:"out"`
		Rows     int    `json:"rows"`
		Currency string `json:"currency"`
		Complete bool   `json:"complete"`
	}{Table: query.Table, Out: query.Path, Currency: log.Map.Currency, Complete: log.Complete()}
	bar := term.Progress(a.err, "reading days", job.Days())
	job.OnDay = func() { bar.Add(1) }
	err = atomicfile.Write(query.Path, func(w io.Writer) (err error) {
		result.Rows, err = job.Write(cmd.Context(), w)
		return err
	})
	if bar.Close(); err != nil {
		return err
	}
	return a.print(result, func() error {
		a.say("Wrote %s of %s to %s.", plural(result.Rows, "row"), result.Table, result.Out)
		if !result.Complete {
			a.say("The log is incomplete: it holds %s.", plural(log.Days(), "day"))
		}
		return nil
	})
}
