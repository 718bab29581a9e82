package report_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/simrun/report"
)

const (
	before = `.pane[data-run="0"] `
	after  = `.pane[data-run="1"] `
)

func TestPageInBrowser(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	timed := raceReport(1, "pod/web")
	timed.Start = time.Date(2024, 5, 1, 23, 59, 0, 0, time.FixedZone("", 2*60*60))
	for _, c := range []struct {
		name    string
		results interface{ Save(string) error }
		read    func(tab)
	}{
		{"finding", raceReport(1, "pod/web"), clickFinding},
		{"pointer", raceReport(1, "pod/web"), usePointer},
		{"keyboard", raceReport(1, "pod/web"), useKeyboard},
		{"filter", raceReport(500, podNames(50)...), useFilter},
		{"clock", timed, setClock},
		{"appearance", raceReport(1, "pod/web"), changeAppearance},
		{"hostile text", hostileReport(), readHostileText},
		{"cut trace", storm(60_000), readCutTrace},
		{"search", sampleSearch(), readSearch},
		{"sweep", describedSweep(), readSweep},
		{"stale status", bundled(t, "rollback-on-stale-status"), readStaleStatus},
		{"stale budget", simulate(t, []byte(staleBudget)), readStaleBudget},
		{"extra event", bundled(t, "seen-before-delivered"), readExtraEvent},
		{"other seed", twoSeeds(t), readOtherSeed},
		{"many victims", simulate(t, []byte(manyVictims)), readManyVictims},
		{"moved pod", simulate(t, []byte(movedPod)), readMovedPod},
		{"crowded steps", longStory(12), readCrowdedSteps},
		{"overlapping faults", overlappingFaults(), readOverlappingFaults},
		{"out of sight", raceReport(1, podNames(15)...), reachWhatIsHidden},
		{"double click", raceReport(1, "pod/web"), doubleClick},
		{"filter words", raceReport(1, "pod/web"), filterByAnyWord},
		{"listings", spacedSearch(), takeListings},
		{"drills", manyDrills(), readDrills},
	} {
		t.Run(c.name, func(t *testing.T) { c.read(open(browser, t, c.results)) })
	}
}

// Clicking a finding lights its causes, and shows the kubelet's mistake.
func clickFinding(p tab) {
	p.expectCount(".lit", 0)
	p.click(".finding")
	p.expectCount(`.finding[aria-pressed="true"]`, 1)
	p.expectCount(before+".badge", 4)
	p.expectCount(before+".arrow.lit", 2)
	p.expectCount(after+".lit", 0)
	p.expect(before+".wrong td", "kubelet/node-1|pod/web|does not exist|≠ wanted")
	p.expect(before+".difference", "at 32.005s")
	p.expectCount(".parting", 2)
	p.click(".story li:nth-child(3) .step")
	p.expect(before+".inspector", "hears from its file source")
	p.expectCount(before+".badge", 4)
}

func usePointer(p tab) {
	x, y := p.centre(before + ".mark-violation")
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
	p.expect("#tooltip:not([hidden])", "killed pod/web, which is still wanted")
	p.do(chromedp.MouseClickXY(x, y))
	p.expectCount(before+".badge", 4)

	p.click(`[data-do="showAll"]`)
	p.expect(".range", "0.000s to 12m00.000s (12 min)")
	p.click(`[data-do="zoomIn"]`)
	p.expect(".range", "(6 min)")
	x, y = p.centre(before + ".timeline")
	p.do(chromedp.MouseClickXY(x, y))
	p.expectCount(".wrong", 0)
	p.expect(after+".beliefs td", "pod/web|wanted|wanted")

	p.do(chromedp.DragAndDropXY(x-100, y, x+100, y))
	p.expect(".range", "0.000s to 6m00.000s")
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, x, y, func(e *input.DispatchMouseEventParams) {
		e.DeltaX, e.DeltaY, e.Modifiers = 1, -100, int64(kb.ModifierCtrl)
	}))
	p.expect(".range", "(3.64 min)")
}

