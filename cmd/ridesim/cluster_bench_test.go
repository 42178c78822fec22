package main

import (
	"testing"
	"time"
)

// BenchmarkOverTCP runs each workload embedded, then on one worker over loopback
// with a server of default limits. It reports the CPU seconds of all processes, and the ratio.
func BenchmarkOverTCP(b *testing.B) {
	for _, w := range []struct{ name, drivers, requests, days string }{
		{"small", "100", "2000", "20"},
		{"city", "10000", "200000", "10"},
		{"metro", "100000", "2000000", "1"},
	} {
		b.Run(w.name, func(b *testing.B) {
			spent := map[string]time.Duration{}
			charge := func(name string, p *process) {
				p.kill()
				spent[name] += p.ProcessState.UserTime() + p.ProcessState.SystemTime()
			}
			run := func(name string, flags ...string) string {
				p := start(b, command(b, append(flags, "run", "--json", "--log", newLog(b), "--drivers", w.drivers, "--requests-per-day", w.requests, "--days", w.days)...))
				defer charge(name, p)
				return outcome(b, p).Digest
			}
			for b.Loop() {
				want, url := run("embedded"), freeAddress(b)
				server := startServer(b, url, "")
				worker := startWorker(b, url)
				if got := run("market", "--nats="+url, "--workers=1"); got != want {
					b.Fatalf("the digest is %s, and the embedded run's is %s", got, want)
				}
				charge("worker", worker)
				charge("server", server)
			}
			for name, cpu := range spent {
				b.ReportMetric(cpu.Seconds()/float64(b.N), name+"-cpu-s")
			}
			b.ReportMetric(float64(spent["market"]+spent["worker"]+spent["server"])/float64(spent["embedded"]), "tcp/embedded")
		})
	}
}
