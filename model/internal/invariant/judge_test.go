package invariant

import (
	"slices"
	"testing"

	"example.com/simrun/scenarios/spec"
)

// Every known invariant has exactly one checker.
func TestEveryInvariantHasAChecker(t *testing.T) {
	var have []spec.Invariant
	for _, row := range builtIn {
		have = append(have, row.invariant)
	}
	if want := spec.KnownInvariants(); !slices.Equal(slices.Sorted(slices.Values(have)), slices.Sorted(slices.Values(want))) {
		t.Errorf("there are checkers for %v, want %v", have, want)
	}
}

// A run waits for what time may mend, but not for a leak, which is still reported.
func TestWhatIsAwaited(t *testing.T) {
	w := newWorld(t)
	s := w.service(false)
	if w.judge.Converged() {
		t.Error("converged with a load balancer still to make")
	}
	w.Cloud.Seed(s)
	w.remove(user, s)
	if !w.judge.Converged() {
		t.Error("the run waits for a leak")
	}
	w.judge.Conclude()
	if len(w.findings) != 1 || w.findings[0].Invariant != spec.NoLeak {
		t.Errorf("findings: %+v", w.findings)
	}
}

// An expect step is one finding if any of its fields differs.
func TestExpect(t *testing.T) {
	judgeAll(t, spec.Expectation, []history{
		{"every field agrees", 0, func(w *world) {
			w.judge.Expect(1, spec.Expect{Object: w.rollout().Key.Ref, Wants: []spec.Want{
				spec.WantCount{Field: spec.FieldReady, Count: 4}, spec.WantImage{Image: "v1", Count: 4},
				spec.WantImage{Image: "v2"}, spec.WantRevision{Replicas: 4}, spec.WantScaleWrites{},
			}})
		}},
		{"a count differs", 1, func(w *world) {
			w.judge.Expect(1, spec.Expect{Object: w.rollout().Key.Ref, Wants: []spec.Want{spec.WantCount{Field: spec.FieldReady, Count: 3}}})
		}},
		{"two images differ", 1, func(w *world) {
			w.judge.Expect(1, spec.Expect{Object: w.rollout().Key.Ref, Wants: []spec.Want{spec.WantImage{Image: "v1"}, spec.WantImage{Image: "v2", Count: 4}}})
		}},
		{"a revision differs", 1, func(w *world) {
			w.judge.Expect(1, spec.Expect{Object: w.rollout().Key.Ref, Wants: []spec.Want{spec.WantRevision{Revision: 2, Replicas: 4}}})
		}},
		{"the writes differ", 1, func(w *world) {
			w.judge.Expect(1, spec.Expect{Object: w.rollout().Key.Ref, Wants: []spec.Want{spec.WantScaleWrites{{2, 1}}}})
		}},
	})
}
