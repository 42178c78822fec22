package web_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ridesim/city"
	"ridesim/internal/fork"
	"ridesim/internal/logtest"
	"ridesim/internal/runner"
	"ridesim/internal/term"
	"ridesim/internal/testkit"
	"ridesim/internal/web"
	"ridesim/internal/web/portrait"
	"ridesim/replay"
)

func rupees(v float64) string       { return term.Money("₹", v, 2) }
func signedRupees(v float64) string { return term.SignedMoney("₹", v, 2) }

// views has an address of each view, for a log of learners with at least two days.
var views = []string{
	"#/overview?driver=3", "#/city?layer=value&time=18:00", "#/city", "#/shifts?time=12:00", "#/shift?driver=3&day=2",
	"#/blame?decision=3.2.1&against=best&by=zone", "#/fork?decision=3.2.1&verb=go&zone=1&futures=2",
}

// rerun runs the command line that a page offers, which holds no quotes but around a zone's name.
func rerun[T any](p *tab, log string) T {
	p.Helper()
	var args []string
	for i, part := range strings.Split(strings.Replace(p.text(".command code"), term.Quote(log), "LOG", 1), "'") {
		if i%2 == 1 {
			args = append(args, part)
		} else {
			args = append(args, strings.Fields(part)...)
		}
	}
	args[slices.Index(args, "LOG")] = log
	return ridesim[T](p, args[1:]...)
}

func TestAWalkToAForkShowsTheCommandLinesNumbers(t *testing.T) {
	p, log := newTab(t), smallLog(t)
	p.open(start(t, "serve", log))
	summary := rerun[replay.Summary](p, log)
	p.shows("#digest", summary.Digest.String())
	p.press("#earnings .chart", kb.Home+kb.ArrowRight)
	p.shows(".tooltip", "Day 2", rupees(summary.Curve[1].NetPerHour))

	p.follow(chromedp.SendKeys(chromedp.CSS("#driver"), "7"+kb.Enter))
	hers := ridesim[struct{ Curve []replay.Progress }](t, "replay", log, "--driver", "7").Curve
	p.press("#earnings .chart", kb.End+kb.ArrowLeft)
	p.shows(".tooltip", "Day 14", rupees(hers[13].NetPerHour))

	p.follow(chromedp.KeyEvent(kb.Enter))
	shift := ridesim[replay.Shift](t, "shift", log, "--driver", "7", "--day", "14")
	p.shows("h1", "Driver 7, day 14")
	p.shows("#net", rupees(shift.Net))
	p.shows("#return", rupees(shift.Return))
	p.shows("#forecast", rupees(shift.Forecast))
	p.shows("#choice_cost", signedRupees(shift.ChoiceCost))
	p.shows("#surprise", signedRupees(shift.Surprise))

	k := 1 + slices.IndexFunc(shift.Decisions[1:], func(d replay.Decision) bool {
		return d.Update != nil && len(d.Options) > 2 && d.Options[1].Verb == "go"
	})
	d := shift.Decisions[k]
	p.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowRight, k+1)), chromedp.Click(chromedp.CSS("#previous")), chromedp.Reload())
	p.await(settled)
	p.shows("#decision h2", d.Time+" in "+d.Zone)
	p.shows("#reward", signedRupees(d.Reward))
	p.shows(".equation", signedRupees(d.Update.TDError), rupees(d.Update.Next), rupees(d.Update.Before))
	for _, option := range d.Options {
		p.shows("#decision .value", rupees(*option.Value))
	}

	p.click(".chosen .value")
	blame := ridesim[replay.Blame](t, "blame", log, "--decision", d.ID.String())
	p.shows("#value", rupees(blame.Value), rupees(rerun[replay.Blame](p, log).Value))
	for _, part := range blame.Parts {
		p.shows("#parts", signedRupees(part.Contribution))
	}
	p.click("#by-day")
	p.click("#parts a")
	days := slices.DeleteFunc(blame.ByDay, func(s replay.Share) bool { return s.Sources == 0 })
	teacher := slices.MaxFunc(days, func(a, b replay.Share) int { return cmp.Compare(math.Abs(a.Contribution), math.Abs(b.Contribution)) }).Largest
	p.shows("h1", fmt.Sprint("Driver 7, day ", teacher.Day))
	p.shows(".tight [role=status]", fmt.Sprintf("Decision %d of", teacher.N))

	p.follow(chromedp.Evaluate[chromedp.Void]("history.back()"))
	p.click("#back")
	p.click(`.fork[href*="verb=go"]`)
	forked := rerun[fork.Result](p, log)
	if forked.Decision.ID != d.ID || !forked.Diverged {
		t.Errorf("the fork is of %s, and diverged is %v; want a change to %s", forked.Decision.ID, forked.Diverged, d.ID)
	}
	p.shows("h1", forked.Instead)
	p.shows("#that-driver", signedRupees(forked.ThatDay.Driver))
	p.shows("#that-others", signedRupees(forked.ThatDay.Others))
	p.shows("#that-fleet", signedRupees(forked.ThatDay.Fleet))
	p.shows("#futures-table", signedRupees(forked.Futures.Driver.Mean), signedRupees(forked.Futures.Fleet.Mean))
}

