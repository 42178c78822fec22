package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"ridesim/cmd/ridesim/cli"
)

// A program runs a command in its own process, and reads the result as JSON.
func ExampleExecute() {
	var out bytes.Buffer
	code := cli.Execute(context.Background(), []string{"lesson", "corridor", "--rewards", "0,0,8", "--gamma", "0.5", "--json"}, &out, os.Stderr)

	var lesson struct{ Returns []float64 }
	if err := json.Unmarshal(out.Bytes(), &lesson); err != nil {
		panic(err)
	}
	fmt.Println("exit code:", code)
	fmt.Println("the return from each step:", lesson.Returns)
	// Output:
	// exit code: 0
	// the return from each step: [2 4 8]
}
