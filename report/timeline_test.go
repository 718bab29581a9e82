package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/simrun/report"
	"example.com/simrun/sim"
)

// The cases of TestPageInBrowser that ask whether a timeline tells the truth, and can be seen.

const scenarioHead = "apiVersion: simrun/v1\nkind: Scenario\nname: test\nduration: 2m\n"

// The controller's cache agrees with the API server. It is the status there that is wrong.
func readStaleStatus(p tab) {
	p.click(".finding")
	p.expectMatch(".wrong td", `^deployment-controller\|rs/shop-\w+\|replicas \d, 1 available\|≠ replicas \d, 0 available$`)
	p.expectStepsAtTheirTimes()
	p.expect(".bound", "at least 2 ready")
	p.expect(".bound", "at most 3 asked for")
	p.expect(".legend li:not([hidden])", "ready replicas|their bounds")
	p.expectNoSidewaysScroll()
	p.check("is inside the details", ".inspector, .inspector td",
		`([panel, ...cells]) => cells.every((e) => e.getBoundingClientRect().right < panel.getBoundingClientRect().right)`)
}

const staleBudget = scenarioHead + `pods:
  - {name: a, labels: {app: web}}
  - {name: b, labels: {app: web}}
  - {name: c, labels: {app: web}}
budgets: [{name: web, selector: {app: web}, minAvailable: 2}]
steps:
  - {at: 10s, fail: disruption-controller, verb: update, count: 50}
  - {at: 11s, unhealthy: pod/a, for: 1m}
  - {at: 30s, expect: pod/a, ready: 1}
`

func readStaleBudget(p tab) {
	p.click(".finding")
	p.expect(".beliefs td", "disruption-controller|pdb/web|3 healthy, 2 needed, 1 may go|≠ 2 healthy, 2 needed, 0 may go")
}

func readExtraEvent(p tab) {
	p.expectMatch(before+".difference", `at 23\.\d+s\s+Only in that run: kubelet/node-1 leaves pod/web`)
	p.expectMatch(after+".difference", `at 23\.\d+s\s+Only in this run: kubelet/node-1 leaves pod/web`)
	p.click(before + ".difference button")
	p.expect(after+".inspector p", "leaves pod/web")
	p.expectInSight(".halo")
}

// twoSeeds has one rollout with two seeds, and then one with a step more.
func twoSeeds(t *testing.T) report.Report {
	const rollout = "deployments: [{name: web, replicas: 4}]\nnodes: [{name: node, count: 3}]\nsteps:\n  - {at: 10s, set: deployment/web, image: v2}\n"
	var all report.Scenario
	for i, more := range []string{"", "", "  - {at: 90s, scale: deployment/web, replicas: 5}\n"} {
		v := simulate(t, fmt.Appendf(nil, "%sseed: %d\n%s%s", scenarioHead, i+1, rollout, more)).Scenarios[0].Variants[0]
		all.Variants = append(all.Variants, v)
	}
	return report.Report{Scenarios: []report.Scenario{all}}
}

func readOtherSeed(p tab) {
	p.expect(after+".difference", "The same events")
	p.expectMatch(`.pane[data-run="2"] .difference`, `at 1m30.000s\s+Only in this run: scenario`)
	p.expectCount(".parting", 1)
}

const manyVictims = scenarioHead + `nodes: [{name: node, count: 60}]
steps:
  - {at: 30s, create: deployment/a, replicas: 100}
  - {at: 30s, create: deployment/b, replicas: 100}
  - {at: 30s, create: deployment/c, replicas: 100}
  - {at: 50s, restart: kubelet/*, for: 2s}
  - {at: 50s, stale: kubelet/*/api, by: 25s, for: 20s}
`

// expectPodsUnderTheirNodes compares the nearest kubelet named above each pod with the one that acts on it.
func (p tab) expectPodsUnderTheirNodes() {
	p.Helper()
	p.check("is under its own kubelet", ".pane script, .name, .heading", `(all) => {
		const { lanes, events } = JSON.parse(all.pop().textContent);
		let above;
		return all.every(({ textContent: name }) => {
			above = name.match(/^kubelet\/[^/]+/)?.[0] ?? above;
			const { position } = lanes.find((lane) => lane.name === name) ?? {};
			return !name.startsWith("pod/") || events.find((e) => e.lane === position && e.actor !== "scenario")?.actor === above;
		});
	}`)
}

func readManyVictims(p tab) {
	p.expectPodsUnderTheirNodes()
	p.fill(".filter", "violation")
	p.expectCount(".timeline .mark-violation", 300)
	p.expectPodsUnderTheirNodes()
}

