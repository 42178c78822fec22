package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// readNumbersInDecimal keeps the whole-number flags of a command, and of those
// under it, from Go's own syntax, in which --driver 010 is driver 8.
func readNumbersInDecimal(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if kind := flag.Value.Type(); kind == "int" || kind == "int64" {
			flag.Value = decimal{flag.Value}
		}
	})
	for _, under := range cmd.Commands() {
		readNumbersInDecimal(under)
	}
}

type decimal struct{ pflag.Value }

func (d decimal) Set(text string) error {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return errors.New("write a whole number, such as 12")
	}
	return d.Value.Set(strconv.FormatInt(n, 10))
}
