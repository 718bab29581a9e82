package invariant

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/scenarios/spec"
)

// bound stores a new pod on the node, whose capacity is 1000m.
func (w *world) bound(changes ...spec.Change) *api.Pod {
	pod := w.pod("n", nil)
	api.Set(pod, changes)
	w.create(user, pod)
	return pod
}

func (w *world) taint(taints ...corev1.Taint) { w.set(user, w.node(), spec.SetTaints(taints)) }

func (w *world) node() *api.Node { return api.As[*api.Node](w.Store.Get(w.Store.Key(nodeRef("n")))) }

func TestWrongRejection(t *testing.T) {
	reject := func(w *world, pod *api.Pod) { w.Rejected("n", pod, cri.Why{Reason: cri.OutOfCPU}) }
	// beside is a history in which a pod of 600m is rejected, once something has befallen another.
	beside := func(fate func(w *world, other *api.Pod)) func(*world) {
		return func(w *world) {
			other := w.bound(spec.SetCPU(600))
			w.start(other)
			fate(w, other)
			reject(w, w.bound(spec.SetCPU(600)))
		}
	}
	judgeAll(t, spec.NoWrongRejection, []history{
		{"it fits, and is reported once", 1, func(w *world) {
			pod := w.bound(spec.SetCPU(1000))
			reject(w, pod)
			reject(w, pod)
		}},
		{"another has the room", 0, beside(func(*world, *api.Pod) {})},
		{"the other is deleted, but runs", 0, beside(func(w *world, other *api.Pod) { w.must(w.Store.Delete(user, other.Key, api.Force(0))) })},
		{"the other has yet to shrink", 0, beside(func(w *world, other *api.Pod) { w.set(user, other, spec.SetCPU(100)) })},
		{"the other has finished", 1, beside(func(w *world, other *api.Pod) {
			w.kill(other)
			w.report(other, api.PodStatus{Phase: api.Succeeded})
		})},
		{"a static pod with no mirror has the room", 0, func(w *world) {
			static := w.pod("n", nil)
			api.Set(static, []spec.Change{spec.SetCPU(600)})
			static.UID = 2
			w.WriteManifest(static.Key, spec.SourceFile, static)
			reject(w, w.bound(spec.SetCPU(600)))
		}},
		{"a static rival was refused, but by an earlier life", 0, func(w *world) {
			rival := w.pod("n", nil)
			api.Set(rival, []spec.Change{spec.SetHostPorts{80}})
			rival.UID = 2
			pod := w.bound(spec.SetHostPorts{80})
			w.WriteManifest(rival.Key, spec.SourceFile, rival)
			reject(w, rival)
			w.KubeletStarted("n")
			reject(w, pod)
		}},
		{"its port is taken", 0, func(w *world) {
			w.bound(spec.SetHostPorts{80})
			reject(w, w.bound(spec.SetHostPorts{80}))
		}},
		{"its selector does not match", 0, func(w *world) { reject(w, w.bound(spec.SetNodeSelector{"a": "b"})) }},
		{"a taint repels it", 0, func(w *world) {
			w.taint(corev1.Taint{Key: "a", Effect: corev1.TaintEffectNoExecute})
			reject(w, w.bound())
		}},
		{"a taint that is for the scheduler", 1, func(w *world) {
			w.taint(corev1.Taint{Key: "a", Effect: corev1.TaintEffectNoSchedule})
			reject(w, w.bound())
		}},
		{"it was running, so that is a kill", 0, func(w *world) { reject(w, w.running(nil)) }},
	})
}
