// Ridesim simulates a fleet of learning drivers, replays its log, and compares policies.
package main

import "ridesim/cmd/ridesim/cli"

func main() { cli.Main() }
