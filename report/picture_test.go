package report_test

import (
	"encoding/xml"
	"fmt"
	"image/png"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"example.com/simrun/report"
	"example.com/simrun/sim"
)

// label is a piece of text in an SVG picture, with y rising from the bottom.
type label struct {
	text                     string
	left, right, bottom, top float64
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// labelsOf measures every label from the SVG's own markup. It fails the test if
// the SVG is ill-formed, or a label leaves the picture or overlaps another.
func labelsOf(t fataler, svg string) (texts []string) {
	t.Helper()
	var doc struct {
		ViewBox string `xml:"viewBox,attr"`
		Texts   []struct {
			X     float64 `xml:"x,attr"`
			Y     float64 `xml:"y,attr"`
			Style string  `xml:"style,attr"`
			Text  string  `xml:",chardata"`
		} `xml:"g>text"`
	}
	if err := xml.Unmarshal([]byte(svg), &doc); err != nil || len(doc.Texts) != strings.Count(svg, "<text ") {
		t.Fatalf("read %d labels: %v", len(doc.Texts), err)
	}
	var width, height float64
	if _, err := fmt.Sscanf(doc.ViewBox, "0 0 %g %g", &width, &height); err != nil || strings.Contains(svg, "NaN") {
		t.Fatalf("bad coordinates: %v", err)
	}
	var labels []label
	for _, e := range doc.Texts {
		l := measure(e.Text, e.Style, e.X, -e.Y)
		if l.left < 0 || l.right > width || l.bottom < 0 || l.top > height {
			t.Fatalf("%+v leaves the picture", l)
		}
		for _, other := range labels {
			if l.left < other.right && other.left < l.right && l.bottom < other.top && other.bottom < l.top {
				t.Fatalf("%+v overlaps %+v", l, other)
			}
		}
		labels, texts = append(labels, l), append(texts, l.text)
	}
	return texts
}

func measure(text, style string, x, baseline float64) label {
	_, rest, _ := strings.Cut(style, "font-size:")
	digits, _, _ := strings.Cut(rest, "px")
	size, _ := strconv.ParseFloat(digits, 64)
	sans := font.Font{Typeface: "Liberation", Variant: "Sans"}
	if strings.Contains(style, "font-weight:bold") {
		sans.Weight = 3
	}
	face := font.DefaultCache.Lookup(sans, vg.Length(size))
	return label{text, x, x + float64(face.Width(text)), baseline - 0.22*size, baseline + 0.78*size}
}

func TestPicturesSayWhatMatters(t *testing.T) {
	for name, c := range map[string]struct {
		results writer
		want    []string
	}{
		"race": {raceReport(1, "pod/web"), []string{
			"kubelet/node-1/gate", "shut", "delay", "32.002s", "3ms", "12m", "Believed: no source wants pod/web", "fault",
		}},
		"500 nodes": {raceReport(500, podNames(50)...), []string{
			"kubelet/node-1/api", "pod/web-1", "pod/log-agent", "2,037 lanes folded", "and 49 more: pod/web-2, pod/web-3, pod/web-4, pod/web-5…",
		}},
		"storm":          {storm(20_000), []string{"rs/web", "ready replicas", "their bounds", "at least 2 ready", "at most 8 asked for", "stalls [no-stall]"}},
		"long story":     {longStory(50), []string{"36", "No room for 15 causes from the middle of this story."}},
		"faults":         {overlappingFaults(), []string{"delay", "stale", "drop"}},
		"sweep's origin": {describedSweep(), []string{"era 1.35, with network=5ms and resync=1m"}},
		"hostile":        {hostileReport(), []string{report.Printable(hostile)}},
		"search":         {sampleSearch(), []string{"2 findings in 5,000 runs of app.yaml", "1. no-premature-kill"}},
		"sweep":          {sweepOf(0, 0, 0, 90, 200), []string{"harm starts when delay is 12s (none up to 8s)", "100%", "16s"}},
		"single point":   {report.Sweep{Key: hostile, Points: []report.Point{{Value: 7}}}, []string{"7"}},
		"no points":      {report.Sweep{}, []string{"no values were tried"}},
	} {
		t.Run(name, func(t *testing.T) {
			labels := "\n" + strings.Join(labelsOf(t, render(t, c.results, report.SVG)), "\n") + "\n"
			for _, want := range c.want {
				if !strings.Contains(labels, "\n"+want+"\n") {
					t.Errorf("no label %q among %.1500q", want, labels)
				}
			}
		})
	}
}

// Steps of one moment are drawn at one place on the axis.
func TestPictureDrawsStepsAtTheirTime(t *testing.T) {
	places := map[string]bool{}
	for _, match := range regexp.MustCompile(`<text x="([\d.]+)"[^>]*>[1-6]</text>`).FindAllStringSubmatch(render(t, longStory(5), report.SVG), -1) {
		places[match[1]] = true
	}
	if len(places) != 2 {
		t.Errorf("the numbers are at %v, want one place in the lane and one in the key", places)
	}
}

func TestTallPictureCountsWhatItLeavesOut(t *testing.T) {
	many := report.Report{}
	for range 30 {
		many.Scenarios = append(many.Scenarios, raceReport(1, "pod/web").Scenarios...)
	}
	labels := strings.Join(labelsOf(t, render(t, many, report.SVG)), "\n")
	drawn := strings.Count(labels, "time, not to scale")
	if drawn < 10 || !strings.Contains(labels, fmt.Sprintf("No room for %d more timelines", 60-drawn)) {
		t.Errorf("drew %d of 60, and ended with %q", drawn, labels[len(labels)-300:])
	}
}

func TestEveryPictureFormatTakesHostileText(t *testing.T) {
	for _, results := range []writer{hostileReport(), report.Sweep{Name: hostile, Key: hostile, Points: sweepOf(0, 9).Points}} {
		if _, err := png.Decode(strings.NewReader(render(t, results, report.PNG))); err != nil {
			t.Error(err)
		}
		if pdf := render(t, results, report.PDF); !strings.HasPrefix(pdf, "%PDF-") || !strings.Contains(pdf, "%%EOF") {
			t.Errorf("not a whole PDF: %.20q", pdf)
		}
	}
}

func TestEqualResultsGiveEqualBytes(t *testing.T) {
	for _, f := range []report.Format{report.Text, report.SVG, report.PNG, report.HTML, report.JUnit, report.JSONLines, report.Perfetto} {
		first := render(t, raceReport(5, podNames(30)...), f)
		if first != render(t, raceReport(5, podNames(30)...), f) {
			t.Errorf("%s differs between two renderings", f)
		}
	}
}

// drawTrace draws a trace whose events crowd together and spread apart at every scale.
func drawTrace(t *rapid.T) *sim.Trace {
	text := rapid.StringMatching(`[iW /…]{0,60}`)
	lane := rapid.SampledFrom(rapid.SliceOfN(text, 1, 25).Draw(t, "lanes"))
	pause := rapid.SampledFrom([]time.Duration{0, 0, 1, time.Microsecond, ms, 37 * ms, sec, time.Minute, 20 * time.Hour})
	kind := rapid.SampledFrom([]sim.Kind{"pod.killed", "api.created", "api.updated", "source.seen"})
	s := &sketch{}
	for i := range rapid.IntRange(0, 60).Draw(t, "events") {
		s.End += pause.Draw(t, "pause")
		name, earlier := lane.Draw(t, "lane"), rapid.Int32Range(0, int32(i))
		cause := sim.EventID(earlier.Draw(t, "cause"))
		switch rapid.IntRange(0, 4).Draw(t, "what") {
		case 0:
			causes := rapid.SliceOfN(rapid.Map(earlier, func(id int32) sim.EventID { return sim.EventID(id) }), 0, 14).Draw(t, "causes")
			s.event(s.End, cause, sim.Violation, name, "", sim.Finding{Invariant: text.Draw(t, "invariant"), Truth: name, Causes: causes})
			continue
		case 1:
			s.Windows = append(s.Windows, sim.Window{From: s.End, To: s.End + pause.Draw(t, "for"), Lane: name, Label: text.Draw(t, "fault")})
		case 2:
			n := rapid.IntRange(0, 200_000).Draw(t, "replicas")
			s.Samples = append(s.Samples, sim.Sample{At: s.End, Series: name, Value: n, Low: n / 2, High: n + 1})
		default:
			s.state(s.End, name, text.Draw(t, "state"), sim.Tone(rapid.IntRange(0, 4).Draw(t, "tone")))
		}
		s.event(s.End, cause, kind.Draw(t, "kind"), name, "", nil)
	}
	return &s.Trace
}

func TestNoLabelOverlapsAnother(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var svg strings.Builder
		r := report.Report{Scenarios: []report.Scenario{{Variants: []report.Variant{{Trace: drawTrace(t)}, {Trace: drawTrace(t)}}}}}
		if err := r.Write(&svg, report.SVG); err != nil {
			t.Fatal(err)
		}
		labelsOf(t, svg.String())
	})
}

func BenchmarkWrite(b *testing.B) {
	for _, events := range []int{100_000, 1_000_000} {
		r := storm(events)
		for _, f := range []report.Format{report.SVG, report.HTML} {
			b.Run(fmt.Sprintf("%s/%d", f[1:], events), func(b *testing.B) {
				size := 0
				for b.Loop() {
					size = len(render(b, r, f))
				}
				b.ReportMetric(float64(size)/1e6, "MB-out")
			})
		}
	}
}
