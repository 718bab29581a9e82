package invariant

import (
	"encoding/json"
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func TestAlways(t *testing.T) {
	atLeast := func(field spec.Field, n int) spec.Want {
		return spec.WantCountRange{Field: field, Range: spec.Range{Min: n, Max: spec.Unbounded}}
	}
	// dip watches a Deployment of 4, two of whose pods die for an instant after a minute.
	dip := func(want spec.Want, until time.Duration) func(*world) {
		return func(w *world) {
			r := w.rollout()
			w.judge.Always(1, spec.Expect{Object: r.Key.Ref, Wants: []spec.Want{want}}, until)
			w.wait(time.Minute)
			for _, pod := range r.pods[:2] {
				w.runtime.Crash(w.runtime.Find(pod.UID))
				w.report(pod, api.PodStatus{Phase: api.Running})
				w.report(pod, api.ReadyStatus(pod.Template, 0))
			}
		}
	}
	judgeAll(t, spec.Expectation, []history{
		{"it holds throughout", 0, dip(atLeast(spec.FieldReady, 3), sim.Never)},
		{"a dip of no length breaks it, once", 1, dip(atLeast(spec.FieldReady, 4), sim.Never)},
		{"it is false from the start", 1, dip(atLeast(spec.FieldReady, 5), 0)},
		{"it is over before the dip", 0, dip(atLeast(spec.FieldReady, 4), time.Minute-1)},
		{"what runs changes with no write", 1, dip(atLeast(spec.FieldRunning, 3), sim.Never)},
		{"so do the images", 1, dip(spec.WantImageRange{Image: "v1", Range: spec.Range{Min: 3, Max: 4}}, sim.Never)},
		{"a pod's phase changes", 1, func(w *world) {
			pod := w.running(nil)
			wants := []spec.Want{spec.WantText{Field: spec.FieldPhase, Value: "Running"}, spec.WantFlag{Field: spec.FieldExists, Value: true}}
			w.judge.Always(1, spec.Expect{Object: pod.Key.Ref, Wants: wants}, sim.Never)
			if len(w.findings) > 0 {
				w.Fatalf("it is broken at the start: %+v", w.findings)
			}
			w.report(pod, api.PodStatus{Phase: api.Failed})
		}},
		{"a Service loses an endpoint", 1, serving(func(s served) {
			s.judge.Always(1, spec.Expect{Object: s.service.Key.Ref, Wants: []spec.Want{atLeast(spec.FieldEndpoints, 2)}}, sim.Never)
			s.list(s.pods[0])
		})},
	})
}

func TestAPartOfAnObject(t *testing.T) {
	var document map[string]any
	err := json.Unmarshal([]byte(`{"status": {"phase": "Ready", "size": 3, "on": true, "conditions": [{"type": "A", "ok": 1}, {"type": "B", "ok": 0}]}}`), &document)
	if err != nil {
		t.Fatal(err)
	}
	for want, differs := range map[string]string{
		`{"phase": "Ready", "size": 3, "on": true}`: "",
		`{"size": ">=3", "gone": null}`:             "",
		`{"conditions": [{"type": "B", "ok": 0}]}`:  "",
		`{"conditions": [{"type": "B", "ok": 1}]}`:  "status.conditions",
		`{"size": "<3"}`:                            "status.size",
		`{"size": "3"}`:                             "status.size",
		`{"phase": {"a": 1}}`:                       "status.phase.a",
		`{"conditions": "none"}`:                    "status.conditions",
		`{"phase": null}`:                           "status.phase",
		`{"gone": {}}`:                              "status.gone",
	} {
		got := ""
		for _, m := range mismatchedFields([]byte(`{"status": `+want+`}`), document) {
			got += m.name
		}
		if got != differs {
			t.Errorf("%s differs in %q, want %q", want, got, differs)
		}
	}
	if found := mismatchedFields([]byte(`{"status": {"size": 3}}`), nil); len(found) != 1 {
		t.Errorf("an absent object differs in %v", found)
	}
}
