package cli

import "github.com/spf13/cobra"

func (a *app) cityCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "city", GroupID: dataGroup, Args: cobra.NoArgs,
		Short:   "Describe a city, check it against real figures, or import one from trips",
		Example: `  ridesim city show`,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		a.cityShowCommand(),
		a.cityCheckCommand(),
		a.cityImportCommand(),
	)
	return cmd
}
