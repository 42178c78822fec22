package main

import (
	"cmp"
	"fmt"
	"os"

	"ridesim/city"
)

// scale measures how costs grow with each dimension of the work.
func (b *bench) scale() error {
	crowded, long, fine := b.city, b.city, subdivided(city.Bengaluru(), 10)
	crowded.drivers, crowded.requests, long.days = 10*b.city.drivers, 10*b.city.requests, 10*b.city.days
	if err := os.WriteFile(b.path("fine.toml"), fine.Marshal(), 0o600); err != nil {
		return err
	}
	var base, one, two result
	growth := func(r result) string {
		return notes(times(base.rate(), r.rate())+" CITY's CPU time a request", times(r.heap, base.heap)+" its heap", workDone(r))
	}
	const replicates = 4
	about := fmt.Sprintf("CITY is %v. The study is `compare q %s`. Each row is one run.", b.city, b.study.studyFlags(replicates))
	heading("Scale", about, lineColumns...)
	err := b.lines(0, []line{
		{name: "CITY", try: b.cli(b.city.run()), keep: &base, note: workDone},
		{name: "ten times the days", try: b.cli(long.run()), note: growth},
		{name: fmt.Sprintf("ten times the zones (%d of at most %d)", len(fine.Zones), city.MaxZones), try: b.cli(b.city.run() + " --city fine.toml"), note: growth},
		{name: "ten times the drivers and requests", try: b.logged(crowded.run()), note: growth},
		{name: "`city import` of half its days, as CSV", try: b.importDays(crowded.days / 2), note: func(r result) string {
			return rounded(float64(r.RowsRead)) + " rows, at " + rounded(float64(r.RowsRead)/r.wall.Seconds()) + " a second"
		}},
		{name: "the study on one core", try: b.compareOn(1, replicates), keep: &one},
		{name: "the study on two cores", try: b.compareOn(2, replicates), keep: &two, note: func(r result) string {
			return times(one.wall, r.wall) + " as fast"
		}},
		{name: "the same with four times the replicates", try: b.compareOn(2, 4*replicates), note: func(r result) string {
			return times(r.heap, two.heap) + " the heap"
		}},
	})
	return cmp.Or(err, b.remove("*.ridelog"))
}

func (b *bench) compareOn(cores, replicates int) trial {
	return func() (result, error) {
		cmd := b.ridesimCommand("compare q " + b.study.studyFlags(replicates))
		cmd.Env = append(cmd.Env, fmt.Sprint("GOMAXPROCS=", cores))
		return b.finish(cmd)
	}
}

// importDays is the trial of importing the first days of run.ridelog, a file to each.
func (b *bench) importDays(days int) trial {
	return func() (result, error) {
		files := make([]string, days)
		for i := range files {
			files[i] = fmt.Sprintf("out.%d.csv", i+1)
			if _, err := b.cli(fmt.Sprintf("export run.ridelog --table requests --day %d --out %s", i+1, files[i]))(); err != nil {
				return result{}, err
			}
		}
		return b.cli("city import --clusters 200 --out out.toml", files...)()
	}
}
