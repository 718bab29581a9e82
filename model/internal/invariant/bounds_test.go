package invariant

import (
	"testing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// A rollout of 4 with a surge of 1 and 1 unavailable keeps between 3 and 5.
func TestRolloutBounds(t *testing.T) {
	judgeAll(t, spec.RolloutBounds, []history{
		{"up to the limit", 0, func(w *world) {
			r := w.rollout()
			w.scale(r, r.fresh, 1)
		}},
		{"past the upper limit", 1, func(w *world) {
			r := w.rollout()
			w.scale(r, r.fresh, 2)
		}},
		{"down to the limit", 0, func(w *world) {
			r := w.rollout()
			w.scale(r, r.old, 3)
		}},
		{"past the lower limit", 1, func(w *world) {
			r := w.rollout()
			w.scale(r, r.old, 2)
		}},
		{"new pods count only once they are available", 1, func(w *world) {
			r := w.rollout()
			w.scale(r, r.fresh, 1)
			w.scale(r, r.old, 2)
		}},
		{"a pod that crashed is allowed for", 0, func(w *world) {
			r := w.rollout()
			w.report(r.pods[0], api.PodStatus{Phase: api.Running})
			w.scale(r, r.old, 2)
		}},
		{"its own scale-downs are not allowed for", 1, func(w *world) {
			r := w.rollout()
			w.scale(r, r.old, 3)
			w.remove(rsController, r.pods[0])
			w.scale(r, r.old, 2)
		}},
		{"Recreate has no lower limit", 0, func(w *world) {
			r := w.rollout(spec.SetStrategy(spec.Recreate))
			w.scale(r, r.old, 0)
		}},
		{"Recreate has no surge", 1, func(w *world) {
			r := w.rollout(spec.SetStrategy(spec.Recreate))
			w.scale(r, r.fresh, 1)
		}},
		{"scaling is not judged", 0, func(w *world) {
			r := w.rollout()
			w.set(user, r.Deployment, spec.SetReplicas(5))
			w.scale(r, r.old, 9)
		}},
		{"a user's write is not judged", 0, func(w *world) { w.set(user, w.rollout().old, spec.SetReplicas(0)) }},
	})
}
