package kubelet

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// stopTimeout is what the snapshot loops allow a container to stop.
const stopTimeout = 10 * time.Second

// snapshotLoop stands for syncLoop and SyncPods until #13003: each SET replaces
// the desired pods, and one pass starts what is missing and kills the rest. What
// brings a pass about when nothing changes is a ticker before #812, and an idle
// timer after it.
type snapshotLoop struct {
	*basic
	ticker bool
	// informed is set by the first SET: the nil guard of #812.
	informed bool
	covers   source.Set // the sources in the last SET
	timeout  *sim.Chan[int]
	timer    sim.Timer
	round    int  // numbers the iterations, to tell a timeout that has been overtaken
	dirty    bool // something has happened since the last pass began

	stopping *cri.Container // the stop that the loop is blocked on
	resume   func()
}

func startSnapshotLoop(k *basic, settled bool) *snapshotLoop {
	l := &snapshotLoop{basic: k, ticker: k.Config.SyncLoop == spec.LoopConfigTicker, informed: settled, covers: k.sources.Seen()}
	first := timing.Phase(k.Config.KubeletPeriod)
	switch {
	case l.ticker && settled:
		k.thread.After(first, l.tick)
	case l.ticker:
		k.thread.After(k.Config.Step, l.tick)
	default:
		l.timeout = sim.Receive(k.inputs, 1, l.timedOut)
		if settled {
			l.setTimer(first)
		}
	}
	return l
}

// tick stands for the goroutine that called PodConfig.Sync for ever.
func (l *snapshotLoop) tick() {
	l.updates.Send(l.thread, l.sources.Snapshot(), func() {
		l.thread.After(l.Config.KubeletPeriod, func() {
			l.thread.Kernel().Because(0)
			l.tick()
		})
	})
}

func (l *snapshotLoop) setTimer(wait sim.Latency) {
	round := l.round
	l.timer = l.loop.After(wait, func() { l.timeout.Send(l.loop, round, nil) })
}

func (l *snapshotLoop) timedOut(round int) {
	if round != l.round {
		l.inputs.Wait()
		return
	}
	l.syncPods()
}

// wait ends an iteration. The idle timer starts afresh with each.
func (l *snapshotLoop) wait() {
	l.round++
	l.timer.Stop()
	if !l.ticker && l.informed {
		l.setTimer(l.Config.KubeletPeriod)
	}
	l.inputs.Wait()
}

func (l *snapshotLoop) dueForCleanup() { l.dirty = true }

func (l *snapshotLoop) retry(*pod, sim.Latency) {} // the next pass sees to it

func (l *snapshotLoop) died(*pod) {
	l.dirty = true
	if l.stopping != nil && l.stopping.Gone {
		l.stopping = nil
		l.loop.After(l.Config.Runtime, l.resume)
	}
}

func (l *snapshotLoop) idle() bool {
	return !l.dirty || !l.informed || l.Config.KubeletPeriod.Max == sim.Never
}

func (l *snapshotLoop) update(u source.Update) {
	if u.Op != source.OpSet && l.ticker {
		l.dirty = true
		l.wait()
		return
	}
	if u.Op == source.OpSet {
		l.informed, l.covers = true, u.Covers
		l.forgetAllBut(u.Pods)
	}
	for _, from := range u.Pods {
		if from.Mirrors == 0 {
			l.remember(from)
		}
	}
	for _, from := range u.Pods {
		if from.Mirrors != 0 {
			l.noteMirror(from.Pod, false)
		}
	}
	l.filterHostPorts()
	l.consumed(u.Source)
	l.syncPods()
}

func (l *snapshotLoop) forgetAllBut(pods []source.Pod) {
	l.mirrors = nil
	l.pods.drop(func(p *pod) bool {
		if p.desired && !slices.ContainsFunc(pods, func(from source.Pod) bool { return from.UID == p.uid }) {
			l.forget(p)
			p.state = noWorker
		}
		return !p.desired && !p.busy
	})
}

// syncPods stands for SyncPods. Listing, reading the gate and each kill are
// separate steps.
func (l *snapshotLoop) syncPods() {
	l.timer.Stop()
	l.dirty = false
	l.loop.After(l.Config.Runtime, func() {
		l.startWorkers()
		if l.ticker {
			l.loop.After(l.Config.Runtime, func() { l.sweep(l.unwanted()) })
			return
		}
		unwanted := l.unwanted()
		l.loop.After(l.Config.Step, func() { l.sweep(unwanted) })
	})
}

// startWorkers drops the request for a pod whose worker is busy.
func (l *snapshotLoop) startWorkers() {
	for _, p := range l.pods.all {
		c := l.Runtime.Find(p.uid)
		switch {
		case p.busy:
			l.dirty = true
		case !p.runnable():
			p.state = noWorker
		case c == nil || c.Stopping || c.Pod.Template.Hash != p.spec.Template.Hash ||
			(p.static() && l.NodeFeed != nil && l.mirrorOf(p) == nil):
			l.dispatch(p)
		}
		l.status.check(p)
	}
}

func (l *snapshotLoop) unwanted() (unwanted []*cri.Container) {
	for uid, c := range l.Runtime.Containers {
		if p := l.pods.find(uid); !c.Stopping && (p == nil || !p.runnable()) {
			unwanted = append(unwanted, c)
		}
	}
	return unwanted
}

func (l *snapshotLoop) sweep(unwanted []*cri.Container) {
	if l.covers.Has(l.sources.Registered()) {
		l.deleteOrphanedMirrors()
	}
	l.holdBack(slices.DeleteFunc(slices.Clone(unwanted), func(c *cri.Container) bool { return l.mayKill(c.Source) })...)
	unwanted = slices.DeleteFunc(unwanted, func(c *cri.Container) bool { return !l.mayKill(c.Source) })
	if len(unwanted) > 0 {
		sim.Emit(l.thread, sim.Kind(spec.KubeletSwept), l.thread.Name(),
			sweepNote{len(unwanted), l.updates.Len(), l.sources.Registered() &^ l.covers})
	}
	l.kill(unwanted, l.thread.Kernel().Cause())
}

// kill stops containers one after another, blocking the loop.
func (l *snapshotLoop) kill(unwanted []*cri.Container, cause sim.EventID) {
	unwanted = slices.DeleteFunc(unwanted, func(c *cri.Container) bool { return c.Gone || c.Stopping })
	if len(unwanted) == 0 {
		l.wait()
		return
	}
	c := unwanted[0]
	why := cri.Why{Reason: cri.Unknown, Unheard: l.sources.Registered() &^ l.covers}
	if p := l.pods.find(c.Pod.UID); p != nil && p.desired {
		why = cri.Why{Reason: p.whyNot()}
	}
	l.stopping, l.resume = c, func() { l.kill(unwanted[1:], cause) }
	l.thread.Kernel().Because(cause)
	l.Runtime.Stop(c, stopTimeout, why)
}

// whyNot is why a desired pod is not to run.
func (p *pod) whyNot() cri.Reason {
	switch {
	case p.refusal != "":
		return p.refusal
	case p.spec.Deleting():
		return cri.Deleted
	}
	return cri.Ended(p.spec.Status.Phase)
}
