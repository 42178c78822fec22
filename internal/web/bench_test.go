package web_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"ridesim/internal/testkit"

	"github.com/chromedp/chromedp"
)

// BenchmarkBrowser times a real browser on a log of 10,000 drivers and 10 days,
// from the start of the server or from a click until the view is painted.
func BenchmarkBrowser(b *testing.B) {
	p, log := newTab(b), smallLog(b, "--drivers", "10000", "--requests-per-day", "200000", "--days", "10")
	b.Run("replay", func(b *testing.B) {
		for b.Loop() {
			ridesim[any](b, "replay", log)
		}
	})
	// The first paint has the days replayed so far, and the rest fill in.
	for name, painted := range map[string]string{"first-paint": `document.querySelector("#earnings .series")`, "all-days": settled} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p.load(start(b, "serve", log))
				p.await(painted)
				b.StopTimer()
				p.await(settled)
				b.StartTimer()
			}
		})
	}
	site := start(b, "serve", log)
	for _, click := range []struct{ name, from, to string }{
		{"driver", "#/overview", "#/overview?driver=9000"},
		{"city", "#/overview", "#/city"},
		{"another-day", "#/city", "#/city?left=5"},
		{"learned-value", "#/city", "#/city?layer=value"},
		{"shifts", "#/overview", "#/shifts"},
		{"find", "#/shifts", "#/shifts?zone=Indiranagar&time=18:40"},
		{"shift", "#/shifts", "#/shift?driver=9000&day=10"},
		{"blame", "#/shifts", "#/blame?decision=9000.10.1"},
	} {
		b.Run(click.name, func(b *testing.B) {
			var spent time.Duration
			for b.Loop() {
				p.do(chromedp.Navigate("about:blank")) // so that the page forgets its answers
				p.open(site).visit(click.from)
				began := time.Now()
				p.visit(click.to)
				spent += time.Since(began)
			}
			b.ReportMetric(float64(spent)/float64(b.N), "ns/op")
		})
	}
}

// BenchmarkReport writes the default run's report.
func BenchmarkReport(b *testing.B) {
	log := smallLog(b, "--drivers", "1000", "--days", "100")
	for b.Loop() {
		report := filepath.Join(b.TempDir(), "report.html")
		ridesim[any](b, "report", log, "--out", report)
		info, err := os.Stat(report)
		testkit.OK(b, err)
		b.ReportMetric(float64(info.Size())/1e6, "MB")
	}
}
