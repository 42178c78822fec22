package cli

import (
	"io"

	"github.com/spf13/cobra"

	"ridesim/internal/atomicfile"
	"ridesim/internal/web"
	"ridesim/replay"
)

func (a *app) reportCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use: "report LOG --out FILE.html", GroupID: dataGroup, Args: takes("LOG"),
		Short:   "Write a run's curves and city as one HTML file that opens offline",
		Example: `  ridesim report run-1.ridelog --out run-1.html`,
		RunE: withLog(func(cmd *cobra.Command, log *replay.Log, path string) error {
			if err := atomicfile.Write(out, func(w io.Writer) error { return web.WriteRun(cmd.Context(), w, log, path) }); err != nil {
				return err
			}
			return a.print(map[string]string{"report": out}, func() error {
				a.say("Wrote %s: open it in a browser.", out)
				return nil
			})
		}),
	}
	cmd.Flags().StringVar(&out, "out", "", "the HTML `file`, never overwritten")
	_ = cmd.MarkFlagRequired("out")
	return cmd
}
