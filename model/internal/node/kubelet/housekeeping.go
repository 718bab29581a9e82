package kubelet

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// orphanGrace is the grace of a container that has no worker.
const orphanGrace = time.Second

// handlePodCleanups stands for the housekeeping tick and HandlePodCleanups, which blocks
// the loop. It leaves out volumes, cgroups and dead containers.
func (l *housekeepingLoop) handlePodCleanups() {
	l.housekeeping.Idle()
	if !l.gate.open && l.Config.SourcesReady != spec.ReadyPerSource {
		l.holdBack(l.orphans()...)
		l.inputs.Wait()
		return
	}
	l.loop.After(l.Config.Runtime, l.cleanUp)
}

func (l *housekeepingLoop) cleanUp() {
	l.syncKnownPods()
	l.deleteOrphanedMirrors()
	orphans := slices.DeleteFunc(l.orphans(), func(c *cri.Container) bool { return !l.mayKill(c.Source) })
	unheard := l.sources.Registered() &^ l.gate.consumed
	if len(orphans) > 0 {
		sim.Emit(l.thread, sim.Kind(spec.KubeletSwept), l.thread.Name(), sweepNote{len(orphans), l.updates.Len(), unheard})
	}
	l.killOrphans(orphans, unheard, l.thread.Kernel().Cause())
}

// syncKnownPods ends the workers of pods that are no longer desired, forgets the
// finished ones, and starts workers for pods that lack one.
func (l *housekeepingLoop) syncKnownPods() {
	l.pods.drop(func(p *pod) bool { return !p.desired && (p.state == finished || p.state == noWorker) })
	for _, p := range l.pods.all {
		switch {
		case !p.desired && p.state == syncing && l.mayKill(p.spec.Source):
			l.terminate(p, cri.Removed)
		case p.refusal != "" && p.state == syncing:
			l.terminate(p, p.refusal)
		case (p.state == finished || p.state == noWorker) && p.runnable():
			p.state = noWorker
			l.dispatch(p)
		}
	}
}

// orphans lists the running containers that no worker looks after.
func (l *housekeepingLoop) orphans() (orphans []*cri.Container) {
	for uid, c := range l.Runtime.Containers {
		if p := l.pods.find(uid); (p == nil || p.state == noWorker) && !c.Stopping {
			orphans = append(orphans, c)
		}
	}
	return orphans
}

// killOrphans makes each kill a step of its own. A kill leaves no worker behind.
func (l *housekeepingLoop) killOrphans(orphans []*cri.Container, unheard source.Set, cause sim.EventID) {
	if len(orphans) == 0 {
		l.inputs.Wait()
		return
	}
	l.loop.After(l.Config.Step, func() {
		why := cri.Why{Reason: cri.Unknown, Unheard: unheard}
		if p := l.pods.find(orphans[0].Pod.UID); p != nil && p.refusal != "" {
			why = cri.Why{Reason: p.refusal}
		}
		l.thread.Kernel().Because(cause)
		l.Runtime.Stop(orphans[0], orphanGrace, why)
		l.killOrphans(orphans[1:], unheard, cause)
	})
}
