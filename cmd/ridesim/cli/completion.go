package cli

import "github.com/spf13/cobra"

// addCompletion adds cobra's own command, with an example. It keeps the output that root has now.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.Example = `  source <(ridesim completion bash)
  ridesim completion zsh --help`
	}
}
