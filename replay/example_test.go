package replay_test

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"ridesim/cmd/ridesim/cli"
	"ridesim/replay"
)

// A small run is folded into its curve, and one driver's value is traced to her past.
func Example() {
	ctx, folder := context.Background(), must(os.MkdirTemp("", "ridesim"))
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "small.ridelog")
	cli.Execute(ctx, []string{"run", "--drivers", "20", "--days", "3", "--log", path}, io.Discard, os.Stderr)

	log := must(replay.Open(path))
	defer log.Close()

	fold := must(log.Fold(log.Whole()))
	if err := fold.Through(ctx, log.Days()); err != nil {
		panic(err)
	}
	fmt.Println("days on the curve:", len(fold.Curve))

	shift := must(log.Shift(ctx, 17, 3))
	blame := must(log.Blame(ctx, replay.Question{Decision: shift.Decisions[0].ID}))
	sum := 0.0
	for _, part := range blame.Parts {
		sum += part.Contribution
	}
	fmt.Println("the parts of the value add up to it:", math.Abs(sum-blame.Value) < 1e-3)
	// Output:
	// days on the curve: 3
	// the parts of the value add up to it: true
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
