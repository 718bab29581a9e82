package invariant

import (
	"testing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// Due work may be left for the stall limit, counted while nothing is in its way.
func TestStall(t *testing.T) {
	judgeAll(t, spec.NoStall, []history{
		{"a pod that fits is left pending", 1, func(w *world) {
			w.create(user, w.pod("", nil))
			w.wait(3 * stallLimit)
		}},
		{"it has waited less than the limit", 0, func(w *world) {
			w.create(user, w.pod("", nil))
			w.wait(stallLimit)
		}},
		{"it has waited a little longer than the limit", 1, func(w *world) {
			w.create(user, w.pod("", nil))
			w.wait(stallLimit * 13 / 10)
		}},
		{"it fits no node", 0, func(w *world) {
			pod := w.pod("", nil)
			api.Set(pod, []spec.Change{spec.SetCPU(1001)})
			w.create(user, pod)
			w.wait(3 * stallLimit)
		}},
		{"a ReplicaSet is left short", 1, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(3))
			w.wait(3 * stallLimit)
		}},
		{"a ReplicaSet is left with too many", 1, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(1))
			w.wait(3 * stallLimit)
		}},
		{"a lost pod is not replaced", 1, func(w *world) {
			_, pods := w.replicaSet("v1", 2, nil)
			w.remove(user, pods[0])
			w.wait(3 * stallLimit)
		}},
		{"each pod created restarts the clock", 0, func(w *world) {
			rs, _ := w.replicaSet("v1", 2, nil)
			w.set(user, rs, spec.SetReplicas(8))
			for range 6 {
				w.wait(stallLimit * 8 / 10)
				w.create(rsController, w.pod("n", rs))
			}
		}},
		{"a rollout could take a step", 1, func(w *world) {
			r := w.rollout()
			w.set(user, r.Deployment, spec.SetRevisionHistoryLimit(1))
			w.wait(3 * stallLimit)
		}},
		{"its ReplicaSet's status is not yet true", 0, func(w *world) {
			w.report(w.rollout().pods[0], api.PodStatus{Phase: api.Running})
			w.wait(3 * stallLimit)
		}},
		{"a rollout is paused", 0, func(w *world) {
			w.set(user, w.rollout().Deployment, spec.SetPaused(true))
			w.wait(3 * stallLimit)
		}},
		{"a Service gets no load balancer", 1, func(w *world) {
			w.service(false)
			w.wait(3 * stallLimit)
		}},
		{"the clock stands while its keeper is hindered", 0, func(w *world) {
			w.faulty = true
			w.create(user, w.pod("", nil))
			w.wait(3 * stallLimit)
		}},
		{"it runs once that is over", 1, func(w *world) {
			w.faulty = true
			w.create(user, w.pod("", nil))
			w.wait(3 * stallLimit)
			w.faulty = false
			w.wait(3 * stallLimit)
		}},
		{"it stands in retry back-off", 0, func(w *world) {
			w.retrying = true
			w.create(user, w.pod("", nil))
			w.wait(3 * stallLimit)
		}},
	})
}
