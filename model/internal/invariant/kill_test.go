package invariant

import (
	"testing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/scenarios/spec"
)

// A kill is premature if the pod is still assigned, and it answers no withdrawal that the kubelet has heard of.
func TestPrematureKill(t *testing.T) {
	judgeAll(t, spec.NoPrematureKill, []history{
		{"a wanted pod is killed", 1, func(w *world) { w.kill(w.running(nil)) }},
		{"a wanted static pod is killed", 1, func(w *world) { w.kill(w.static()) }},
		{"a deleted pod is killed", 0, func(w *world) {
			pod := w.running(nil)
			w.remove(user, pod)
			w.kill(pod)
		}},
		{"an edit that was heard excuses a kill", 0, func(w *world) {
			pod := w.running(nil)
			w.tell(source.OpUpdate, w.edit(pod, "v2"))
			w.killAs(pod, cri.Outdated)
		}},
		{"an unheard edit does not, whatever the kubelet says", 1, func(w *world) {
			pod := w.running(nil)
			w.edit(pod, "v2")
			w.killAs(pod, cri.Outdated)
		}},
		{"nor does an unheard edit of a manifest", 1, func(w *world) {
			pod := w.static()
			edited := api.Copy(pod)
			edited.UID++
			w.WriteManifest(pod.Key, spec.SourceFile, edited)
			w.kill(pod)
		}},
		{"an older spec is no news of an edit", 1, func(w *world) {
			first := w.running(nil)
			second := w.edit(first, "v2")
			w.tell(source.OpUpdate, second)
			w.kill(first)
			w.start(second)
			w.edit(first, "v3")
			w.KubeletStarted("n")
			w.tell(source.OpAdd, first)
			w.killAs(second, cri.Outdated)
		}},
		{"an edit that only an earlier life heard is no excuse", 1, func(w *world) {
			pod := w.running(nil)
			w.tell(source.OpUpdate, w.edit(pod, "v2"))
			w.KubeletStarted("n")
			w.kill(pod)
		}},
		{"an edit from before this life can reach it", 0, func(w *world) {
			pod := w.running(nil)
			edited := w.edit(pod, "v2")
			w.KubeletStarted("n")
			w.tell(source.OpAdd, edited)
			w.kill(pod)
		}},
		{"a version from a stale list is replaced", 0, func(w *world) {
			pod := w.pod("n", nil)
			w.create(user, pod)
			edited := w.edit(pod, "v2")
			w.KubeletStarted("n")
			w.tell(source.OpAdd, pod)
			w.start(pod)
			w.tell(source.OpUpdate, edited)
			w.kill(pod)
		}},
		{"a first list tells of a removal by leaving the pod out", 0, func(w *world) {
			pod := w.static()
			w.KubeletStarted("n")
			w.flicker(pod)
			w.Delivered("n", source.Update{Op: source.OpAdd, Source: spec.SourceFile}, true)
			w.kill(pod)
		}},
		{"another source's list does not", 1, func(w *world) {
			pod := w.static()
			w.KubeletStarted("n")
			w.flicker(pod)
			w.Delivered("n", source.Update{Op: source.OpAdd, Source: spec.SourceAPI}, true)
			w.kill(pod)
		}},
		{"an edit does not excuse a rejection", 1, func(w *world) {
			edited := w.edit(w.running(nil), "v2")
			w.tell(source.OpAdd, edited)
			w.Rejected("n", edited, cri.Why{Reason: cri.OutOfCPU})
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
			w.tell(source.OpUpdate, w.edit(pod, "v2"))
			w.tell(source.OpUpdate, w.edit(pod, "v1"))
			w.killAs(pod, cri.Outdated)
		}},
		{"but not a kill for another reason", 1, func(w *world) {
			pod := w.running(nil)
			w.tell(source.OpUpdate, w.edit(pod, "v2"))
			w.tell(source.OpUpdate, w.edit(pod, "v1"))
			w.kill(pod)
		}},
		{"a manifest that comes back excuses a late kill", 0, func(w *world) {
			pod := w.static()
			w.flicker(pod)
			w.tell(source.OpRemove, pod)
			w.tell(source.OpAdd, pod)
			w.kill(pod)
		}},
		{"one withdrawal excuses one kill", 1, func(w *world) {
			pod := w.static()
			w.flicker(pod)
			for range 2 {
				w.tell(source.OpRemove, pod)
				w.kill(pod)
				w.tell(source.OpAdd, pod)
				w.start(pod)
			}
		}},
		{"a removal that never happened is no excuse", 1, func(w *world) {
			pod := w.static()
			w.tell(source.OpRemove, pod)
			w.kill(pod)
		}},
		{"a removal that passed the kubelet by does not excuse a corrupt manifest", 1, func(w *world) {
			pod := w.static()
			w.flicker(pod)
			w.kubeletIdle = true
			w.Corrupting(pod)
			w.tell(source.OpRemove, pod)
			w.kill(pod)
		}},
		{"one that is still on its way does not lapse", 0, func(w *world) {
			pod := w.static()
			w.flicker(pod)
			w.judge.Step()
			w.tell(source.OpRemove, pod)
			w.kill(pod)
		}},
		{"excuses lapse when the kubelet starts", 1, func(w *world) {
			pod := w.running(nil)
			undone := w.edit(pod, "v2")
			w.edit(pod, "v1")
			w.KubeletStarted("n")
			w.tell(source.OpAdd, undone)
			w.killAs(pod, cri.Outdated)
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
