package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ridesim/internal/lesson"
	"ridesim/internal/term"
)

func (a *app) lessonCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "lesson", GroupID: debugGroup,
		Short: "Work through Q-learning in small worlds, with the arithmetic shown",
		Example: `  ridesim lesson
  ridesim lesson track --episodes 3`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("there is no lesson named %.40q; choose from track, corridor, explore, indiranagar", args[0])
			}
			return nil
		},
	}
	lessons := []*cobra.Command{a.trackCommand(), a.corridorCommand(), a.exploreCommand(), a.indiranagarCommand()}
	cmd.AddCommand(lessons...)
	cmd.RunE = func(*cobra.Command, []string) error {
		t := term.NewTable(term.Left(""), term.Left(""))
		var listed []map[string]string
		for _, l := range lessons {
			t.Row(l.CommandPath(), l.Short)
			listed = append(listed, map[string]string{"name": l.Name(), "teaches": l.Short})
		}
		return a.print(map[string]any{"lessons": listed}, func() error { return t.Write(a.out) })
	}
	return cmd
}

// teach completes a lesson's command, with the flags that all lessons have.
func teach[L any](a *app, cmd *cobra.Command, s *lesson.Settings, run func(lesson.Settings) (L, error), show func(*board, L)) *cobra.Command {
	cmd.Flags().IntVar(&s.Episodes, "episodes", s.Episodes, "the `number` of episodes")
	cmd.Flags().Float64Var(&s.Alpha, "alpha", s.Alpha, "α, the step `size`")
	cmd.Flags().Var(&numberList{numbers: &s.Gammas}, "gamma", "γ, the discount: one value, or a `list` to set side by side")
	cmd.Args = takes()
	cmd.RunE = func(*cobra.Command, []string) error {
		result, err := run(*s)
		if err != nil {
			return usageError{err}
		}
		return a.print(result, func() error {
			b := &board{app: a, places: 4}
			show(b, result)
			return b.failure
		})
	}
	return cmd
}

func addChoiceFlags(cmd *cobra.Command, s *lesson.Settings, epsilonUsage string) {
	cmd.Flags().Float64Var(&s.Epsilon, "epsilon", s.Epsilon, "ε, the `chance` of a random action"+epsilonUsage)
	cmd.Flags().Int64Var(&s.Seed, "seed", s.Seed, "the `number` that names every random draw")
}

func (a *app) trackCommand() *cobra.Command {
	s, cmd := lesson.TrackDefaults(), &cobra.Command{
		Use: "track", Short: "Each Q update by hand, the exact Q*, and which rewards made a value",
		Example: `  ridesim lesson track --episodes 3
  ridesim lesson track --epsilon 0.3 --episodes 100 --gamma 0.9,0.5`,
	}
	addChoiceFlags(cmd, &s, "; without this flag she always goes right")
	cmd.Flags().Var(&numberList{numbers: &s.Rewards}, "rewards", "the rewards, as `STEP,GOAL`")
	return teach(a, cmd, &s, func(s lesson.Settings) (*lesson.Track, error) {
		return lesson.RunTrack(s, cmd.Flag("epsilon").Changed)
	}, (*board).track)
}

func (a *app) corridorCommand() *cobra.Command {
	s, cmd := lesson.CorridorDefaults(), &cobra.Command{
		Use: "corridor", Short: "Returns, the backward Bellman pass, and what γ does",
		Example: `  ridesim lesson corridor
  ridesim lesson corridor --rewards 10,10,10,10 --gamma 0.9,1`,
	}
	cmd.Flags().Var(&numberList{numbers: &s.Rewards}, "rewards", "a `list` with the reward of each step")
	return teach(a, cmd, &s, lesson.RunCorridor, (*board).corridor)
}

func (a *app) exploreCommand() *cobra.Command {
	s, cmd := lesson.ExploreDefaults(), &cobra.Command{
		Use: "explore", Short: "A world in which a driver who never explores gets stuck",
		Example: `  ridesim lesson explore
  ridesim lesson explore --epsilon 0.5 --gamma 0.9,0.2`,
	}
	addChoiceFlags(cmd, &s, ", to set beside ε = 0")
	cmd.Flags().Var(&numberList{numbers: &s.Rewards}, "rewards", "the rewards, as `NEAR,DRIVE,FAR`")
	return teach(a, cmd, &s, lesson.RunExplore, (*board).explore)
}

func (a *app) indiranagarCommand() *cobra.Command {
	s, cmd := lesson.IndiranagarDefaults(), &cobra.Command{
		Use: "indiranagar", Short: "One driver at 18:40: stay, Domlur, or the airport road?",
		Example: `  ridesim lesson indiranagar
  ridesim lesson indiranagar --epsilon 0 --seed 3`,
	}
	addChoiceFlags(cmd, &s, "")
	return teach(a, cmd, &s, lesson.RunIndiranagar, (*board).indiranagar)
}

// A numberList is a flag of numbers with commas between, as typed or pasted from a slide. It may be repeated.
type numberList struct {
	numbers *[]float64
	changed bool
}

func (l *numberList) Type() string { return "list" }

func (l *numberList) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(*l.numbers), "[]"), " ", ",")
}

func (l *numberList) Set(text string) error {
	if !l.changed {
		*l.numbers, l.changed = nil, true
	}
	for field := range strings.SplitSeq(strings.Trim(text, " []"), ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(strings.ReplaceAll(field, "−", "-")), 64)
		if err != nil {
			return fmt.Errorf("%.20q is not a number; write a list as 0.5,0.9", field)
		}
		*l.numbers = append(*l.numbers, number)
	}
	return nil
}
