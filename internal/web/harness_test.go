package web_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"ridesim/cmd/ridesim/cli"
	"ridesim/internal/testkit"
)

// patience bounds any one wait.
const patience = 90 * time.Second

// ridesim runs a command that must succeed, and decodes its JSON.
func ridesim[T any](t testing.TB, args ...string) (result T) {
	t.Helper()
	var out, errs bytes.Buffer
	if code := cli.Execute(t.Context(), append([]string{"--json"}, args...), &out, &errs); code != 0 {
		t.Fatalf("ridesim %v: exit %d: %s", args, code, &errs)
	}
	testkit.OK(t, json.Unmarshal(out.Bytes(), &result))
	return result
}

// smallLog runs 40 drivers for 15 days, or as flags say.
func smallLog(t testing.TB, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "small.ridelog")
	ridesim[any](t, append([]string{"run", "--drivers", "40", "--days", "15", "--log", path}, flags...)...)
	return path
}

// start runs a command that serves, and returns the URL that it prints. When
// the test ends it is interrupted, and must exit cleanly.
func start(t testing.TB, command string, args ...string) string {
	t.Helper()
	printed, out := io.Pipe()
	code := make(chan int, 1)
	go func() {
		code <- cli.Execute(t.Context(), append([]string{command, "--json", "--listen", "127.0.0.1:0"}, args...), out, out)
		out.Close()
	}()
	t.Cleanup(func() {
		if got := <-code; got != 0 {
			t.Errorf("ridesim %s exited with %d", command, got)
		}
	})
	var line struct{ URL string }
	for lines := json.NewDecoder(printed); line.URL == ""; {
		testkit.OK(t, lines.Decode(&line))
	}
	go func() { _, _ = io.Copy(io.Discard, printed) }()
	return line.URL
}

// browser is started once, by the first test that needs it.
var browser struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

func TestMain(m *testing.M) {
	if m.Run(); browser.stop != nil {
		browser.stop()
	}
}

func findBrowser() string {
	for _, name := range []string{os.Getenv("RIDESIM_BROWSER"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func launch() {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser()), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WindowSize(1400, 900))
	allocator, free := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	browser.ctx, browser.stop, browser.err = ctx, func() { cancel(); free() }, chromedp.Do(ctx)
}

// A tab fails its test on any console message, and on any request that leaves the page's own site.
type tab struct {
	testing.TB
	ctx context.Context
	// site is the server's URL, or the report's.
	site string

	mu       sync.Mutex
	problems []string
}

func newTab(t testing.TB) *tab {
	t.Helper()
	if findBrowser() == "" {
		t.Skip("no browser found: install chromium, or name one in RIDESIM_BROWSER")
	}
	browser.once.Do(launch)
	testkit.OK(t, browser.err)
	ctx, cancel := chromedp.NewContext(browser.ctx)
	p := &tab{TB: t, ctx: ctx}
	testkit.OK(t, chromedp.Listen(ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok {
			p.note("a request for "+sent.Request.URL, func() bool {
				return !strings.HasPrefix(sent.Request.URL, "data:") && !strings.HasPrefix(sent.Request.URL, p.site)
			})
		}
	}))
	messages, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range messages {
			if err != nil {
				return
			}
			p.note(message.Text, func() bool { return true })
		}
	}()
	t.Cleanup(func() {
		cancel()
		<-heard
		for _, problem := range p.takeProblems() {
			t.Errorf("in the browser: %s", problem)
		}
	})
	return p
}

func (p *tab) note(problem string, applies func() bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if applies() {
		p.problems = append(p.problems, problem)
	}
}

func (p *tab) takeProblems() (problems []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	problems, p.problems = p.problems, nil
	return problems
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	testkit.OK(p, chromedp.Do(ctx, steps...))
}

// open loads a site, and waits for its view.
func (p *tab) open(site string) *tab {
	p.Helper()
	p.load(site)
	p.await(settled)
	return p
}

// load asks for a server's front page, or a report by its path.
func (p *tab) load(site string) {
	p.Helper()
	if filepath.IsAbs(site) {
		site = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(site), "/")}).String()
	}
	p.mu.Lock()
	p.site = site
	p.mu.Unlock()
	p.do(chromedp.Navigate(site))
}

// settled holds once a view has all its answers.
const settled = `document.querySelector("main")?.ariaBusy === "false" && !document.querySelector(".waiting, [data-state=replaying]")`

func eval[T any](p *tab, format string, args ...any) T {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	testkit.OK(p, err)
	return value
}

// await waits for a condition, then for the frame that follows it.
func (p *tab) await(condition string) {
	p.Helper()
	if !eval[bool](p, `(async () => {
		const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
		for (const end = Date.now() + %d; !(%s); await frame()) if (Date.now() > end) return false;
		await frame();
		return true;
	})()`, (patience - 5*time.Second).Milliseconds(), condition) {
		p.Fatalf("never true: %s\nthe page says: %.600s", condition, p.text("body"))
	}
}

// follow does something that changes the address, and waits for the new view.
func (p *tab) follow(step chromedp.Action[chromedp.Void]) {
	p.Helper()
	eval[bool](p, `window.moved = false, addEventListener("hashchange", () => (moved = true), {once: true}), true`)
	p.do(step)
	p.await("moved && " + settled)
}

func (p *tab) click(selector string) {
	p.Helper()
	p.follow(chromedp.Click(chromedp.CSS(selector)))
}

func (p *tab) visit(address string) {
	p.Helper()
	p.follow(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`location.hash = %q`, address)))
}

func (p *tab) press(selector, keys string) {
	p.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

// text joins the text of all that a selector matches, in the command line's spelling.
func (p *tab) text(selector string) string {
	p.Helper()
	text := eval[string](p, `[...document.querySelectorAll(%q)].map((e) => e.textContent).join("|")`, selector)
	return strings.NewReplacer("−", "-", "\u00a0", " ").Replace(text)
}

// shows checks that what a selector matches holds each of some texts.
func (p *tab) shows(selector string, wants ...string) {
	p.Helper()
	got := p.text(selector)
	for _, want := range wants {
		if want == "" || !strings.Contains(got, want) {
			p.Errorf("%s is %.400q, want %q in it", selector, cmp.Or(got, "missing"), want)
		}
	}
}

// isSound checks what must hold of every view.
func (p *tab) isSound() {
	p.Helper()
	faults := eval[[]string](p, `[
		document.documentElement.scrollWidth > document.documentElement.clientWidth && "it is wider than the window",
		document.querySelector("main").outerHTML.match(/.{0,40}(NaN|undefined|Infinity|\[object).{0,20}/)?.[0],
		document.querySelector("[role=alert]")?.textContent,
		...[...document.querySelectorAll(".map")].map((map) => {
			const boxes = [...map.querySelectorAll(".label text")].map((label) => label.getBoundingClientRect());
			return boxes.some((a, i) => boxes.slice(0, i).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)) && "labels collide";
		}),
	].filter(Boolean)`)
	if len(faults) > 0 {
		p.Errorf("at %s: %q", eval[string](p, "location.href"), faults)
	}
}
