package podsync

import (
	"cmp"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

const (
	// backOffPeriod is how long a worker waits after a failure.
	backOffPeriod = 10 * time.Second
	// leastGrace is the least that a worker grants, and all that an orphan gets.
	leastGrace = time.Second
)

// updateType stands for SyncPodType, with KillPodOptions.Evict.
type updateType uint8

const (
	syncPod updateType = iota
	createPod
	killPod
	evictPod
)

// worker stands for a pod worker's goroutine and its podSyncStatus. It is zero unless it exists.
type worker struct {
	exists bool
	// number says which of two workers was made first.
	number int
	// Each of these stays set. They are set in this order, though a worker may end without having started.
	started, terminating, terminated, finished bool
	// deleted says that the pod's containers are to be removed, and evicted that it was preempted.
	deleted, evicted bool
	// preempted is set while its next status is to say so.
	preempted bool
	// orphan is set if only the runtime knows of the pod.
	orphan bool
	// restartRequested is set if the pod was added again while it was terminating.
	restartRequested bool
	// holdsName stands for startedStaticPodsByFullname.
	holdsName bool

	// busy is set while the goroutine is not waiting for an update.
	busy bool
	// pending is the version that the next sync is for, or nil. active is that of the last.
	pending, active *api.Pod
	// pendingMirror and activeMirror are the mirror pods that came with those, or nil.
	pendingMirror, activeMirror *api.Pod
	// cause is that of the pending update or, once it is terminating, that of the decision.
	cause sim.EventID
	// why is its ground for terminating, and grace is zero until an update has given one.
	why   cri.Why
	grace time.Duration
	// lastSync is when a sync last ended.
	lastSync time.Duration
	// onTerminated, unless nil, is called once its containers have stopped.
	onTerminated func()
	plan
}

// update stands for podWorkers.UpdatePod. ground is that of a kill.
func (p *pod) update(kind updateType, ground cri.Reason) {
	version := p.spec.Pod
	switch {
	case !p.exists:
		p.makeWorker()
		p.terminating = version.Status.Phase.Terminal() && !p.seenRunning()
		p.terminated = p.terminating
	case p.terminating && kind == createPod:
		p.restartRequested = true
		p.loop.DueForCleanup()
		return
	case p.finished:
		return
	case !p.busy && p.spins():
		p.resumeSpin()
	}
	switch {
	case p.terminating:
	case version.Deleting():
		p.deleted = true
		p.terminate(cri.Deleted)
	case version.Status.Phase.Terminal():
		p.terminate(cmp.Or(p.refusal, cri.Ended(version.Status.Phase)))
	case kind == killPod || kind == evictPod:
		p.evicted = kind == evictPod
		p.terminate(ground)
	default:
		p.cause = p.loop.Thread.Kernel().Cause()
	}
	if p.terminating {
		p.grace, p.preempted = effectiveGrace(p.grace, version), p.preempted || kind == evictPod
	}
	p.pending, p.pendingMirror = version, p.mirrorPod()
	p.wake()
	if p.terminating && p.cancel != nil {
		p.loop.Thread.After(p.loop.Config.Step, p.cancel)
	}
}

// resumeSpin puts the worker where the syncs that were skipped would have it: in one that waits for a relist.
func (p *pod) resumeSpin() {
	p.busy, p.lastSync, p.fresh = true, p.loop.now(), false
	p.pending, p.pendingMirror = p.active, p.mirrorPod()
	p.startSync()
}

func (p *pod) makeWorker() {
	p.loop.workers++
	p.worker = worker{exists: true, number: p.loop.workers, lastSync: api.LongAgo}
	p.fresh = true
}

// terminate starts a pod's termination, which cannot be called off.
func (p *pod) terminate(ground cri.Reason) {
	p.terminating, p.why, p.cause = true, cri.Why{Reason: ground}, p.loop.Thread.Kernel().Cause()
}

// effectiveGrace stands for calculateEffectiveGracePeriod. A grace can only shrink.
func effectiveGrace(before time.Duration, pod *api.Pod) time.Duration {
	grace := cmp.Or(before, pod.Template.Grace)
	if pod.Deleting() && (before == 0 || pod.Deletion.Grace < before) {
		grace = pod.Deletion.Grace
	}
	return max(grace, leastGrace)
}

func (p *pod) wake() {
	if !p.busy {
		p.busy = true
		p.after(p.loop.Config.Step, (*pod).startSync)
	}
}

// requeue stands for requeueLastPodUpdate.
func (p *pod) requeue() {
	p.pending = cmp.Or(p.pending, p.active)
	p.wake()
}

// startSync stands for startPodSync.
func (p *pod) startSync() {
	if !p.exists || p.pending == nil {
		p.busy = false
		return
	}
	if !p.started && p.static() {
		switch {
		case p.terminating:
			p.terminated = true
			p.finish()
			return
		case slices.ContainsFunc(p.loop.pods, p.yieldsTo):
			p.busy = false
			p.enqueue(timing.Stretch(timing.Fixed(backOffPeriod)))
			return
		}
		p.holdsName = true
	}
	p.started, p.active, p.pending = true, p.pending, nil
	p.activeMirror, p.work = p.pendingMirror, p.workType()
	if p.cacheIsFresh() {
		p.sync()
	}
}

// yieldsTo stands for allowStaticPodStart: static pods of one name run in turn.
func (p *pod) yieldsTo(other *pod) bool {
	ahead := other.exists && !other.started && !other.terminating && other.number < p.number
	return other != p && other.spec.Key == p.spec.Key && other.static() && (other.holdsName || ahead)
}

// workType is the kind of sync that the pod is due for.
func (p *pod) workType() func(*pod) {
	switch {
	case p.terminated:
		return (*pod).syncTerminatedPod
	case p.terminating:
		return (*pod).syncTerminatingPod
	}
	return (*pod).syncPod
}

func (p *pod) sync() {
	p.loop.Thread.Kernel().Because(p.cause)
	p.plan = plan{work: p.work}
	p.work(p)
}

// completeWork ends a sync, and begins the next if an update has come meanwhile.
func (p *pod) completeWork() {
	p.lastSync, p.fresh = p.loop.now(), false
	p.busy = p.pending != nil
	if p.busy {
		p.startSync()
	}
}

// finish stands for completeTerminated.
func (p *pod) finish() {
	p.finished, p.busy, p.holdsName, p.pending = true, false, false, nil
	p.queued.Stop()
	if !p.desired || p.restartRequested || p.static() {
		p.loop.DueForCleanup()
	}
	if p.record != nil && p.desired && p.deleted && !p.unseen { // No event is to come that would remove its containers.
		p.loop.collector.await(p.loop.Thread, p.loop.collect)
	}
}

// enqueue stands for the work queue, which the sync tick drains.
func (p *pod) enqueue(wait sim.Latency) {
	l := p.loop
	p.queued.Stop()
	p.queued = l.Thread.After(wait, func() {
		l.due = append(l.due, p)
		l.syncTick.Demand()
	})
}

// awaitResync asks for the pod's next periodic sync. Those that could find nothing are not run.
func (p *pod) awaitResync() {
	if p.queued.Pending() {
		return
	}
	period := timing.Stretch(p.loop.Config.KubeletPeriod)
	wait := timing.Shift(period, p.lastSync-p.loop.now())
	if wait.Min < 0 {
		wait = timing.Phase(period)
	}
	p.enqueue(wait)
}
