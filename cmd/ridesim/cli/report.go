package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"ridesim/internal/atomicfile"
	"ridesim/internal/term"
	"ridesim/internal/web"
	"ridesim/replay"
)

const wroteReport = "Wrote %s: open it in a browser."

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
				a.say(wroteReport, out)
				return nil
			})
		}),
	}
	cmd.Flags().StringVar(&out, "out", "", "the HTML `file`, never overwritten")
	_ = cmd.MarkFlagRequired("out")
	return cmd
}

// checkHTML refuses a report's path before a study's long work starts.
func (f *studyFlags) checkHTML(*cobra.Command, []string) error {
	if f.html == "" {
		return nil
	}
	return atomicfile.Check(f.html)
}

// printStudy prints a study's result as print does, then writes its report if one was asked for.
func (a *app) printStudy(f *studyFlags, report any, text func() error) error {
	if err := a.print(report, text); err != nil || f.html == "" {
		return err
	}
	command := strings.Join(append([]string{"ridesim"}, each(withoutCluster(a.args), term.Quote)...), " ")
	err := atomicfile.Write(f.html, func(w io.Writer) error { return web.WriteStudy(w, report, command) })
	if err == nil && !a.json {
		a.say("")
		a.say(wroteReport, f.html)
	}
	return err
}
