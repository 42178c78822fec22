package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"ridesim/internal/experiment"
	"ridesim/internal/term"
	"ridesim/internal/testkit"
	"ridesim/replay"
)

func TestARunsReportOpensWithNoServer(t *testing.T) {
	p, log, report := newTab(t), smallLog(t), filepath.Join(t.TempDir(), "run.html")
	ridesim[any](t, "report", log, "--out", report)
	page, err := os.ReadFile(report)
	testkit.OK(t, err)
	if len(page) > 3e6 || strings.Contains(string(page), filepath.Dir(log)) {
		t.Errorf("the report has %d bytes, or names the log's folder", len(page))
	}
	p.open(report).shows("#digest", ridesim[replay.Summary](t, "replay", log).Digest.String())
	p.isSound()
	p.click("#tab-city")
	p.click("#layer-value")
	p.shows("h2", "Day 1 ", "Day 15 ")
	p.isSound()
	p.visit("#/shift?driver=1&day=1")
	p.shows("[role=alert]", "ridesim serve")
}

// study runs a small study, and opens its report.
func study[T any](p *tab, command string, args ...string) T {
	p.Helper()
	path := filepath.Join(p.TempDir(), "study.html")
	report := ridesim[T](p, append([]string{command, "--drivers", "12", "--train-days", "2", "--test-days", "1", "--html", path}, args...)...)
	p.open(path).shows("#reproduce code", command+" --drivers 12")
	p.isSound()
	return report
}

func signedPercent(n experiment.Number) string { return term.SignedMoney("", float64(n), 2) + "%" }

func TestStudiesReportTheCommandLinesNumbers(t *testing.T) {
	p := newTab(t)
	comparison := study[experiment.Report](p, "compare", "q", "stay")
	for _, r := range comparison.Results {
		p.shows("#verdicts", rupees(r.NetPerHour), signedPercent(r.CILowPct)+" to "+signedPercent(r.CIHighPct), string(r.Verdict), fmt.Sprint(r.Wins, "/5"))
	}
	p.shows("#learning", signedPercent(comparison.Results[0].Learning.Gain.DiffPct))
	p.do(chromedp.Click(chromedp.CSS("#reproduce summary")))
	p.await(`document.querySelector("#reproduce table")`)
	p.shows("#reproduce table", comparison.Baseline.Runs[4].Command)

	adoption := study[experiment.AdoptionReport](p, "adoption", "stay", "--replicates", "2", "--shares", "50%,100%")
	p.shows("#adoption", rupees(adoption.Points[1].Others.NetPerHour), signedPercent(adoption.Points[2].Adopters.CIHighPct))

	// One replicate has no intervals.
	sweep := study[experiment.SweepReport](p, "sweep", "--replicates", "1", "--vary", "policy=stay,greedy",
		"--vary", "prices.commission=0,0.1,0.2", "--out", filepath.Join(t.TempDir(), "sweep.csv"))
	for _, c := range sweep.Combinations {
		p.shows("#combinations", rupees(c.Figures["net_per_hour"].Mean))
	}
	p.do(chromedp.Click(chromedp.CSS("#across-policy")), chromedp.Click(chromedp.CSS("#metric-served_share")))
	p.await(`document.querySelector("#curves .grid")`)
	p.shows("#curves", "Served by policy", "greedy", "prices.commission = 0.2")
	p.isSound()
}
