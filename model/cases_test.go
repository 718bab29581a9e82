package model_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/scenarios/spec"
)

const header = "apiVersion: simrun/v1\nkind: Scenario\n"

// Each file in testdata/cases holds short scenarios, parted by "---" lines.
// Each opens with what it shows, and states its own verdicts.
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/cases/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for text := range strings.SplitSeq(string(data), "\n---\n") {
			shows, _, _ := strings.Cut(strings.TrimPrefix(text, "# "), "\n")
			t.Run(filepath.Base(file)+"/"+shows, func(t *testing.T) {
				s := parse(t, header+text)
				s.Runs = max(s.Runs, 20)
				requireOK(t, run(t, s, model.Options{}))
			})
		}
	}
}

func TestWarningsNameTheirLines(t *testing.T) {
	v := run(t, parse(t, header+`pods: [{name: web, node: node-1}, {name: gone, node: node-1}]
steps:
  - {at: 1s, delay: kubelet/node-1/api, for: 2s}
  - {when: {event: pod.rejected}, restart: kubelet/node-1}
  - {at: 5s, fail: kubelet/node-1, verb: create, resource: pods}
  - {at: 10s, drop: kubelet/node-1/api, event: updated}
  - {at: 11s, delete: pod/gone, force: true}
  - {at: 20s, delete: pod/gone}
  - {at: 30s, restart: kubelet/node-1}
`), model.Options{}).Variants[0]
	want := []string{
		"line 5: delay kubelet/node-1/api touched nothing",
		"line 6: restart kubelet/node-1 never fired",
		"line 7: fail kubelet/node-1 touched nothing",
		"line 8: drop kubelet/node-1/api lost events silently, which a healthy API server never does",
		"line 10: delete pod/gone did nothing: not found",
	}
	if !slices.Equal(v.Warnings, want) {
		t.Errorf("got %q", v.Warnings)
	}
}

// A trigger fires directly after its event, ahead of everything else.
func TestTriggerFiresAtOnce(t *testing.T) {
	trace := run(t, parse(t, header+`pods: [{name: a, node: node-1}, {name: b, node: node-1, source: file}]
steps:
  - {at: 1s, restart: kubelet/node-1}
  - {when: {event: source.seen, nth: 2}, restart: kubelet/node-1}
`), model.Options{Record: true}).Variants[0].Trace
	last := trace.Event(trace.Windows[1].Event)
	if before := trace.Event(last.ID - 1); before.Object != "kubelet/node-1/api" || before.Kind != "source.seen" || before.At != last.At || last.Cause != before.ID {
		t.Errorf("%+v follows %+v", last, before)
	}
}

func TestLivelockReachesNoVerdict(t *testing.T) {
	s := bundled(t, "rollout-under-faults")
	for _, jobs := range []int{1, 4} {
		v := run(t, s, model.Options{Budget: 100, Jobs: jobs}).Variants[0]
		if v.OK || !strings.Contains(v.Incomplete, "budget") || v.Runs != 1 {
			t.Errorf("with %d jobs: ok %t after %d runs, %q", jobs, v.OK, v.Runs, v.Incomplete)
		}
	}
}

func TestFindingExplainsItself(t *testing.T) {
	v := run(t, bundled(t, "restart-race"), model.Options{Diagnose: true}).Variants[0]
	var story []spec.Event
	for _, cause := range v.Findings[0].Causes {
		story = append(story, cause.Event)
	}
	want := []spec.Event{"fault.restart", "fault.delay", "process.started", "source.seen", "config.taken", "kubelet.swept", "pod.killed"}
	if !slices.Equal(story, want) || !strings.Contains(v.Findings[0].Believed, "nothing from api") {
		t.Errorf("story %v, believed %q", story, v.Findings[0].Believed)
	}
	if cures := []string{"sourcesReady=kubelet-seen", "sourcesReady=config-seen", "sourcesReady=per-source"}; !slices.Equal(v.PreventedBy, cures) {
		t.Errorf("prevented by %v", v.PreventedBy)
	}
}
