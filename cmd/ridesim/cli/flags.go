package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ridesim/internal/origin"
	"ridesim/internal/scenario"
	"ridesim/replay"
)

// scenarioFlags are the flags of every command that builds a world.
type scenarioFlags struct {
	cmd  *cobra.Command
	file string
	sets []string
	keys []string // flags that each stand for the scenario key of their name
	// origin, if set, is a log whose scenario takes the place of the defaults.
	origin *origin.Origin
}

func addScenarioFlags(cmd *cobra.Command) *scenarioFlags {
	f := &scenarioFlags{cmd: cmd}
	cmd.Flags().StringVar(&f.file, "scenario", "", "a scenario `file` in TOML, or a name from 'ridesim scenario'")
	cmd.Flags().StringArrayVar(&f.sets, "set", nil, "set any scenario key, as `KEY=VALUE`; 'ridesim scenario --keys' lists them")
	complete(cmd, "scenario", completeScenario)
	complete(cmd, "set", completeKey)
	f.key("city", "the city: bengaluru (the default) or a city `file`")
	f.key("drivers", "the `number` of drivers (default 1000)")
	f.key("requests-per-day", "the mean `number` of requests on a weekday (default 18 per driver)")
	f.key("seed", "the `number` that names every random draw (default 1)")
	return f
}

// key adds a flag that stands for a scenario key.
func (f *scenarioFlags) key(name, usage string) {
	f.cmd.Flags().String(name, "", usage)
	f.keys = append(f.keys, name)
}

func (f *scenarioFlags) addPolicy() {
	f.key("policy", "how drivers decide: a `name` from 'ridesim policies' (default q)")
	complete(f.cmd, "policy", completePolicy)
}

// nameCity takes an argument in place of --city.
func (f *scenarioFlags) nameCity(name string) error {
	if f.cmd.Flag("city").Changed {
		return usagef("both %q and --city name the city; give one of them", name)
	}
	return f.cmd.Flags().Set("city", name)
}

// source returns the file, then the named flags, then each --set.
func (f *scenarioFlags) source() (source scenario.Source, err error) {
	if f.file != "" {
		if source, err = scenario.Open(f.file); err != nil {
			return source, usageError{err}
		}
	}
	for _, name := range f.keys {
		if flag := f.cmd.Flag(name); flag.Changed {
			source.Sets = append(source.Sets, strings.ReplaceAll(name, "-", "_")+"="+flag.Value.String())
		}
	}
	source.Sets = append(source.Sets, f.sets...)
	return source, nil
}

func (f *scenarioFlags) resolve() (*scenario.Scenario, error) {
	source, err := f.source()
	if err != nil {
		return nil, err
	}
	resolve := scenario.Resolve
	if f.origin != nil {
		resolve = f.origin.Scenario
	}
	s, err := resolve(source)
	if err != nil {
		return nil, usageError{err}
	}
	return s, nil
}

// withLog makes the body of a command whose first argument is a log.
func withLog(body func(cmd *cobra.Command, log *replay.Log, path string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		log, err := replay.Open(args[0])
		if err != nil {
			return err
		}
		defer log.Close()
		return body(cmd, log, args[0])
	}
}

// takes accepts just the named arguments, and names the first that is missing.
func takes(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s is missing", names[len(args)])
		}
		if len(args) > len(names) {
			return fmt.Errorf("unexpected argument %q", args[len(names)])
		}
		return nil
	}
}

// checkRequiredFlags names a required flag that was left out, and says what it takes.
func checkRequiredFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if err == nil && !f.Changed && f.Annotations[cobra.BashCompOneRequiredFlag] != nil {
			_, usage := pflag.UnquoteUsage(f)
			err = fmt.Errorf("--%s is missing: %s", f.Name, usage)
		}
	})
	return err
}

// checkFlagValues names a flag that was given no value, and so took the next flag for one.
func checkFlagValues(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(given *pflag.Flag) {
		next, _, _ := strings.Cut(given.Value.String(), "=")
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if next == "--"+f.Name || f.Shorthand != "" && next == "-"+f.Shorthand {
				err = fmt.Errorf("--%s needs a value before %s", given.Name, next)
			}
		})
	})
	return err
}
