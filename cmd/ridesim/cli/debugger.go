package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ridesim/internal/term"
	"ridesim/replay"
)

// A debugger prints what shift, blame and fork find in one log.
type debugger struct {
	*app
	log *replay.Log
	// path is quoted for a shell.
	path string
}

func (a *app) debugger(log *replay.Log, path string) debugger {
	return debugger{a, log, term.Quote(path)}
}

func (d debugger) money(v float64) string { return term.Money(d.log.Map.Currency, v, 2) }

func (d debugger) signedMoney(v float64) string { return term.SignedMoney(d.log.Map.Currency, v, 2) }

// weightiest returns up to n items with the largest figures other than 0, whatever their sign.
func weightiest[T any](items []T, n int, figure func(*T) float64) []T {
	items = slices.DeleteFunc(slices.Clone(items), func(item T) bool { return figure(&item) == 0 })
	slices.SortStableFunc(items, func(x, y T) int { return cmp.Compare(math.Abs(figure(&y)), math.Abs(figure(&x))) })
	return items[:min(len(items), n)]
}

// where says who made a decision, when and where.
func where(o *replay.Occasion) string {
	return fmt.Sprintf("Decision %s: driver %d on day %d, at %s in %s", o.ID, o.ID.Driver, o.ID.Day, o.Time, o.Zone)
}

// command spells a command on one decision of this log.
func (d debugger) command(name string, id replay.DecisionID) string {
	return fmt.Sprintf("%s %s --decision %s", name, d.path, id)
}

func (d debugger) shiftCommandOf(driver, day int) string {
	return fmt.Sprintf("shift %s --driver %d --day %d", d.path, driver, day)
}

// forkCommandOf spells the fork in which she takes an option.
func (d debugger) forkCommandOf(id replay.DecisionID, o *replay.Option) string {
	command := d.command("fork", id)
	switch {
	case o.Offer != nil:
		return fmt.Sprintf("%s --accept %d", command, o.Offer.Number)
	case o.Verb == "wait":
		return command + " --" + o.Action // wait, or decline
	default:
		return command + " --go " + term.Quote(d.log.Map.Handle(o.ToIndex))
	}
}
