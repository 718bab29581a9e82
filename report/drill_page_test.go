package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"example.com/simrun/report"
)

const sampleRemedy = "spec:\n  replicas: 2\n"

// manyDrills has 30 workloads in 9 drills, of which every third fails. Each run harms the pods of all 30.
func manyDrills() report.Drills {
	var pods []string
	for w := range 30 {
		pods = append(pods, fmt.Sprintf("pod/app%d-x", w))
	}
	d, harmless, harmful := report.Drills{Name: "apps"}, race(true, 1, pods...), race(false, 1, pods...)
	for n := range 30 * 9 {
		row := report.DrillRow{
			Object: fmt.Sprint("deployment/app", n/9), Drill: fmt.Sprint("drill", n%9), OK: true,
			Simulated: 70 * sec, Source: "name: row\n", Run: report.Variant{Trace: harmless},
		}
		if n%3 == 2 {
			row.OK, row.Down, row.Run.Trace = false, 18*sec, harmful
			row.Cause, row.Advice, row.Remedy = "It has one pod.", "run a second", sampleRemedy
		}
		d.Rows = append(d.Rows, row)
	}
	return d
}

func readDrills(p tab) {
	p.expectInSight(".index tr:nth-child(2) a")
	p.expectCount(".index a", 270)
	p.expectCount(".index .cell-3", 90)
	p.expectCount(".part-3 template", 90)
	p.expectCount(".viewer", 0)
	p.check("leads to its own row", ".index a", `(all) => all.every((a) => document.querySelector(a.hash + " h2").textContent.endsWith(
		a.closest("tr").cells[0].textContent + ", " + a.closest("table").rows[0].cells[a.parentElement.cellIndex].textContent))`)

	p.click(".index tr:last-child td:last-child a")
	p.do(chromedp.WaitReady(chromedp.CSS(":target .name")))
	p.expectInSight(":target .tick")
	p.expect(":target .finding", "pod/app29-x")
	p.expectCount(".left-out", 0)
	p.expectCopy(":target .remedy .copy", sampleRemedy)
	p.click(":target .finding")
	p.expectCount(".badge", 4)

	p.click(":target .back")
	p.click(".index tr:last-child td a")
	p.do(chromedp.WaitReady(chromedp.CSS(":target .name")))
	p.expect(":target h2", "ok deployment/app29, drill0")
	p.expect(":target .name", "pod/app29-x")
	p.expectNoSidewaysScroll()
}

func TestDrillsJUnitHasTimesAndTypes(t *testing.T) {
	got := render(t, manyDrills(), report.JUnit)
	for _, want := range []string{`tests="270" failures="90" errors="0" time="18900.000"`, `name="drill2" time="70.000"`, `type="down"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %.600s", want, got)
		}
	}
}
