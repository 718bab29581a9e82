package node

import (
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// This file turns what a kubelet does short of a kill into the model's events.

// tell has an event emitted about a pod, whose name comes between two phrases.
func (l *life) tell(uid types.UID, kind spec.Event, before, after string) {
	l.post(func() { l.emit(uid, kind, before, after) })
}

func (l *life) emit(uid types.UID, kind spec.Event, before, after string) {
	if b := l.pod(uid); b.known != nil {
		l.Kernel.Because(b.cause)
		b.cause = sim.Emit(l.thread, sim.Kind(kind), b.known.Key.Path, sim.Text(before+b.known.Key.Path+after))
	}
}

// ProbeFailed implements [shim.Kubelet].
func (l *life) ProbeFailed(uid types.UID, probe spec.ProbeKind) {
	l.emit(uid, spec.ProbeFailed, "finds that ", " has failed its "+string(probe)+" probe")
}

// finished leaves out a pod whose source already knew.
func (l *life) finished(e *world.Entry, known *api.Pod, how string) {
	if !known.Status.Phase.Terminal() {
		l.tell(podOf(e), spec.PodFinished, "finds that ", " has "+how)
	}
}

func (l *life) preempted(e *world.Entry) {
	l.tell(podOf(e), spec.PodPreempted, "preempts ", " to make room for a critical pod")
	ends(cri.Preempted)(l, e)
}

func (l *life) resized(e *world.Entry) {
	uid := l.uids[e.Value("pod").(klog.ObjectRef)]
	l.pod(uid).deferred = false
	l.tell(uid, spec.PodResized, "resizes ", " in place")
}

// resizeDeferred reports a resize once, however often it is put off.
func (l *life) resizeDeferred(e *world.Entry) {
	uid := l.uids[e.Value("pod").(klog.ObjectRef)]
	if b := l.pod(uid); !b.deferred {
		b.deferred = true
		l.tell(uid, spec.PodResizeDeferred, "puts off the resize of ", ", which does not fit")
	}
}
