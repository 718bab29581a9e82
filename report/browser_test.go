package report_test

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// startBrowser starts a headless Chromium that makes no connections of its own.
func startBrowser(t *testing.T) context.Context {
	t.Helper()
	chosen := os.Getenv("SIMRUN_CHROMIUM")
	path, err := exec.LookPath(cmp.Or(chosen, "chromium"))
	if err != nil {
		if chosen != "" || os.Getenv("SIMRUN_REQUIRE_BROWSER") == "1" {
			t.Fatal(err)
		}
		t.Skip("no browser: put chromium on PATH, or name it in SIMRUN_CHROMIUM")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.WindowSize(1400, 1400), chromedp.DisableGPU, chromedp.NoFirstRun,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true))
	ctx, stopClock := context.WithTimeout(t.Context(), 8*time.Minute)
	t.Cleanup(stopClock)
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stopProcess)
	ctx, stopBrowser := chromedp.NewContext(ctx)
	t.Cleanup(stopBrowser)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

// tab is a saved page, open in the browser.
type tab struct {
	*testing.T
	ctx context.Context
}

// open saves results as a page and opens it. The test fails if the page ever
// writes to the console or asks for anything but itself.
func open(chromium context.Context, t *testing.T, results interface{ Save(string) error }) tab {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := results.Save(path); err != nil {
		t.Fatal(err)
	}
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	ctx, closeTab := chromedp.NewContext(chromium)
	var mu sync.Mutex
	var complaints []string
	loaded := false
	err := chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			loaded = loaded || e.Request.URL == address
			if e.Request.URL != address && !strings.HasPrefix(e.Request.URL, "data:") {
				complaints = append(complaints, "request for "+e.Request.URL)
			}
		case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled, *log.EventEntryAdded:
			details, _ := json.Marshal(e)
			complaints = append(complaints, string(details))
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		if !loaded || len(complaints) > 0 {
			t.Errorf("saw the page load: %t; complaints: %q", loaded, complaints)
		}
	})
	page := tab{t, ctx}
	page.do(chromedp.Navigate(address))
	return page
}

// do acts, and waits until the page has been drawn again.
func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	drawn := chromedp.Evaluate[chromedp.Void](
		`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`, chromedp.EvalAwaitPromise)
	if err := chromedp.Do(p.ctx, append(actions, drawn)...); err != nil {
		p.Fatal(err)
	}
}

func evaluate[T any](p tab, function, selector string) T {
	p.Helper()
	quoted, _ := json.Marshal(selector)
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T]("("+function+")([...document.querySelectorAll("+string(quoted)+")])"))
	if err != nil {
		p.Fatal(selector, ": ", err)
	}
	return value
}

// text joins the text of the elements that match, with bars between.
func (p tab) text(selector string) string {
	p.Helper()
	return evaluate[string](p, `(all) => all.map((e) => e.textContent).join("|")`, selector)
}

func (p tab) count(selector string) int {
	p.Helper()
	return evaluate[int](p, `(all) => all.length`, selector)
}

// centre is where the first element that matches is in the window.
func (p tab) centre(selector string) (x, y float64) {
	p.Helper()
	xy := evaluate[[2]float64](p, `([e]) => { const r = e.getBoundingClientRect(); return [r.x + r.width/2, r.y + r.height/2] }`, selector)
	return xy[0], xy[1]
}

func (p tab) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p tab) press(keys string) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys))
}

func (p tab) expect(selector, want string) {
	p.Helper()
	if got := p.text(selector); !strings.Contains(got, want) {
		p.Errorf("%s says %q, without %q", selector, got, want)
	}
}

func (p tab) expectCount(selector string, want int) {
	p.Helper()
	if got := p.count(selector); got != want {
		p.Errorf("%d elements match %s, want %d", got, selector, want)
	}
}

func (p tab) expectMatch(selector, pattern string) {
	p.Helper()
	if got := p.text(selector); !regexp.MustCompile(pattern).MatchString(got) {
		p.Errorf("%s says %q, which does not match %s", selector, got, pattern)
	}
}

// check fails unless some elements match, and a function of them all returns true.
func (p tab) check(claim, selector, function string) {
	p.Helper()
	if p.count(selector) == 0 || !evaluate[bool](p, function, selector) {
		p.Errorf("it is not so that %s %s", selector, claim)
	}
}

// expectInSight fails unless the middle of each element is in the window, under nothing from another part of the page.
func (p tab) expectInSight(selector string) {
	p.Helper()
	p.check("is in sight", selector, `(all) => all.every((e) => {
		const r = e.getBoundingClientRect();
		return (e.closest("svg") ?? e).contains(document.elementFromPoint(r.x + r.width/2, r.y + r.height/2));
	})`)
}

// fill replaces the text of an input, without scrolling to it.
func (p tab) fill(selector, text string) {
	p.Helper()
	quoted, _ := json.Marshal(text)
	evaluate[bool](p, `([e]) => { e.value = `+string(quoted)+`; return e.dispatchEvent(new Event("input")) }`, selector)
	p.do()
}

// expectCopy clicks a button, with a stand-in for the clipboard.
func (p tab) expectCopy(selector, want string) {
	p.Helper()
	evaluate[bool](p, `() => !!(window.copied = new Promise((take) => { navigator.clipboard.writeText = async (text) => take(text) }))`, selector)
	p.click(selector)
	got, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("copied", chromedp.EvalAwaitPromise))
	if err != nil || got != want {
		p.Errorf("%s copied %q, want %q: %v", selector, got, want, err)
	}
}

func (p tab) expectDownload(selector, name, want string) {
	p.Helper()
	folder := p.TempDir()
	_, err := chromedp.Call(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	if err != nil {
		p.Fatal(err)
	}
	p.click(selector)
	var got []byte
	for deadline := time.Now().Add(time.Minute); len(got) == 0 && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		got, err = os.ReadFile(filepath.Join(folder, name))
	}
	if string(got) != want {
		p.Errorf("%s saved %q, want %q: %v", selector, got, want, err)
	}
}