func TestTheCityFollowsItsClockAndTheKeyboard(t *testing.T) {
	p, log := newTab(t), smallLog(t, "--days", "2", "--drivers", "200")
	site := start(t, "serve", log)
	p.open(site).click("#tab-city")
	p.press("#clock", kb.ArrowRight)
	p.click("#layer-unserved")
	p.shows(".clock output", "10:00")
	requests := 0
	for _, n := range fetch[portrait.Traffic](t, site+"api/traffic?day=2").Hours[6].Requests {
		requests += int(n)
	}
	p.shows(".columns > :last-child .summary", term.Count(requests)+" requests")
	p.shows(".label", "Manyata Tech Park")
	p.press(".map > svg", kb.ArrowUp+"+")
	p.shows(".tooltip", "Unserved")
	p.isSound()
	p.do(chromedp.Click(chromedp.CSS("#play")))
	p.await(`location.hash.includes("time=11")`)
}

func TestABadAddressSaysWhy(t *testing.T) {
	p := newTab(t)
	p.open(start(t, "serve", smallLog(t, "--days", "1")))
	for address, want := range map[string]string{
		"#/nowhere": "no view named", "#/city?layer=rain": "no layer named", "#/city?time=noon": "whole hour",
		"#/shift?driver=1&day=1&n=9999": "has decisions 1 to", "#/shift?driver=41&day=1": "drivers 1 to 40", "#/fork?decision=1.2.1": "days 1 to 1",
	} {
		p.visit(address)
		p.shows("[role=alert]", want)
	}
	// The browser logs each refusal, which also shows that tabs do hear the console.
	if problems := p.takeProblems(); len(problems) != 2 || !strings.Contains(problems[0], "400") {
		t.Errorf("the console has %q, want two refusals", problems)
	}
}

const markup = `<script>window.ran=1</script><img src=x onerror="window.ran=1"><!--`

// markupCity writes a small city in which every name is markup.
func markupCity(t *testing.T, edit func(*city.Zone)) string {
	c := city.Bengaluru()
	c.Name, c.Currency, c.Zones, c.Sources = markup, "<b>", c.Zones[:12], nil
	c.Landmarks = []city.Landmark{{Name: markup, Zone: c.Zones[0].ID}}
	for i := range c.Zones {
		z := &c.Zones[i]
		z.Name, z.Aliases = fmt.Sprint(markup, i), nil
		z.Links = []city.Link{{To: c.Zones[(i+1)%len(c.Zones)].ID, Km: 2, Minutes: 6}}
		edit(z)
	}
	path := filepath.Join(t.TempDir(), "city.toml")
	testkit.OK(t, os.WriteFile(path, c.Marshal(), 0o600))
	return path
}

func TestEveryKindOfCityShowsItsNamesAsText(t *testing.T) {
	for note, edit := range map[string]func(*city.Zone){
		"cells around their centres": func(*city.Zone) {},
		"has no coordinates":         func(z *city.Zone) { z.Lat, z.Lon = 0, 0 },
		"have their true boundaries": func(z *city.Zone) {
			z.Outline = city.Outline{{{z.Lon - 0.01, z.Lat - 0.01}, {z.Lon + 0.01, z.Lat - 0.01}, {z.Lon, z.Lat + 0.01}}}
		},
	} {
		t.Run(note, func(t *testing.T) {
			p, log := newTab(t), smallLog(t, "--days", "2", "--drivers", "10", "--city", markupCity(t, edit))
			check := func() {
				t.Helper()
				p.isSound()
				p.shows("main", markup)
				if eval[bool](p, `"ran" in window || document.querySelector("main script, main img, .tooltip img") !== null`) {
					t.Error("a name became markup")
				}
			}
			p.open(start(t, "serve", log))
			for _, address := range views {
				p.visit(address)
				check()
			}
			report := filepath.Join(t.TempDir(), "report.html")
			ridesim[any](t, "report", log, "--out", report)
			p.open(report).shows("#net_per_hour", "<b>")
			check()
			p.click("#tab-city")
			p.press(".map > svg", kb.ArrowUp)
			p.shows(".tooltip", markup)
			p.shows("main", note)
			check()
		})
	}
}

func TestEveryViewFitsAPhone(t *testing.T) {
	p := newTab(t)
	p.do(chromedp.EmulateViewport(360, 740))
	p.open(start(t, "serve", smallLog(t, "--days", "2", "--set", "market.surge_cap=2", "--set", "adoption=0.5")))
	// Driver 40 has no table.
	for _, address := range append(views, "#/city?layer=surge", "#/shift?driver=40&day=1", "#/fork?decision=40.1.1&verb=wait&futures=1") {
		p.visit(address)
		p.isSound()
	}
}

func TestALivePageFillsInAsDaysAreLogged(t *testing.T) {
	p := newTab(t)
	run, err := runner.Create(filepath.Join(t.TempDir(), "live.ridelog"), logtest.Scenario(t, "drivers=20", "days=3"), nil)
	testkit.OK(t, err)
	defer run.Close()
	server, err := web.Listen("127.0.0.1:0")
	testkit.OK(t, err)
	defer server.Close()
	server.Show(t.Context(), run.Log, "live.ridelog", true)
	p.open(server.URL()).shows("h1", "Waiting for the first day")
	summary, err := run.Finish(t.Context(), runner.Options{OnDay: func(s *replay.Summary) {
		if len(s.Curve) == 2 {
			p.await(`document.querySelector("#status").textContent === "Live: day 2"`)
			p.shows("#net_per_hour", rupees(replay.Sum(s.Curve).NetPerHour()))
		}
	}})
	testkit.OK(t, err)
	p.await(`document.querySelector("[data-state=complete]")`)
	p.shows("#digest", summary.Digest.String())
	p.shows("#served_share", term.Percent(replay.Sum(summary.Curve).ServedShare()))
}
