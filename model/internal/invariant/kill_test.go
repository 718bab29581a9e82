package invariant

import (
	"testing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/scenarios/spec"
)

// A kill is premature if the instance is still wanted, and no withdrawal excuses it.
func TestPrematureKill(t *testing.T) {
	judgeAll(t, spec.NoPrematureKill, []history{
		{"a wanted pod is killed", 1, func(w *world) { w.kill(w.running(nil)) }},
		{"a wanted static pod is killed", 1, func(w *world) { w.kill(w.static()) }},
		{"a deleted pod is killed", 0, func(w *world) {
			pod := w.running(nil)
			w.remove(user, pod)
			w.kill(pod)
		}},
		{"an outdated instance is killed", 0, func(w *world) {
			pod := w.running(nil)
			w.set(user, pod, spec.SetImage("v2"))
			w.kill(pod)
		}},
		{"a crash is no kill", 0, func(w *world) { w.runtime.Crash(w.runtime.Find(w.running(nil).UID)) }},
		{"a new status is no excuse", 1, func(w *world) {
			pod := w.running(nil)
			w.report(pod, api.PodStatus{Phase: api.Running})
			w.kill(pod)
		}},
		{"a new label is no excuse", 1, func(w *world) {
			pod := w.running(nil)
			w.set(user, pod, spec.SetLabels{"a": "b"})
			w.kill(pod)
		}},
		{"another pod's withdrawal is no excuse", 1, func(w *world) {
			w.remove(user, w.running(nil))
			w.kill(w.running(nil))
		}},
		{"writing the same manifest again is no excuse", 1, func(w *world) {
			pod := w.static()
			w.WriteManifest(pod.Key, spec.SourceFile, pod)
			w.kill(pod)
		}},
		{"an edit that is undone excuses a late kill", 0, func(w *world) {
			pod := w.running(nil)
			w.set(user, pod, spec.SetImage("v2"))
			w.set(user, pod, spec.SetImage("v1"))
			w.kill(pod)
		}},
		{"a manifest that comes back excuses a late kill", 0, func(w *world) {
			pod := w.static()
			w.WriteManifest(pod.Key, spec.SourceFile, nil)
			w.WriteManifest(pod.Key, spec.SourceFile, pod)
			w.kill(pod)
		}},
		{"one withdrawal excuses one kill", 1, func(w *world) {
			pod := w.static()
			w.WriteManifest(pod.Key, spec.SourceFile, nil)
			w.WriteManifest(pod.Key, spec.SourceFile, pod)
			w.kill(pod)
			w.start(pod)
			w.kill(pod)
		}},
		{"excuses lapse when the kubelet starts", 1, func(w *world) {
			pod := w.running(nil)
			w.set(user, pod, spec.SetImage("v2"))
			w.set(user, pod, spec.SetImage("v1"))
			w.KubeletStarted("n")
			w.kill(pod)
		}},
		{"a running pod is rejected", 1, func(w *world) {
			pod := w.running(nil)
			w.Rejected("n", pod, cri.Why{Reason: cri.OutOfCPU})
		}},
		{"a rejection and its kill are one finding", 1, func(w *world) {
			pod := w.running(nil)
			w.Rejected("n", pod, cri.Why{Reason: cri.OutOfCPU})
			w.kill(pod)
		}},
		{"a pod that never ran is rejected", 0, func(w *world) {
			pod := w.pod("n", nil)
			w.create(user, pod)
			w.Rejected("n", pod, cri.Why{Reason: cri.OutOfCPU})
		}},
	})
}
