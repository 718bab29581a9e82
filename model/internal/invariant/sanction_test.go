package invariant

import (
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/scenarios/spec"
)

// detailed stores a pod with some details.
func (w *world) detailed(milliCPU int64, details spec.Details) *api.Pod {
	pod := w.pod("n", nil)
	pod.Template = api.NewTemplate(spec.Template{Image: "v1", Grace: spec.DefaultGrace, Requests: spec.Resources{MilliCPU: milliCPU}}.WithDetails(details), nil)
	w.create(user, pod)
	return pod
}

// A kubelet's word is not enough for a kill that Kubernetes means to happen.
func TestSanctionedKills(t *testing.T) {
	critical := spec.Details{PriorityClass: "system-node-critical"}
	deadline := func(waited time.Duration) func(*world) {
		return func(w *world) {
			pod := w.detailed(0, spec.Details{ActiveDeadline: time.Minute})
			w.start(pod)
			w.wait(waited)
			w.killAs(pod, cri.Overdue)
		}
	}
	preempt := func(victim spec.Details, claim func(*world)) func(*world) {
		return func(w *world) {
			pod := w.detailed(600, victim)
			w.start(pod)
			claim(w)
			w.killAs(pod, cri.Preempted)
		}
	}
	judgeAll(t, spec.NoPrematureKill, []history{
		{"a probe has failed", 0, func(w *world) {
			pod := w.running(nil)
			w.runtime.Find(pod.UID).ProbeFailed = true
			w.killAs(pod, cri.Unhealthy)
		}},
		{"no probe has failed", 1, func(w *world) { w.killAs(w.running(nil), cri.Unhealthy) }},
		{"its deadline has passed", 0, deadline(time.Minute)},
		{"its deadline is to come", 1, deadline(30 * time.Second)},
		{"it has no deadline", 1, func(w *world) { w.killAs(w.running(nil), cri.Overdue) }},
		{"a critical pod needs its room", 0, preempt(spec.Details{}, func(w *world) { w.detailed(600, critical) })},
		{"that pod has gone, unknown to the kubelet", 0, preempt(spec.Details{}, func(w *world) {
			w.must(w.Store.Delete(user, w.detailed(600, critical).Key, api.Force(0)))
		})},
		{"the critical pod fits beside it", 1, preempt(spec.Details{}, func(w *world) { w.detailed(400, critical) })},
		{"the other pod is not critical", 1, preempt(spec.Details{}, func(w *world) { w.detailed(600, spec.Details{}) })},
		{"it is as critical as the other", 1, preempt(critical, func(w *world) { w.detailed(600, critical) })},
	})
}
