package cli

import (
	"github.com/spf13/cobra"

	"ridesim/drivers"
)

func (a *app) policiesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "policies", GroupID: simulateGroup, Args: takes(),
		Short:   "List the policies, and what each can see",
		Example: `  ridesim policies`,
		RunE: func(*cobra.Command, []string) error {
			return a.print(map[string]any{"policies": drivers.Kinds()}, func() error {
				for _, kind := range drivers.Kinds() {
					a.say("%-12s%s", kind.Name+" ", kind.Does)
					a.say("%-12ssees: %s", "", kind.Sees)
				}
				a.say("")
				a.say("Give settings after a colon, as in --policy q:alpha=0.05,rule=sarsa. 'ridesim scenario --keys' lists them.")
				a.say("A program of your own is the policy agent:NAME, with --agent 'NAME=COMMAND'.")
				return nil
			})
		},
	}
}