func useKeyboard(p tab) {
	p.press(kb.Tab + kb.Enter)
	p.expect(before+".inspector p", "32.005000s VIOLATION node-1 killed pod/web, which")
	p.press(strings.Repeat("+", 14))
	p.expect(".range", "(1 ms)")
	p.expectCount(before+".badge", 1)
	p.press("cc")
	p.expect(before+".inspector p", "32.002000s kubelet/node-1 hears")
	p.expect(".range", "32.0015s to 32.0025s")
	p.press(kb.ArrowRight)
	p.expect(".range", "32.0017s to 32.0027s")
	p.press("nnnp0")
	p.expect(before+".inspector p", "which is still wanted")
	p.expect(".range", "(12 min)")
	p.press(kb.Escape)
	p.expectCount(".lit, .inspector *", 0)
}

func useFilter(p tab) {
	p.expectCount(before+".name", 20)
	p.click(".unfold")
	p.expectCount(before+".name", 600)
	p.expect(before+".status", "No room for 1,451 lanes more")
	p.click(".unfold")
	p.do(chromedp.SendKeys(chromedp.CSS(".filter"), "WEB-49"))
	p.expectCount(".name", 2)
	p.expect(".name", "pod/web-49|pod/web-49")
	p.press(strings.Repeat(kb.Backspace, 6) + "hears api")
	p.expectCount(".name", 2)
	p.expect(".name", "kubelet/node-1/api")
	p.press("?")
	p.expect(before+".status", "Nothing matches. The filter hides 2,051 lanes.")
}

func setClock(p tab) {
	p.expect(".harm time", "23:59:32.005")
	p.expect(".tick", "23:59:40")
	p.expect(".origin", "The run starts at 23:59:00.000 2024-05-01 UTC+02:00")
	p.expect(".day", "2024-05-01 UTC+02:00")
	p.click(`[data-do="showAll"]`)
	p.expect(".range", "00:11:00.000 +1d")
	p.do(chromedp.Focus(chromedp.CSS(".clock")))
	p.press(kb.End + "x")
	p.expectCount(`.clock[aria-invalid="true"]`, 1)
	p.expect(".harm time", "32.005s")
	p.press(strings.Repeat(kb.Backspace, 26) + "2025-03-14T08:15:00Z")
	p.expect(".harm time", "08:15:32.005")
	p.expect(".day", "2025-03-14 UTC")
	p.fill(".clock", "2025-02-30 08:15")
	p.expectCount(`.clock[aria-invalid="true"]`, 1)
}

func changeAppearance(p tab) {
	for scheme, want := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(18, 22, 27)"} {
		p.useScheme(scheme)
		if got := evaluate[string](p, `([e]) => getComputedStyle(e).backgroundColor`, "body"); got != want {
			p.Errorf("the %s background is %s, want %s", scheme, got, want)
		}
	}
	_, left := p.centre(before + ".timeline")
	if _, right := p.centre(after + ".timeline"); left != right {
		p.Errorf("in a wide window the variants are at heights %v and %v", left, right)
	}
	p.expectNoSidewaysScroll()
}

func (p tab) useScheme(scheme string) {
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	if err != nil {
		p.Fatal(err)
	}
}

func (p tab) expectNoSidewaysScroll() {
	p.Helper()
	p.do(chromedp.EmulateViewport(380, 800))
	if width := evaluate[int](p, `([e]) => e.scrollWidth`, "html"); width > 380 {
		p.Errorf("in a window 380 wide the page is %d wide", width)
	}
}

func readHostileText(p tab) {
	p.click(".finding")
	p.expect(".inspector", report.Printable(hostile))
	p.expect("h2", report.Printable(hostile))
	p.expectCount("img", 0)
	p.expectNoSidewaysScroll()
}

// The finding's oldest cause is far from it, yet both are in the page.
func readCutTrace(p tab) {
	p.expect(".left-out", "of 60,000 events")
	p.click(".finding")
	p.expectCount(".badge", 3)
	p.expectCount(".curve", 1)
	p.click(`[data-do="showAll"]`)
	p.expectCount(".unknown", 4)
	p.fill(".filter", "pod/web-1999")
	p.expectMatch(".status", `It cannot look in what this page leaves out: .*of 60,000 events`)
}

