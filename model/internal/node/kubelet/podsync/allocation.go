package podsync

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// The times after which a pending resize is tried again: with the gate shut, and with it open.
const (
	resizeRetryEarly = 30 * time.Second
	resizeRetry      = 3 * time.Minute
)

// allocation is a pod's entry in the allocation manager's checkpoint.
type allocation struct {
	allocated bool
	// requests is what has been set aside for it, if it is allocated.
	requests spec.Resources
	// deferred is set while a resize does not fit.
	deferred bool
}

func (p *pod) allocate(requests spec.Resources) { p.allocated, p.requests = true, requests }

// grant is allocate, and a write of the checkpoint.
func (p *pod) grant(requests spec.Resources) {
	p.allocate(requests)
	p.loop.freed = nil
}

// free leaves the allocation on the disk until the next write. Only a static pod can come back to find it.
func (p *pod) free() {
	if p.allocated && p.static() {
		p.loop.freed = append(p.loop.freed, p.spec)
	}
	p.allocated = false
}

// allocatedTemplate stands for UpdatePodFromAllocation.
func (p *pod) allocatedTemplate() *api.Template {
	if !p.resizing() {
		return p.spec.Template
	}
	t := *p.spec.Template
	t.Requests = p.requests
	return &t
}

func (p *pod) resizing() bool {
	return p.allocated && p.requests != p.spec.Template.Requests && p.loop.Config.InPlaceResize
}

func (l *Loop) restoreAllocations(last *Loop) {
	l.resting, l.restingUIDs = last.resting, last.restingUIDs
	for i := range l.resting {
		l.resting[i].desired = false
	}
	for _, p := range last.pods {
		if p.allocated {
			l.entry(p.spec).allocate(p.requests)
		}
	}
	for _, from := range last.freed {
		l.entry(from).allocate(from.Template.Requests)
	}
}

// resizeQueue stands for podsWithPendingResizes.
type resizeQueue struct {
	pods []*pod // those that have waited longest first
	// worthRetrying is set from a change that bears on them until they are next tried.
	worthRetrying bool
	timer         sim.Timer
}

func (q *resizeQueue) push(p *pod) {
	if !slices.Contains(q.pods, p) {
		q.pods = append(q.pods, p)
	}
	q.worthRetrying = true
}

// reconsider hears that some room may have become free.
func (q *resizeQueue) reconsider() { q.worthRetrying = len(q.pods) > 0 }

// resized hears that the pod's requests have been changed.
func (p *pod) resized() {
	if p.resizing() {
		p.loop.resizes.push(p)
	} else {
		p.deferred = false
	}
}

// resizeRank orders resizes as sortPendingResizes does, the lowest first.
func (p *pod) resizeRank() []int64 {
	wanted := p.spec.Template.Requests
	if wanted.MilliCPU <= p.requests.MilliCPU && wanted.Memory <= p.requests.Memory {
		return nil
	}
	rank := []int64{-int64(p.spec.Template.Priority()), 1}
	if p.spec.Template.QOS() == corev1.PodQOSGuaranteed {
		rank[1] = 0
	}
	return rank
}

// retryResizes stands for retryPendingResizes. It blocks the loop until it calls done.
func (l *Loop) retryResizes(done func()) {
	q, wait := &l.resizes, resizeRetryEarly
	var round []*pod
	if l.GateOpen() {
		round, q.pods, wait = q.pods, nil, resizeRetry
	}
	slices.SortStableFunc(round, func(a, b *pod) int { return slices.CompareFunc(a.resizeRank(), b.resizeRank(), cmp.Compare) })
	q.worthRetrying = false
	q.timer.Stop()
	l.resizeEach(round, func() {
		if len(q.pods) > 0 {
			q.timer = l.Thread.After(timing.Fixed(wait), func() { l.post(event{kind: resizesDue}) })
		}
		done()
	})
}

// resizeEach stands for handlePodResourcesResize, which is a whole admission.
func (l *Loop) resizeEach(round []*pod, done func()) {
	round = slices.DeleteFunc(round, func(p *pod) bool { return !p.desired || !p.resizing() })
	if len(round) == 0 {
		done()
		return
	}
	p := round[0]
	l.appeal(p, p.spec.Template, func(refusal cri.Reason) {
		news := refusal == "" || !p.deferred
		p.deferred = refusal != ""
		if p.deferred {
			l.resizes.pods = append(l.resizes.pods, p)
		} else {
			p.grant(p.spec.Template.Requests)
			p.emit(spec.PodResized, "resizes ", " in place")
		}
		if news && p.deferred {
			p.emit(spec.PodResizeDeferred, "puts off the resize of ", " because "+string(refusal))
		}
		if news {
			p.handleSync()
		}
		l.resizeEach(round[1:], done)
	})
}
