package cli

import "github.com/spf13/cobra"

func (a *app) scenarioCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "scenario", GroupID: simulateGroup, Args: takes(),
		Short: "Print every setting as commented TOML, to read or to start a file from",
		Example: `  ridesim scenario
  ridesim scenario --drivers 200 > small.toml`,
	}
	flags := addScenarioFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		s, err := flags.resolve()
		if err != nil {
			return err
		}
		sheet, values := s.Sheet(true), map[string]string{}
		for _, entry := range sheet.Entries() {
			values[entry.Key] = entry.Value
		}
		return a.print(values, func() error {
			_, err := a.out.Write(sheet.Marshal(true))
			return err
		})
	}
	return cmd
}
