// Command bengaluru fits the built-in city to public data, and prints its file:
//
//	go run ./internal/calibrate/bengaluru DATA > fitted.toml && mv fitted.toml city/bengaluru.toml
//
// docs/city.md lists the files that the folder DATA must hold.
package main

import (
	"fmt"
	"os"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: bengaluru DATA-FOLDER")
		os.Exit(2)
	}
	c, err := fit(os.DirFS(os.Args[1]))
	if err == nil {
		_, err = os.Stdout.Write(c.Marshal())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bengaluru:", err)
		os.Exit(1)
	}
}
