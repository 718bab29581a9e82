package podsync

import (
	"cmp"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// The runtime calls that it takes to make a sandbox, and a container.
	sandboxCalls = 2
	createCalls  = 3
	// startTimeout is the default of runtimeRequestTimeout.
	startTimeout = 2 * time.Minute
)

// plan is the progress of one sync.
type plan struct {
	work func(*pod)
	// cancel is nil unless the sync is blocked in a request that ends with its context.
	cancel func()
	// createSandbox is set until the sandbox that is lacking has been made.
	createSandbox bool
	// acted is set once the sync has asked anything of the runtime.
	acted bool
	// failed is set once a start has been put off or has timed out. retryAt is then the end of
	// the earliest back-off, or zero.
	failed  bool
	retryAt time.Duration
	// starting is the run whose start call the worker is blocked in, or nil.
	starting *cri.Run
	timeout  sim.Timer
	// stops counts the calls of killContainer that the worker is waiting for, and stopped follows them.
	stops   int
	stopped func(*pod)
	// killed follows a call of killPod.
	killed func(*pod)
}

// syncPod stands for Kubelet.SyncPod.
func (p *pod) syncPod() {
	status := p.generateStatus(false)
	p.setStatus(status)
	if status.Phase.Terminal() {
		p.completeSync(&status)
		return
	}
	if p.lacksMirror(p.activeMirror) && !p.terminating { // Or its context was cancelled while it waited for a relist.
		p.awaitMirror()
		return
	}
	p.syncRuntime(p.planRuntime())
}

// awaitMirror blocks the sync on the requests for a mirror pod. However long they take, it
// then acts on the containers' states as it was given them.
func (p *pod) awaitMirror() {
	given, waiting := slices.Clone(p.containers), true
	goOn := func() {
		if !waiting {
			return
		}
		waiting, p.cancel = false, nil
		p.swapObserved(given)
		killPod := p.planRuntime()
		p.swapObserved(given)
		p.syncRuntime(killPod)
	}
	p.cancel = goOn
	p.reconcileMirror(p.activeMirror, func() bool { return waiting }, goOn)
}

// swapObserved exchanges what the pod cache has with what a copy of the containers has.
func (p *pod) swapObserved(others []container) {
	for i := range others {
		c, other := &p.containers[i], &others[i]
		c.observed, other.observed = other.observed, c.observed
	}
}

// completeSync is for a pod that has come to its end by itself.
func (p *pod) completeSync(status *api.PodStatus) {
	switch {
	case p.terminating:
	case status.Reason == api.ReasonDeadlineExceeded:
		p.emit(spec.PodOverdue, "fails ", ", which has run past its deadline")
		p.terminate(cri.Overdue)
	case p.refusal != "":
		p.terminate(p.refusal)
	default:
		p.emit(spec.PodFinished, "finds that ", " has "+status.String())
		p.terminate(cri.Ended(status.Phase))
	}
	p.enqueue(timing.Fixed(0)) // The next sync tick brings the worker the newest version.
	p.requeue()
	p.completeWork()
}

// planRuntime starts the pod's probers, and reports what computeActions does.
func (p *pod) planRuntime() (killPod bool) {
	if p.spec.Template.Details != nil {
		p.addProbers(false)
	}
	return p.computeActions()
}

// syncRuntime stands for the rest of the runtime manager's SyncPod.
func (p *pod) syncRuntime(killPod bool) {
	if killPod && p.record != nil {
		p.acted = true
		p.killPod(p.active.Template.Grace, cri.Why{Reason: cri.Sandboxed}, (*pod).startNext)
		return
	}
	p.killNext()
}

// killNext stops the unwanted containers one after another, in map order.
func (p *pod) killNext() {
	var victims []*container
	for i := range p.containers {
		if c := &p.containers[i]; c.kill != "" {
			victims = append(victims, c)
		}
	}
	if len(victims) == 0 {
		p.startNext()
		return
	}
	c := victims[p.loop.Thread.Pick(timing.MapOrder, len(victims))]
	why := cri.Why{Reason: c.kill}
	c.kill, p.acted, p.stopped = "", true, (*pod).killNext
	c.killContainer(cmp.Or(c.killGrace, p.active.Template.Grace), why, false)
}