func readSearch(p tab) {
	p.expect("h1", "2 findings in 5,000 runs of app.yaml")
	p.expect("details[open] pre", "name: shrunk\nsteps: []\n|name: other\n")
	p.expect(".figures td", "fault.restart|3|<1%|pod.killed|1,200|24%")
	p.click(".finding")
	p.expectCount(".badge", 4)
}

func readSweep(p tab) {
	p.expect("h1", "harm starts when delay is 4s")
	p.expect("header .note", "era 1.35, with network=5ms and resync=1m")
	p.expect("header code", "simrun sweep race.yaml --vary 'steps[2].for=0s..8s'")
	p.expectCount(".figure circle", 3)
	p.expect(".figure text", "100%|0s")
	for scheme, ink := range map[string]string{"light": "rgb(27, 31, 36)", "dark": "rgb(232, 237, 242)"} {
		p.useScheme(scheme)
		p.check("has the page's ink, and no paper of its own", ".figure, .figure .end",
			`([svg, e]) => getComputedStyle(svg).backgroundColor === "rgba(0, 0, 0, 0)" && getComputedStyle(e).fill === "`+ink+`"`)
	}
	p.expectNoSidewaysScroll()
}

func describedSweep() report.Sweep {
	s := sweepOf(0, 1, 200)
	s.Era, s.Settings = "1.35", []string{"network=5ms", "resync=1m"}
	s.Replay = []string{"simrun", "sweep", "race.yaml", "--vary", "steps[2].for=0s..8s"}
	return s
}

// spacedSearch has a long scenario that cannot be shown as it is, and spaces in its command.
func spacedSearch() report.Search {
	s := sampleSearch()
	s.Discoveries[0].Source = "name: \"a\tb é\"\r\nsteps:\n" + strings.Repeat("  - {at: 1s}\n", 60)
	s.Discoveries[0].Run.Replay = []string{"simrun", "two  spaces.yaml"}
	return s
}

func takeListings(p tab) {
	source := spacedSearch().Discoveries[0].Source
	p.check("shows its last line", "pre", `([e]) => e.scrollHeight === e.clientHeight`)
	p.check("keeps its spaces", ".replay code", `([e]) => e.innerText === "simrun 'two  spaces.yaml'"`)
	p.expectCopy(".scenario .copy", source)
	p.expectCopy(".replay .copy", "simrun 'two  spaces.yaml'")
	p.expectDownload(".download", "1-no-premature-kill.yaml", source)
}

func TestMillionEventPageIsSmallAndSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	r := storm(1_000_000)
	r.Scenarios[0].Source = strings.Repeat("# \"+<>\n", 1_000_000)
	page := render(t, r, report.HTML)
	if len(page) >= 10_000_000 {
		t.Errorf("the page has %d bytes", len(page))
	}
	for _, want := range []string{
		`leaves out .*of 1,001 beliefs, 9[\d,]+ of 1,000,000 events`,
		`whole between 7m[\d.]+s and 8m[3-5][\d.]+s`, `Left out: the last [\d,]+ lines`, `"invariant":"no-stall"`,
	} {
		if !regexp.MustCompile(want).MatchString(page) {
			t.Errorf("nothing matches %s in %s", want, regexp.MustCompile(`To keep this.*`).FindString(page))
		}
	}
}

func TestSmallPageLeavesNothingOut(t *testing.T) {
	if page := render(t, raceReport(1, "pod/web"), report.HTML); strings.Contains(page, "it leaves out") {
		t.Error("the page says that it left something out")
	}
}

// Its findings alone need more than the page's budget.
func TestPageKeepsEveryViolationAndItsCauses(t *testing.T) {
	t.Parallel()
	const victims = 12_000
	page := render(t, raceReport(1, podNames(victims)...), report.HTML)
	for _, want := range []string{`"invariant":"no-premature-kill"`, `"kind":"pod.killed"`, `"label":"stopping"`} {
		if got := strings.Count(page, want); got != victims {
			t.Errorf("the page has %s %d times, want %d", want, got, victims)
		}
	}
	if !strings.Contains(page, "It has every violation") {
		t.Error("the page does not say what it kept")
	}
}
