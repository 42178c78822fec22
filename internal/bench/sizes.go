package main

import (
	"fmt"

	"ridesim/internal/term"
)

// A size is a workload. Studies and forks simulate it many times over, so they have lengths of their own.
type size struct {
	drivers, requests, days int
	trainDays, futures      int
}

// sizes are all that -quick shrinks.
type sizes struct {
	// CITY and SMALL are the workloads on which other simulators are measured.
	city, small size
	// usual is what 'ridesim run' and 'ridesim compare' do with no flags.
	usual size
	// study is compared on one core and on two.
	study size
	// Every command is timed at each of these.
	matrix []size
}

var (
	fullSizes = sizes{
		city:  size{drivers: 10_000, requests: 200_000, days: 10},
		small: size{drivers: 100, requests: 2000, days: 200},
		usual: size{drivers: 1000, requests: 18_000, days: 100, futures: 100},
		study: size{drivers: 1000, requests: 18_000, trainDays: 40},
		matrix: []size{
			{drivers: 100, requests: 2000, days: 20, trainDays: 10, futures: 100},
			{drivers: 10_000, requests: 200_000, days: 10, trainDays: 1, futures: 10},
		},
	}
	tiny       = size{drivers: 20, requests: 400, days: 2, trainDays: 1, futures: 2}
	quickSizes = sizes{city: tiny, small: tiny, usual: tiny, study: tiny, matrix: []size{tiny}}
)

// world returns the flags that every simulating command takes.
func (s size) world() string {
	return fmt.Sprintf("--drivers %d --requests-per-day %d", s.drivers, s.requests)
}

// run returns the command that simulates the size into out.ridelog.
func (s size) run() string {
	return fmt.Sprintf("run %s --days %d --log out.ridelog", s.world(), s.days)
}

// studyFlags returns the flags of compare, adoption and sweep.
func (s size) studyFlags(replicates int) string {
	return fmt.Sprintf("%s --train-days %d --test-days 1 --replicates %d", s.world(), s.trainDays, replicates)
}

func (s size) String() string {
	return fmt.Sprintf("%s drivers and %s requests a day for %d days", term.Count(s.drivers), term.Count(s.requests), s.days)
}
