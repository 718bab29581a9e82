package podsync

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
)

// Update handles a message from a source, and ends by waiting on the loop's inputs.
func (l *Loop) Update(u source.Update) {
	l.handling = u.Source
	if u.Op == source.OpAdd {
		l.handlePodAdditions(l.admissionOrder(u.Pods))
		return
	}
	for _, from := range u.Pods {
		switch {
		case from.Mirrors != 0:
			l.mirrorChanged(u.Op, from.Pod)
		case u.Op == source.OpRemove:
			l.handlePodRemove(from)
		case u.Op == source.OpReconcile:
			l.handlePodReconcile(from)
		default:
			l.handlePodUpdate(from)
		}
	}
	if u.Op == source.OpRemove {
		l.resizes.reconsider()
	}
	l.finishUpdate()
}

func (l *Loop) finishUpdate() {
	if l.resizes.worthRetrying {
		l.retryResizes(l.finishUpdate)
		return
	}
	l.Consumed(l.handling)
	l.Inputs.Wait()
}

// handlePodAdditions does not consult the gate. A preemption, or a fresh look at the Node,
// blocks the loop in the middle of a batch.
func (l *Loop) handlePodAdditions(batch []source.Pod) {
	k := l.Thread.Kernel()
	cause := k.Cause()
	for i, from := range batch {
		k.Because(cause)
		if from.Mirrors != 0 {
			l.mirrorChanged(source.OpAdd, from.Pod)
			continue
		}
		p := l.remember(from)
		if p.terminating || (from.Status.Phase.Terminal() && l.Config.AdmitFinishedOnce) {
			p.update(createPod, "")
			continue
		}
		t, load := p.allocatedTemplate(), l.loadBeside(p)
		if l.CachedNode() != nil && l.examine(p, t, &load).fits() {
			p.admitted(t)
			continue
		}
		l.appeal(p, t, func(refusal cri.Reason) {
			k.Because(cause)
			if refusal == "" {
				p.admitted(t)
			} else {
				p.reject(refusal)
			}
			k.Because(cause)
			l.handlePodAdditions(batch[i+1:])
		})
		return
	}
	l.finishUpdate()
}

func (p *pod) admitted(t *api.Template) {
	p.refusal = ""
	p.grant(t.Requests)
	p.update(createPod, "")
	if t.Requests != p.spec.Template.Requests {
		p.loop.resizes.push(p)
	}
}

// handlePodUpdate admits nothing. From the resize in place on, it passes over a pod that was never admitted.
// If a cleanup has started such a pod, its next resync brings it the change.
func (l *Loop) handlePodUpdate(from source.Pod) {
	was := l.entry(from).spec.Template
	p := l.remember(from)
	l.Runtime.Relabel(from.Pod)
	l.status.heard(p)
	switch {
	case !l.Config.InPlaceResize:
		p.allocate(from.Template.Requests)
	case !p.allocated:
		l.DueForCleanup()
		if p.exists && !p.terminating {
			p.awaitResync()
		}
		return
	case was.Requests != from.Template.Requests:
		p.resized()
	}
	p.update(syncPod, "")
}

func (l *Loop) handlePodRemove(from source.Pod) {
	p := l.entry(from)
	p.spec = from
	p.free()
	p.forget()
	l.DueForCleanup()
	switch {
	case l.MayKill(from.Source):
		p.update(killPod, cri.Removed)
	case p.running():
		l.HoldBack(from.Pod)
	}
}

// handlePodReconcile wakes no worker. So a pod that someone else has marked as finished
// is stopped at its next sync.
func (l *Loop) handlePodReconcile(from source.Pod) {
	was := l.entry(from).spec.Status.Phase
	p := l.remember(from)
	l.status.heard(p)
	if !from.Status.Phase.Terminal() || was.Terminal() {
		return
	}
	l.resizes.reconsider()
	switch {
	case !p.exists:
		l.DueForCleanup()
	case !p.terminating:
		p.awaitResync()
	}
}

// handleSync stands for HandlePodSyncs. It gives a worker even to a pod that was rejected.
func (p *pod) handleSync() {
	if p.desired {
		p.update(syncPod, "")
	}
}
