package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ridesim/internal/experiment"
	"ridesim/internal/term"
)

type adoptionFlags struct {
	*studyFlags
	shares []string
}

func (a *app) adoptionCommand() *cobra.Command {
	var f adoptionFlags
	cmd := &cobra.Command{
		Use: "adoption [POLICY]", GroupID: compareGroup, Args: cobra.MaximumNArgs(1), ValidArgsFunction: completePolicy,
		Short: "Follow the earnings of adopters, the others and the fleet as a policy spreads",
		Long: `Follow the earnings of adopters, the others and the fleet as a policy spreads. Drivers
take rides from each other, so what a few gain says little about a full rollout.`,
		Example: `  ridesim adoption q
  ridesim adoption hotspot --against stay --shares 5%,50%,100%`,
		RunE: func(cmd *cobra.Command, args []string) error {
			study, err := f.adoption(args)
			if err != nil {
				return usageError{err}
			}
			report, err := study.Run(cmd.Context(), a.runner(f.studyFlags))
			if err != nil {
				return err
			}
			return a.printStudy(f.studyFlags, report, func() error { return a.printAdoption(report) })
		},
	}
	f.studyFlags = addStudyFlags(cmd)
	cmd.Flags().String("against", "", "the `policy` of those who do not adopt (default the scenario's others, greedy)")
	complete(cmd, "against", completePolicy)
	cmd.Flags().StringSliceVar(&f.shares, "shares", []string{"10%", "25%", "50%", "75%", "100%"}, "the `shares` of adopters, as 0.25 or 25%")
	return cmd
}

func (f *adoptionFlags) adoption(policies []string) (study experiment.Adoption, err error) {
	for _, policy := range policies {
		f.sets = append(f.sets, "policy="+policy)
	}
	if against := f.cmd.Flag("against"); against.Changed {
		f.sets = append(f.sets, "others="+against.Value.String())
	}
	var shares []float64
	for _, text := range f.shares {
		number, inPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
		if inPercent {
			number = strings.TrimSpace(number) + "e-2"
		}
		share, err := strconv.ParseFloat(number, 64)
		if err != nil || !(share >= 0 && share <= 1) {
			return study, fmt.Errorf("--shares has %q; write each from 0 to 1, or from 0%% to 100%%", text)
		}
		shares = append(shares, share)
	}
	base, design, err := f.study()
	if err != nil {
		return study, err
	}
	if study, err = experiment.NewAdoption(base, shares, design); err == nil {
		f.warnOfMissedShocks(design, base)
	}
	return study, err
}

func (a *app) printAdoption(r *experiment.AdoptionReport) error {
	a.printSetting(r.Setting)
	levels := term.NewTable(term.Right("share"), term.Right("adopters"), term.Right("others"), term.Right("fleet"), term.Right("served"), term.Right("rider wait"))
	changes := term.NewTable(term.Right("share"), term.Right("adopters"), term.Left(""), term.Right("others"), term.Left(""), term.Right("fleet"), term.Left(""))
	for i, p := range r.Points {
		level, change := []string{term.Percent(p.Share)}, []string{term.Percent(p.Share)}
		for _, part := range []*experiment.Part{p.Adopters, p.Others, &p.Fleet} {
			if part == nil {
				level, change = append(level, ""), append(change, "", "")
				continue
			}
			level = append(level, term.Money(r.Currency, part.NetPerHour, 2))
			change = append(change, spellPercent(part.DiffPct), spellPercents(part.Difference))
		}
		levels.Row(append(level, term.Percent(p.Figures.ServedShare), spell(r.Currency, experiment.Minutes, p.Figures.WaitMinutes))...)
		if i > 0 {
			changes.Row(change...)
		}
	}
	if err := a.printTable(fmt.Sprintf("Net/hour as drivers move from %s to %s", r.Others, r.Policy), levels); err != nil {
		return err
	}
	if err := a.printTable("Against the same drivers when nobody adopts, with 95% paired t intervals", changes); err != nil {
		return err
	}
	a.say("")
	a.say("The last row's first replicate, again with a log (--json has every command and digest):")
	a.say("  %s", r.Points[len(r.Points)-1].Runs[0].Command)
	return nil
}
