package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ridesim/internal/experiment"
	"ridesim/internal/scenario"
)

type compareFlags struct {
	*studyFlags
	against, from string
	versus        []string
	checkpoints   []int
}

func (a *app) compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use: "compare [POLICY...]", GroupID: compareGroup, ValidArgsFunction: completePolicy,
		Short: "Say whether a policy or a change of scenario pays, with an interval",
		Long: `Say whether a policy or a change of scenario pays. Whole fleets work the same days in
separate worlds. Learners train, are frozen, and are measured on days that they have not
seen. With no policy named, it ranks the built-in learners and baselines.`,
		Example: `  ridesim compare
  ridesim compare q:half_life=60 q:half_life=600 --against q --replicates 10
  ridesim compare greedy --versus prices.commission=0.2 --versus other.toml
  ridesim compare agent:mine --agent 'mine=python agent.py' --train-days 20
  ridesim compare --from run-1.ridelog --city changed.toml`,
		RunE: func(cmd *cobra.Command, policies []string) error {
			if err := f.startFrom(cmd.Context(), f.from); err != nil {
				return err
			}
			c, err := f.comparison(policies)
			if err == nil {
				err = c.Check()
			}
			if err != nil {
				return usageError{err}
			}
			scenarios := each(c.Arms, func(arm experiment.Arm) *scenario.Scenario { return arm.Scenario })
			scenarios = append(scenarios, c.Baseline.Scenario)
			if err := checkAllDrive(c.Agents, scenarios...); err != nil {
				return err
			}
			f.warnOfMissedShocks(c.Design, scenarios...)
			report, err := c.Run(cmd.Context(), a.runner(f.studyFlags))
			if err != nil {
				return err
			}
			return a.printStudy(f.studyFlags, report, func() error { return a.printComparison(report) })
		},
	}
	f.studyFlags = addStudyFlags(cmd)
	cmd.Flags().StringVar(&f.against, "against", "greedy", "the baseline's `policy`")
	complete(cmd, "against", completePolicy)
	cmd.Flags().StringArrayVar(&f.versus, "versus", nil, "hold the policy fixed, and compare this `scenario` or KEY=VALUE,KEY=VALUE with the base; repeatable")
	complete(cmd, "versus", completeScenario)
	cmd.Flags().StringVar(&f.from, "from", "", "start from the tables and scenario that this `log` ended with; --train-days is then 0 unless given")
	cmd.Flags().IntSliceVar(&f.checkpoints, "checkpoints", nil, "read the learning curve after these `numbers` of days (default 5%, 20% and 50% of training)")
	cmd.MarkFlagsMutuallyExclusive("against", "versus")
	return cmd
}

func (f *compareFlags) comparison(policies []string) (c experiment.Comparison, err error) {
	base, design, err := f.study()
	if err != nil {
		return c, err
	}
	var arms []experiment.Arm
	if len(f.versus) > 0 {
		arms, err = f.scenarioArms(base, policies)
	} else {
		arms, err = f.policyArms(base, policies)
	}
	if err != nil {
		return c, err
	}
	return experiment.Comparison{Design: design, Baseline: arms[0], Arms: arms[1:], Checkpoints: f.checkpoints}, nil
}

// policyArms returns the baseline, then the rest.
func (f *compareFlags) policyArms(base *scenario.Scenario, policies []string) (arms []experiment.Arm, err error) {
	if len(policies) == 0 && f.origin != nil {
		policies = []string{base.Policy}
	} else if len(policies) == 0 {
		policies = slices.DeleteFunc(slices.Clone(experiment.Ladder), func(name string) bool { return name == f.against })
	}
	for _, policy := range append([]string{f.against}, policies...) {
		arm, err := experiment.PolicyArm(base, policy)
		if err != nil {
			return nil, err
		}
		arms = append(arms, arm)
	}
	return arms, nil
}

// scenarioArms returns the baseline, then the rest.
func (f *compareFlags) scenarioArms(base *scenario.Scenario, policies []string) ([]experiment.Arm, error) {
	if len(policies) > 1 {
		return nil, usagef("--versus holds one policy fixed, and %d are named; 'ridesim sweep' crosses policies with settings", len(policies))
	}
	baseline, err := experiment.PolicyArm(base, append(policies, base.Policy)[0])
	if err != nil {
		return nil, err
	}
	baseline.Name = cmp.Or(f.file, "base")
	arms := []experiment.Arm{baseline}
	for _, text := range f.versus {
		arm, err := f.scenarioArm(baseline.Scenario, text)
		if err != nil {
			return nil, err
		}
		arms = append(arms, arm)
	}
	return arms, nil
}

// scenarioArm reads one --versus. A scenario takes the place of --scenario, under the same flags.
func (f *compareFlags) scenarioArm(baseline *scenario.Scenario, text string) (experiment.Arm, error) {
	if text == "" {
		return experiment.Arm{}, usagef("--versus is empty; give a scenario or KEY=VALUE")
	}
	if key, _, isSet := strings.Cut(text, "="); isSet && !strings.ContainsAny(key, `/\`) {
		return experiment.SettingsArm(baseline, text)
	}
	flags := *f.scenarioFlags
	flags.file = text
	other, err := flags.resolve()
	if err != nil {
		return experiment.Arm{}, err
	}
	return experiment.ScenarioArm(baseline, other)
}
