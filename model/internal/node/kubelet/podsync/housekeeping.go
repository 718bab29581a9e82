package podsync

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// listCalls is the calls that list the running pods.
const listCalls = 2

// handlePodCleanups stands for the housekeeping tick and HandlePodCleanups, which blocks
// the loop. It leaves out volumes and cgroups.
func (l *Loop) handlePodCleanups() {
	l.housekeeping.Idle()
	if l.GateOpen() || l.Config.SourcesReady == spec.ReadyPerSource {
		l.syncKnownPods()
		l.Thread.After(l.Config.RuntimeCalls(listCalls), l.cleanUp)
		return
	}
	var spared []*api.Pod
	for _, r := range l.resting {
		if !r.desired {
			spared = append(spared, r.Pod)
		}
	}
	for _, p := range l.pods {
		if !p.exists && p.running() {
			spared = append(spared, p.spec.Pod)
		}
	}
	l.HoldBack(spared...)
	l.Inputs.Wait()
}

// Cleaning draws how long an update must wait for one of the cleanups that are skipped. Most find none under way.
func (l *Loop) Cleaning() time.Duration {
	period, longest := l.Config.HousekeepingPeriod.Max, l.Config.RuntimeCalls(listCalls).Max
	if period == sim.Never || longest == sim.Never || l.now() < l.nextCleaning || l.housekeeping.Demanded() || !l.GateOpen() {
		return 0
	}
	l.nextCleaning = l.now() + 2*longest
	return l.Thread.Draw(sim.Latency{Site: timing.Jitter, Min: min(longest-period, 0), Max: longest})
}

func (l *Loop) syncKnownPods() {
	l.cleaned = true
	l.rouseUnclaimed()
	for _, p := range l.pods {
		if !p.desired || p.restartRequested {
			p.syncKnownPod()
		}
	}
}

func (l *Loop) cleanUp() {
	var mirrors []*mirror
	if l.GateOpen() {
		mirrors = slices.Clone(l.mirrors)
	}
	l.deleteMirrors(mirrors)
}

// syncKnownPod stands for removeTerminatedWorker, and the removal of a pod's status and allocation.
func (p *pod) syncKnownPod() {
	if !p.loop.MayKill(p.spec.Source) {
		return
	}
	if !p.desired {
		p.free()
		p.dropStatus()
	}
	switch {
	case !p.exists || p.orphan:
	case p.finished || (!p.desired && !p.started && !p.busy):
		p.worker = worker{}
		p.queued.Stop()
		if p.desired {
			p.awaitDeadline()
		}
	case !p.desired:
		p.deleted = true
		if !p.terminating {
			p.terminate(cri.Removed)
			p.requeue()
		}
	}
}

// deleteMirrors deletes by name those that are orphans when their turn comes, and goes on with the
// cleanup. The next does so again, until the kubelet has heard that they are gone.
func (l *Loop) deleteMirrors(mirrors []*mirror) {
	i := slices.IndexFunc(mirrors, l.isOrphan)
	if i < 0 {
		l.restartPods()
		l.killOrphans()
		l.dropUnused()
		l.Inputs.Wait()
		return
	}
	l.call(api.Delete(mirrors[i].Key, api.Force(0)), func(error) {
		l.DueForCleanup()
		l.deleteMirrors(mirrors[i+1:])
	})
}

// call sends a request about a mirror pod.
func (l *Loop) call(r api.Request, done func(error)) {
	l.calls++
	l.Client.Call(l.Thread, r, func(_ api.Object, err error) {
		l.calls--
		done(err)
	})
}

// restartPods gives a worker to each pod that lacks one and is to run, with no admission, or is to be deleted.
func (l *Loop) restartPods() {
	for _, p := range l.pods {
		switch {
		case p.exists || !p.desired:
		case !p.inactive():
			p.update(createPod, "")
		case p.spec.Deleting() && p.spec.Status.Phase.Terminal() && !p.running():
			p.update(killPod, cri.Deleted)
		}
	}
}

// killOrphans stops the pods that run with no worker, and has what is left of the others collected.
func (l *Loop) killOrphans() {
	var orphans []*pod
	for _, p := range l.pods {
		switch {
		case p.exists || p.record == nil || !l.MayKill(p.spec.Source):
		case p.running():
			orphans = append(orphans, p)
		case p.static() || p.desired:
			l.collector.await(l.Thread, l.collect)
		default: // No source can give this UID again, so the time of its collection is of no account.
			p.removeRecord()
			p.observe()
		}
	}
	if len(orphans) == 0 {
		return
	}
	unheard := l.Swept(len(orphans))
	for _, p := range orphans {
		why := cri.Why{Reason: cri.Unknown, Unheard: unheard}
		if p.desired && p.refusal != "" {
			why = cri.Why{Reason: p.refusal}
		}
		p.killOrphan(why)
	}
}
