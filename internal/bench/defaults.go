package main

import "fmt"

// defaults measures what a new user waits for.
func (b *bench) defaults() error {
	heading("With the defaults", fmt.Sprintf("The log is of %v. %s", b.usual, b.briefMethod()), lineColumns...)
	err := b.lines(brief, []line{
		{name: "`run`", try: b.logged(b.usual.run()), note: func(r result) string { return notes(workDone(r), b.logSize(r)) }},
	})
	if err != nil {
		return err
	}
	about, err := b.pick(b.usual)
	if err != nil {
		return err
	}
	compare := "compare"
	if b.quick {
		compare += " " + b.study.studyFlags(1)
	}
	lines := []line{
		{name: "`replay`", try: b.cli("replay run.ridelog")},
		{name: "`shift`, to find one", try: b.cli("shift run.ridelog")},
		{name: "`shift`, on the last day", try: b.cli(about.shift())},
		{name: "`blame`", try: b.cli(about.blame())},
		{name: "`fork`", try: b.cli(about.fork(b.usual.futures))},
		{name: "`report`", try: b.cli("report run.ridelog --out out.html"), note: func(result) string {
			return "a file of " + memory(b.bytes("out.html"))
		}},
		{name: "`compare`", try: b.cli(compare)},
	}
	for _, command := range []string{"lesson track", "lesson corridor", "lesson explore", "lesson indiranagar", "scenario", "policies", "version"} {
		lines = append(lines, line{name: "`" + command + "`", try: b.cli(command)})
	}
	return b.lines(brief, lines)
}
