package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"ridesim/internal/export"
)

// A task is a row of the table of commands.
type task struct {
	name string
	try  trial
}

// A timing is a task's result at one size.
type timing struct {
	name string
	result
}

// commands measures every command and every click, at each size on each city.
func (b *bench) commands() error {
	cities, err := b.cities()
	if err != nil {
		return err
	}
	for _, c := range cities {
		var bySize [][]timing
		about, columns := "", []string{""}
		for i, s := range b.matrix {
			timings, err := b.timeAll(c.flag, s)
			if err != nil {
				return err
			}
			bySize = append(bySize, timings)
			name := [...]string{"small", "large"}[i]
			about += fmt.Sprintf("The %s size is %v; a fork has %d futures, and a study has `--replicates 2 --train-days %d --test-days 1`. ",
				name, s, s.futures, s.trainDays)
			columns = append(columns, name+": wall", "CPU", "peak resident", "rate")
		}
		heading("Every command, on "+c.title, about+"Rates are per CPU-second. "+b.briefMethod(), columns...)
		for i, first := range bySize[0] {
			cells := []string{first.name}
			for _, timings := range bySize {
				cells = append(cells, timings[i].cells()...)
			}
			row(cells...)
		}
	}
	return nil
}

func (t timing) cells() []string {
	rate := ""
	if rows := t.Rows + t.RowsRead; rows > 0 {
		rate = rounded(float64(rows)/t.cpu.Seconds()) + " rows"
	} else if t.Requests > 0 {
		rate = rounded(t.rate()) + " requests"
	}
	return []string{duration(t.wall), duration(t.cpu), memory(t.resident), rate}
}

func (b *bench) timeAll(city string, s size) (timings []timing, err error) {
	timeEach := func(tasks ...task) error {
		for _, t := range tasks {
			r, err := b.median(brief, t.try)
			if err != nil {
				return err
			}
			fmt.Fprintf(os.Stderr, "%s, %d drivers: %s took %s\n", city, s.drivers, t.name, duration(r.wall))
			timings = append(timings, timing{t.name, r})
		}
		return nil
	}
	in := " --city " + city
	if err := timeEach(task{"`run`", b.logged(s.run() + in)}); err != nil {
		return nil, err
	}
	about, err := b.pick(s)
	if err != nil {
		return nil, err
	}
	if err := timeEach(slices.Concat(b.runTasks(in, s), b.debugTasks(s, about), b.dataTasks(in, about))...); err != nil {
		return nil, err
	}
	err = b.browse(s, about, timeEach)
	return timings, cmp.Or(err, b.remove("*.ridelog"), b.remove("trips.*"))
}

func (b *bench) runTasks(in string, s size) []task {
	run, study := s.run()+in, s.studyFlags(2)+in
	return []task{
		{"`run`, one worker through a stock server", b.keeping("out.ridelog", "twin.ridelog", b.throughServer(run))},
		{"`run --resume`, from half way", b.resumed(run, s.days/2)},
		{"`run --from`, for a day", b.cli("run --from run.ridelog --days 1 --log out.ridelog")},
		{"`compare q`", b.cli("compare q " + study)},
		{"`adoption`, two shares", b.cli("adoption --shares 50%,100% " + study)},
		{"`sweep`, two policies", b.cli("sweep --vary policy=greedy,q --out out.csv " + study)},
	}
}

func (b *bench) debugTasks(s size, about subject) []task {
	return []task{
		{"`replay`", b.cli("replay run.ridelog")},
		{"`replay --driver`", b.cli(oneDriver(s))},
		{"`replay --set`", b.cli("replay run.ridelog --set q.alpha=0.1")},
		{"`verify`", b.cli("verify run.ridelog")},
		{"`table`", b.cli(fmt.Sprint("table run.ridelog --driver ", about.driver), "--zone", about.zone)},
		{"`shift`, to find one", b.cli("shift run.ridelog")},
		{"`shift --zone --time`", b.cli("shift run.ridelog --time 18:40", "--zone", about.zone)},
		{"`shift --driver --day`", b.cli(about.shift())},
		{"`blame`", b.cli(about.blame())},
		{"`fork`", b.cli(about.fork(s.futures))},
		{"`diff`, of equal logs", b.cli("diff run.ridelog twin.ridelog")},
		{"`report`", b.cli("report run.ridelog --out out.html")},
	}
}

func (b *bench) dataTasks(in string, about subject) (tasks []task) {
	for _, format := range []string{"csv", "parquet"} {
		for _, table := range export.Tables {
			flags, out := "--table "+table.Name, "out."+format
			name := fmt.Sprintf("`export %s`, %s", flags, format)
			if table.Name == "q" { // a fleet's would be gigabytes
				flags, name = fmt.Sprint(flags, " --driver ", about.driver), name+", one driver"
			}
			try := b.cli(fmt.Sprintf("export run.ridelog %s --out %s", flags, out))
			if table.Name == "requests" {
				try = b.keeping(out, "trips."+format, try)
			}
			tasks = append(tasks, task{name, try})
		}
		tasks = append(tasks, task{"`city import`, " + format, b.cli("city import --out out.toml trips." + format)})
	}
	return append(tasks,
		task{"`city show`", b.cli("city show" + in)},
		task{"`city check`", b.cli("city check" + in)},
		task{"`city check TRIPS`", b.cli("city check trips.csv" + in)},
	)
}
