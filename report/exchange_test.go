package report_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/simrun/report"
	"example.com/simrun/sim"
)

func TestJSONLines(t *testing.T) {
	lines := slices.Collect(strings.Lines(render(t, raceReport(1, "pod/web"), report.JSONLines)))
	want := `{"scenario":"race","variant":"before the fix","seed":1,"at":32.005,"id":6,"cause":5,"event":"violation",` +
		`"actor":"kubelet/node-1","object":"pod/web","message":"node-1 killed pod/web, which is still wanted",` +
		`"invariant":"no-premature-kill","believed":"no source wants pod/web","truth":"the api source does","causes":[1,2,4]}` + "\n"
	if len(lines) != 7+6 || lines[5] != want || !strings.Contains(lines[0], `"at":30,`) {
		t.Errorf("got:\n%s", lines)
	}
	for line := range strings.Lines(render(t, hostileReport(), report.JSONLines)) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %.200q", line)
		}
	}
}

func TestJUnit(t *testing.T) {
	want := xml.Header + `<testsuites name="simrun" tests="3" failures="1" errors="1" time="91.500">
  <testsuite name="clean" tests="1" failures="0" errors="0" time="90.000">
    <testcase classname="clean" name="default" time="90.000">
      <system-out>warning: line 4: never fired&#xA;</system-out>
    </testcase>
  </testsuite>
  <testsuite name="wrong" tests="1" failures="1" errors="0" time="1.500">
    <testcase classname="wrong" name="a" time="1.500">
      <failure message="breaks no-stall in 3 of 20 runs; was meant to break no-leak" type="no-stall,no-leak">replay: simrun x.yaml&#xA;</failure>
    </testcase>
  </testsuite>
  <testsuite name="endless" tests="1" failures="0" errors="1" time="0.000">
    <testcase classname="endless" name="b" time="0.000">
      <error message="out of events" type="no-verdict"></error>
    </testcase>
  </testsuite>
</testsuites>
`
	r := mixedVerdicts()
	r.Scenarios[0].Variants[0].Simulated, r.Scenarios[1].Variants[0].Simulated = 90*sec, 1500*ms
	if diff := cmp.Diff(want, render(t, r, report.JUnit)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	var read struct {
		Suites []struct {
			Name string `xml:"name,attr"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(render(t, hostileReport(), report.JUnit)), &read); err != nil || read.Suites[1].Name != report.Printable(hostile) {
		t.Errorf("hostile text came back as %.200q: %v", read, err)
	}
}

type record struct {
	Ph, Name, Cat string
	Pid, Tid, ID  int
	Ts, Dur       float64
	Args          struct{ ID, Cause, Ready int }
}

func perfettoRecords(t *testing.T, r report.Report) map[string][]record {
	var file struct{ TraceEvents []record }
	if err := json.Unmarshal([]byte(render(t, r, report.Perfetto)), &file); err != nil {
		t.Fatal(err)
	}
	byPhase := map[string][]record{}
	for _, r := range file.TraceEvents {
		byPhase[r.Ph] = append(byPhase[r.Ph], r)
	}
	return byPhase
}

// A viewer binds each end of a flow to the slice that encloses it, and drops
// slices that overlap on one thread.
func TestPerfettoFlowsJoinCausesToEffects(t *testing.T) {
	r := raceReport(1, "pod/a", "pod/b")
	trace := r.Scenarios[0].Variants[0].Trace
	trace.Windows = append(trace.Windows, sim.Window{From: 40 * sec, To: 60 * sec, Lane: "kubelet/node-1/api", Label: "overlapping"})
	trace.Samples = []sim.Sample{{Series: "rs/web", Value: 3}}
	records := perfettoRecords(t, r)
	enclosing := func(at record) record {
		found := slices.DeleteFunc(slices.Clone(records["X"]), func(s record) bool {
			return s.Tid != at.Tid || at.Ts < s.Ts || at.Ts >= s.Ts+s.Dur
		})
		if len(found) != 1 {
			t.Fatalf("%+v lies in %d slices", at, len(found))
		}
		return found[0]
	}
	for _, s := range records["X"] {
		enclosing(s)
	}
	var flows []string
	for i, start := range records["s"] {
		end := records["f"][i]
		if start.ID != end.ID || i > 0 && start.ID == records["s"][i-1].ID {
			t.Errorf("flow %+v ends as %+v", start, end)
		}
		flows = append(flows, fmt.Sprint(enclosing(start).Args.ID, ">", enclosing(end).Args.ID))
	}
	if got, want := strings.Join(flows, " "), "1>3 3>4 4>5 5>6 4>7 7>8 2>9 1>3 3>4 4>5 2>6"; got != want {
		t.Errorf("flows are %s, want %s", got, want)
	}
	if counters := records["C"]; len(counters) != 1 || counters[0].Args.Ready != 3 {
		t.Errorf("counters are %+v", counters)
	}
	if len(perfettoRecords(t, hostileReport())["X"]) == 0 || len(perfettoRecords(t, report.Report{})) != 0 {
		t.Error("a hostile trace lost its slices, or an empty report gained some")
	}
}