// startNext starts containers one after another. Each call blocks until its container runs.
func (p *pod) startNext() {
	if p.createSandbox {
		p.after(p.loop.Config.RuntimeCalls(sandboxCalls), (*pod).runSandbox)
		return
	}
	for i := range p.containers {
		c := &p.containers[i]
		if !c.start {
			continue
		}
		p.acted = true
		if !c.doBackOff() {
			p.after(p.loop.Config.RuntimeCalls(createCalls), (*pod).createContainer)
			return
		}
		c.start = false
		if c.role() == api.Init {
			break
		}
	}
	p.completeSyncPod()
}

func (p *pod) runSandbox() {
	l := p.loop
	if p.record == nil {
		p.record = l.Runtime.NewPod(p.active, p.spec.Source)
		l.Runtime.Relabel(p.spec.Pod)
	}
	p.createSandbox, p.acted = false, true
	p.record.PurgeInits()
	p.record.RunSandbox()
	p.sandboxUp = true
	p.changed(false)
	p.sandboxReady()
	p.startNext()
}

func (p *pod) createContainer() {
	c := &p.containers[slices.IndexFunc(p.containers, func(c container) bool { return c.start })]
	c.start = false
	c.backedOff = !p.static() && !p.loop.HasServices()
	if c.backedOff || !p.record.SandboxReady { // Or the pod cache is behind, and the runtime refuses.
		p.failed = true
		p.startNext()
		return
	}
	p.starting = p.record.Create(c.index, p.active)
	if p.starting.Before != nil {
		p.loop.collector.await(p.loop.Thread, p.loop.collect)
	}
	p.after(p.loop.Config.Runtime, (*pod).startContainer)
}

func (p *pod) startContainer() {
	p.record.Start(p.starting)
	if p.starting.StartTakes() > startTimeout {
		p.timeout = p.loop.Thread.After(timing.Fixed(startTimeout), p.startTimedOut)
	}
}

func (p *pod) startReturned() {
	p.failed = p.failed || !p.starting.Started
	p.starting = nil
	p.timeout.Stop()
	p.after(p.loop.Config.Step, (*pod).startNext)
}

func (p *pod) startTimedOut() {
	p.starting.AssumeStarted()
	p.changed(false)
	p.startReturned()
}

// completeSyncPod stands for the end of SyncPod, and for what completeWork puts in the work queue.
func (p *pod) completeSyncPod() {
	l := p.loop
	p.queued.Stop()
	switch {
	case p.failed && p.retryAt != 0 && l.Config.BackOffRequeue:
		p.enqueueBeforeDeadline(timing.Stretch(timing.Fixed(min(max(p.retryAt-l.now(), 0), l.Config.KubeletPeriod.Max))))
	case p.failed:
		p.enqueueBeforeDeadline(timing.Stretch(timing.Fixed(backOffPeriod)))
	case p.spins() && p.lacksMirror(p.mirrorPod()):
		p.enqueue(timing.Fixed(0))
	case p.resyncMatters():
		p.enqueueBeforeDeadline(timing.Stretch(l.Config.KubeletPeriod))
	default:
		p.awaitDeadline()
	}
	if p.acted && !p.failed {
		p.requestRelist()
	}
	p.completeWork()
}

// resyncMatters reports whether a periodic sync would do anything: try for a mirror pod, bring a change
// that was passed over, stop a pod that has been marked as finished, start one whose old runs have been
// collected, or move the ticks of a failing readiness probe.
func (p *pod) resyncMatters() bool {
	passedOver := !p.allocated && p.spec.Pod != p.active
	emptied := !p.sandboxUp && (p.collected || !slices.ContainsFunc(p.containers, func(c container) bool { return c.run != nil }))
	return passedOver || emptied || p.lacksMirror(p.mirrorPod()) || p.spec.Status.Phase.Terminal() || slices.ContainsFunc(p.containers, func(c container) bool {
		w := c.probers.of(readiness)
		return w != nil && w.result != success
	})
}
