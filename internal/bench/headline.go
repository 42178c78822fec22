package main

import (
	"fmt"
	"strings"

	"ridesim/internal/term"
)

// headline measures the figures that the README quotes.
func (b *bench) headline() error {
	var city, replay result
	about := fmt.Sprintf("CITY is %v, and SMALL %v: policy `q`, embedded NATS and a synced log. Each row is the median of %d by CPU time.",
		b.city, b.small, b.repeats)
	heading("Headline", about, lineColumns...)
	return b.lines(always, []line{
		{name: "CITY", try: b.logged(b.city.run()), keep: &city, note: func(r result) string {
			return notes(against(r, b.peerCity), workDone(r), b.logSize(r))
		}},
		{name: "SMALL", try: b.cli(b.small.run()), note: func(r result) string {
			return notes(against(r, b.peerSmall), workDone(r))
		}},
		{name: "CITY, replayed", try: b.cli("replay run.ridelog"), keep: &replay, note: func(r result) string {
			return against(r, b.peerCity)
		}},
		{name: "CITY, one driver's history", try: b.cli(oneDriver(b.city)), note: func(r result) string {
			return term.Percent(r.cpu.Seconds()/replay.cpu.Seconds()) + " of a replay's CPU time"
		}},
		{name: "CITY, batch dispatch and surge", try: b.cli(b.city.run() + " --set market.dispatch=batch --set market.surge_cap=2"), note: func(r result) string {
			return notes(against(r, b.peerCity), workDone(r))
		}},
		{name: "CITY, one worker over TCP, on the run's own server", try: b.overTCP(b.city.run()), note: func(r result) string {
			return times(r.cpu, city.cpu) + " the embedded CPU time, counting both processes"
		}},
		{name: "CITY, one worker over TCP, through a stock server", try: b.throughServer(b.city.run()), note: func(r result) string {
			return notes(times(r.cpu, city.cpu)+" the embedded CPU time, counting all three", times(r.cpu-r.serverCPU, city.cpu)+" without the server")
		}},
		{name: "10 drivers for a day", try: b.cli("run --drivers 10 --days 1 --log out.ridelog")},
	})
}

func oneDriver(s size) string { return fmt.Sprint("replay run.ridelog --driver ", s.drivers/2) }

func notes(parts ...string) string {
	return strings.TrimPrefix(strings.Join(parts, "; "), "; ")
}

func against(r result, peer float64) string {
	if peer <= 0 {
		return ""
	}
	return times(r.rate(), peer) + " the peer's " + rounded(peer)
}

// workDone goes beside a rate, since a market that serves nobody is quick to simulate.
func workDone(r result) string {
	return fmt.Sprintf("%s requests, %s served; %s transitions",
		term.Count(r.Requests), term.Percent(float64(r.Served)/float64(r.Requests)), term.Count(r.Transitions))
}

func (b *bench) logSize(r result) string {
	return rounded(float64(b.bytes("run.ridelog"))/float64(r.Requests)) + " bytes of log a request"
}
