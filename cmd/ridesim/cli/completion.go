package cli

import (
	"github.com/spf13/cobra"

	"ridesim/drivers"
	"ridesim/internal/export"
	"ridesim/internal/scenario"
)

// addCompletion adds cobra's own command, with examples. It keeps the output that root has now.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, _ := root.Find([]string{"completion"})
	cmd.Example = `  source <(ridesim completion bash)
  ridesim completion zsh --help`
	for _, shell := range cmd.Commands() {
		shell.Example = "  ridesim completion " + shell.Name() + " > ridesim." + shell.Name()
	}
}

// complete says what the shell offers for a flag's value.
func complete(cmd *cobra.Command, flag string, offer cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(flag, offer) // fails only if the flag is missing
}

func oneOf(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

func completeScenario(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, b := range scenario.BuiltIns() {
		names = append(names, cobra.CompletionWithDesc(b.Name, b.About))
	}
	return names, cobra.ShellCompDirectiveDefault
}

func completePolicy(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, k := range drivers.Kinds() {
		names = append(names, cobra.CompletionWithDesc(k.Name, k.Does))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeTable(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, t := range export.Tables {
		names = append(names, cobra.CompletionWithDesc(t.Name, t.Row))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeKey(*cobra.Command, []string, string) (keys []cobra.Completion, _ cobra.ShellCompDirective) {
	s, err := scenario.Resolve(scenario.Source{})
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	for _, entry := range s.Sheet(true).Entries() {
		keys = append(keys, cobra.CompletionWithDesc(entry.Key+"=", entry.Doc))
	}
	return keys, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