const movedPod = scenarioHead + `nodes: [{name: node, count: 2}]
pods: [{name: web, node: node-1}]
steps:
  - {at: 10s, delete: pod/web}
  - {at: 30s, create: pod/web, node: node-2}
`

func readMovedPod(p tab) {
	p.expect(".name", "pod/web #2")
	p.expectPodsUnderTheirNodes()
}

// expectStepsAtTheirTimes selects each step, so that the cursor marks its time.
func (p tab) expectStepsAtTheirTimes() {
	p.Helper()
	for n := range p.count(".step") {
		p.click(fmt.Sprintf(".story li:nth-child(%d) .step", n+1))
		p.click(`[data-do="showAll"]`)
		p.check(fmt.Sprint("is at step ", n+1), ".cursor, .number", fmt.Sprintf(
			`([cursor, ...numbers]) => cursor.getAttribute("x1") === numbers.find((e) => e.textContent === "%d").getAttribute("x")`, n+1))
	}
}

func readCrowdedSteps(p tab) {
	p.click(".finding")
	p.check("is at the cursor, below the one before", ".cursor, .number", `([cursor, ...all]) => all.length === 13 &&
		all.every((e, i) => e.getAttribute("x") === cursor.getAttribute("x1") && (!i || e.getAttribute("y") - all[i-1].getAttribute("y") >= 18))`)
}

func overlappingFaults() report.Report {
	s := &sketch{sim.Trace{End: 60 * sec}}
	s.lane("feed", sim.Component, "", "up")
	s.fault(10*sec, 50*sec, "fault.delay", "feed", "delay")
	s.fault(10*sec, 20*sec, "fault.stale", "feed", "stale")
	s.fault(10*sec+100*ms, 30*sec, "fault.drop", "feed", "drop")
	return report.Report{Scenarios: []report.Scenario{{Variants: []report.Variant{{Trace: &s.Trace}}}}}
}

func readOverlappingFaults(p tab) {
	p.click(`[data-do="showAll"]`)
	for _, want := range []string{"delay\n10.000s to 50.000s", "stale\n10.000s to 20.000s", "drop\n10.100s to 30.000s"} {
		label, _, _ := strings.Cut(want, "\n")
		xy := evaluate[[2]float64](p, fmt.Sprintf(`(all) => { const r = all.find((e) => e.textContent === %q).getBoundingClientRect(); return [r.right - 2, r.y + r.height/2] }`, label), ".fault-label")
		p.do(chromedp.MouseEvent(chromedp.MouseMoved, xy[0], xy[1]))
		p.expect("#tooltip", want)
	}
}

// In a low window, with a filter that hides the finding and the view elsewhere.
func reachWhatIsHidden(p tab) {
	p.do(chromedp.EmulateViewport(1300, 600))
	p.click(`[data-do="showAll"]`)
	p.click(`[data-do="zoomIn"]`)
	p.fill(".filter", "no such words")
	p.click(".finding")
	p.expectCount(before+".badge", 4)
	p.expectInSight(before + ".badge")

	p.fill(".filter", "")
	p.press(strings.Repeat("n", 28))
	p.expect(before+".inspector p", "VIOLATION node-1 killed pod/web-15")
	p.check("starts above the window", before+".timeline", `([e]) => e.getBoundingClientRect().top < 0`)
	for _, part := range []string{".halo", ".tick", ".inspector time"} {
		p.expectInSight(before + part)
	}
	p.click(before + ".close")
	p.expectCount(".lit, .inspector *", 0)
}

func doubleClick(p tab) {
	for _, target := range []string{".badge.harm", ".mark-heard", "rect.tone-2"} {
		p.click(".finding")
		p.do(chromedp.Focus(chromedp.CSS(before + ".timeline")))
		p.press("-----")
		was := p.text(".range")
		x, y := p.centre(before + target)
		p.do(chromedp.MouseClickXY(x, y))
		p.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
		if p.text(".range") == was {
			p.Errorf("a double click on %s did not zoom", target)
		}
		p.expectCount(`.finding[aria-pressed="true"]`, 1)
		p.expect(before+".inspector p", "VIOLATION")
		p.press(kb.Escape)
	}
}

func filterByAnyWord(p tab) {
	for words, want := range map[string]string{
		"stopping":                    "pod/web",
		"no-premature-kill":           "pod/web",
		"32.005s VIOLATION":           "pod/web",
		"no source wants":             "pod/web",
		"unseen":                      "kubelet/node-1/api",
		"fault delay":                 "kubelet/node-1/api",
		"waiting or shut":             `kubelet/node-1/api\|kubelet/node-1/gate`,
		"killed, rejected or crashed": "pod/web",
	} {
		p.fill(".filter", words)
		p.expectMatch(before+".name", "^"+want+"$")
	}
}
