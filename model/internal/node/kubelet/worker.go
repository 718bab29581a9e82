package kubelet

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// minimumGrace is the least time that the runtime gets to stop a container.
const minimumGrace = 2 * time.Second

// workerState only ever moves forwards, until housekeeping forgets the worker.
type workerState uint8

const (
	noWorker workerState = iota
	syncing
	terminating
	finished
)

// worker stands for a pod worker's goroutine and its podSyncStatus. It always
// acts on the newest version of the pod, as the one pending slot upstream does.
type worker struct {
	state   workerState
	busy    bool
	awaited *cri.Container // the stop that it is blocked on
	ground  cri.Reason     // why it is terminating
	// queued is set while a static pod waits for its namesake to finish.
	queued  bool
	backoff crashBackoff
	resync  sim.Timer
	pass    func() // calls work
}

func (p *pod) working() bool { return p.busy }

// dispatch stands for podWorkers.UpdatePod.
func (k *basic) dispatch(p *pod) {
	if p.state == noWorker {
		p.state = syncing
	}
	if p.state != finished && !p.busy {
		p.busy = true
		k.workSoon(p)
	}
}

// workSoon fetches the pod's status, and then makes a pass.
func (k *basic) workSoon(p *pod) {
	if p.pass == nil {
		p.pass = func() { k.work(p) }
	}
	k.thread.After(k.Config.Runtime, p.pass)
}

// terminate starts a pod's termination, which cannot be called off.
func (k *basic) terminate(p *pod, ground cri.Reason) {
	if p.state < terminating {
		p.state, p.ground = terminating, ground
	}
	if p.awaited != nil {
		k.stopAndWait(p, p.awaited, ground) // the grace may have shrunk
	}
	k.dispatch(p)
}

// work is one pass of podWorkerLoop, once the pod's status has been fetched.
func (k *basic) work(p *pod) {
	c := k.Runtime.Find(p.uid)
	switch {
	case p.state == terminating && c != nil:
		k.stopAndWait(p, c, p.ground)
	case p.state == terminating:
		k.finish(p)
	case p.state == syncing && p.runnable():
		k.syncPod(p, c)
	}
	if p.awaited == nil {
		p.busy = false
	}
}

func (k *basic) stopAndWait(p *pod, c *cri.Container, ground cri.Reason) {
	grace := p.spec.Template.Grace
	if p.spec.Deleting() {
		grace = p.spec.Deletion.Grace
	}
	p.awaited = c
	k.Runtime.Stop(c, max(grace, minimumGrace), cri.Why{Reason: ground})
}

// finish stands for SyncTerminatedPod.
func (k *basic) finish(p *pod) {
	p.state = finished
	p.resync.Stop()
	k.status.check(p)
	k.syncer.dueForCleanup()
	for _, next := range k.pods.all {
		if next.queued && next.spec.Key == p.spec.Key {
			k.dispatch(next)
		}
	}
}

// syncPod stands for Kubelet.SyncPod and computePodActions.
func (k *basic) syncPod(p *pod, c *cri.Container) {
	p.queued = c == nil && p.static() && k.namesakeRuns(p)
	if p.queued {
		return
	}
	acted := k.syncMirror(p)
	switch {
	case c == nil:
		if wait := p.backoff.remaining(k.thread.Kernel(), k.Runtime.Exits(p.uid)); wait > 0 {
			sim.Emit(k.thread, sim.Kind(spec.PodBackOff), p.spec.Key.Path, backoffNote{p.spec.Key.Path, wait})
			k.syncer.retry(p, timing.Fixed(wait))
			return
		}
		k.Runtime.Start(p.spec.Pod, &p.spec.Template.Containers[p.spec.Template.Main()], p.spec.Source)
	case c.Stopping:
		p.awaited = c
	case c.Pod.Template.Hash != p.spec.Template.Hash:
		k.stopAndWait(p, c, cri.Outdated)
	case !acted:
		// A resync could only find the same again, until something changes.
		k.status.check(p)
		return
	}
	k.syncer.retry(p, timing.Stretch(k.Config.KubeletPeriod))
}

// namesakeRuns stands for allowStaticPodStart.
func (k *basic) namesakeRuns(p *pod) bool {
	return slices.ContainsFunc(k.pods.all, func(other *pod) bool {
		return other != p && other.spec.Key == p.spec.Key && other.static() && !other.queued &&
			(other.state == terminating || (other.state == syncing && !other.desired))
	})
}

type backoffNote struct {
	pod  string
	wait time.Duration
}

func (n backoffNote) String() string {
	return "waits " + n.wait.Round(time.Millisecond).String() + " before restarting " + n.pod + " (CrashLoopBackOff)"
}
