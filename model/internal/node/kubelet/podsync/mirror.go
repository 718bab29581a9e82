package podsync

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
)

// registrationPoll is how often fastStaticPodsRegistration looks for the Node.
const registrationPoll = 100 * time.Millisecond

// mirror is a mirror pod that the pod manager has.
type mirror struct {
	*api.Pod
	// of stands for translationByUID: it is the last static pod of its name, whichever it was made for, or nil.
	of *pod
	// written stands for its entry in apiStatusVersions, which outlasts the pod that it was of.
	written int
}

// stands reports whether a mirror pod has the name of a static pod's.
func stands(mirror *api.Pod, static *pod) bool {
	name := mirror.Key.Name[:len(mirror.Key.Name)-len(mirror.Node)-1]
	return static.static() && static.spec.Key.Name == name && static.spec.Key.Namespace == mirror.Key.Namespace
}

// mirror is the one of the pod's name, or nil.
func (p *pod) mirror() *mirror {
	for _, m := range p.loop.mirrors {
		if stands(m.Pod, p) {
			return m
		}
	}
	return nil
}

// translated is the mirror that the pod's status goes to, or nil.
func (p *pod) translated() *mirror {
	if m := p.mirror(); m != nil && m.of == p {
		return m
	}
	return nil
}

// reportsTo stands for TranslatePodUID.
func (p *pod) reportsTo(served *api.Pod) bool {
	m := p.translated()
	return served.UID == p.uid || (m != nil && m.UID == served.UID)
}

func (l *Loop) translate(static *pod) {
	if m := static.mirror(); m != nil {
		m.of = static
	}
}

// mirrored is the static pod that the pod manager has under a mirror's name, or nil.
func (l *Loop) mirrored(m *api.Pod) *pod {
	if i := slices.IndexFunc(l.pods, func(p *pod) bool { return p.desired && stands(m, p) }); i >= 0 {
		return l.pods[i]
	}
	return nil
}

func (l *Loop) mirrorChanged(op source.Op, pod *api.Pod) {
	p := l.mirrored(pod)
	i := slices.IndexFunc(l.mirrors, func(m *mirror) bool { return m.Key == pod.Key })
	switch {
	case op == source.OpRemove:
		l.mirrors = slices.DeleteFunc(l.mirrors, func(m *mirror) bool { return m.Key == pod.Key })
	case i >= 0:
		l.mirrors[i].Pod = pod
	default:
		l.mirrors = append(l.mirrors, &mirror{Pod: pod, of: p})
	}
	if p == nil {
		l.DueForCleanup()
		return
	}
	if op == source.OpAdd && p.cached {
		l.status.list(p)
	}
	l.status.heard(p)
	switch {
	case op == source.OpReconcile:
	case op == source.OpAdd || op == source.OpRemove || !l.Config.InPlaceResize:
		p.update(syncPod, "")
		p.pendingMirror = pod // Even one that has been removed, so only a later sync replaces that.
	case p.lacksMirror(pod) && p.exists && !p.terminating: // HandlePodUpdates passes over what has no allocation.
		p.awaitResync()
	}
}

// mirrorPod stands for GetMirrorPodByPod. It may be nil.
func (p *pod) mirrorPod() *api.Pod {
	if m := p.mirror(); m != nil {
		return m.Pod
	}
	return nil
}

// lacksMirror reports whether reconcileMirror has work to do, given m as the mirror pod.
func (p *pod) lacksMirror(m *api.Pod) bool {
	if !p.static() || p.loop.Client == nil {
		return false
	}
	return m == nil || m.Deleting() || m.Mirrors != p.uid
}

// reconcileMirror stands for tryReconcileMirrorPods, which blocks until it calls done.
// It makes no second request unless that is still wanted.
func (p *pod) reconcileMirror(m *api.Pod, wanted func() bool, done func()) {
	l := p.loop
	create := func(err error) {
		if err != nil || l.CachedNode() == nil || !wanted() {
			done()
			return
		}
		l.call(api.Create(l.NewMirror(p.spec)), func(error) {
			p.checked = nil // A look would now find another pod.
			l.status.heard(p)
			done()
		})
	}
	switch {
	case !p.lacksMirror(m):
		done()
	case m == nil:
		create(nil)
	default:
		l.call(api.DeleteByForce(&m.Meta), create)
	}
}

// NodeArrived stands for fastStaticPodsRegistration. It is for a life's first sight of its Node,
// which may come before the polls begin.
func (l *Loop) NodeArrived() {
	l.Thread.After(timing.Phase(timing.Shift(l.Config.RuntimeCalls(bootCalls), registrationPoll)), func() {
		statics := slices.DeleteFunc(slices.Clone(l.pods), func(p *pod) bool { return !p.desired || !p.static() })
		timing.Shuffle(l.Thread, statics)
		l.register(statics)
	})
}

func (l *Loop) register(statics []*pod) {
	if len(statics) > 0 {
		statics[0].reconcileMirror(statics[0].mirrorPod(), func() bool { return true }, func() { l.register(statics[1:]) })
	}
}

// isOrphan reports whether a mirror's static pod is gone, and has stopped.
func (l *Loop) isOrphan(m *mirror) bool {
	stopping := func(p *pod) bool { return p.holdsName && p.terminating && !p.terminated && stands(m.Pod, p) }
	return l.mirrored(m.Pod) == nil && !slices.ContainsFunc(l.pods, stopping)
}
