package kubelet

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// syncPeriod is the period of the sync tick.
const syncPeriod = time.Second

// housekeepingLoop stands for syncLoopIteration since #13003: a select over
// incremental updates, PLEG, the sync tick and the housekeeping tick.
type housekeepingLoop struct {
	*basic
	housekeeping *sim.Ticker
	syncTick     *sim.Ticker
	due          []*pod // pods whose resync or retry has come
	pleg         pleg
}

func startHousekeepingLoop(k *basic, settled bool) *housekeepingLoop {
	l := &housekeepingLoop{basic: k}
	l.housekeeping = k.inputs.Ticker(k.Config.HousekeepingPeriod, !settled, l.handlePodCleanups)
	l.syncTick = k.inputs.Ticker(timing.Fixed(syncPeriod), !settled, l.syncDue)
	l.startPLEG(settled)
	if !settled {
		l.housekeeping.Demand()
	}
	return l
}

func (l *housekeepingLoop) dueForCleanup() { l.housekeeping.Demand() }

func (l *housekeepingLoop) idle() bool {
	return len(l.due) == 0 && l.pleg.idle() && (!l.housekeeping.Demanded() || l.Config.HousekeepingPeriod.Max == sim.Never)
}

func (l *housekeepingLoop) update(u source.Update) {
	if u.Op == source.OpAdd {
		l.add(u.Pods)
	} else {
		for _, from := range u.Pods {
			l.change(u.Op, from)
		}
	}
	l.consumed(u.Source)
	l.inputs.Wait()
}

// add stands for HandlePodAdditions. It does not consult the gate.
func (l *housekeepingLoop) add(batch []source.Pod) {
	load, cause := l.load(), l.thread.Kernel().Cause()
	l.pods.reserve(len(batch))
	for _, from := range l.admissionOrder(batch) {
		l.thread.Kernel().Because(cause)
		if from.Mirrors != 0 {
			l.mirrorChanged(from.Pod, false)
			continue
		}
		p := l.remember(from)
		p.failed = false
		switch {
		case p.state >= terminating:
			// Housekeeping restarts it, once its worker has finished.
			load.Add(from.Template)
			l.dueForCleanup()
		case from.Status.Phase.Terminal() || l.admit(p, &load) || from.Deleting():
			l.sync(p)
		default:
			l.dueForCleanup()
		}
	}
}

// change stands for HandlePodUpdates, HandlePodRemoves and HandlePodReconcile.
// None of them admits.
func (l *housekeepingLoop) change(op source.Op, from source.Pod) {
	switch {
	case from.Mirrors != 0 && op == source.OpReconcile:
		l.noteMirror(from.Pod, false)
	case from.Mirrors != 0:
		l.mirrorChanged(from.Pod, op == source.OpRemove)
	case op == source.OpReconcile:
		l.status.check(l.remember(from))
	case op == source.OpRemove:
		l.remove(from)
	default:
		l.sync(l.remember(from))
	}
}

func (l *housekeepingLoop) remove(from source.Pod) {
	p := l.pods.find(from.UID)
	l.forget(p)
	l.dueForCleanup()
	if l.mayKill(from.Source) {
		l.terminate(p, cri.Removed)
	} else if c := l.Runtime.Find(p.uid); c != nil {
		l.holdBack(c)
	}
}

func (l *housekeepingLoop) mirrorChanged(mirror *api.Pod, gone bool) {
	if p := l.noteMirror(mirror, gone); p != nil {
		l.sync(p)
	} else if !gone {
		l.dueForCleanup()
	}
}

// sync hands a known pod to its worker.
func (l *housekeepingLoop) sync(p *pod) {
	switch {
	case !p.desired:
	case p.spec.Deleting():
		l.terminate(p, cri.Deleted)
	case p.spec.Status.Phase.Terminal():
		l.terminate(p, cri.Ended(p.spec.Status.Phase))
	case p.refusal == "":
		l.dispatch(p)
	}
}

// retry stands for the kubelet's work queue, which the sync tick drains.
func (l *housekeepingLoop) retry(p *pod, wait sim.Latency) {
	p.resync.Stop()
	p.resync = l.thread.After(wait, func() {
		l.due = append(l.due, p)
		l.syncTick.Demand()
	})
}

func (l *housekeepingLoop) syncDue() {
	for _, p := range l.due {
		l.sync(p)
	}
	l.due = l.due[:0]
	l.syncTick.Idle()
	l.inputs.Wait()
}
