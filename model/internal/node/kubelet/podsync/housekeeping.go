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

const (
	// listCalls is the calls that list the running pods.
	listCalls = 2
	// collectPeriod is ContainerGCPeriod, and collectCalls the lists that a collection makes.
	collectPeriod = time.Minute
	collectCalls  = 3
)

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
		p.allocated = false
		p.dropStatus()
	}
	switch {
	case !p.exists || p.orphan:
	case p.finished || (!p.desired && !p.started && !p.busy):
		p.worker = worker{}
		p.queued.Stop()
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

// contentIsUnwanted stands for ShouldPodContentBeRemoved.
func (p *pod) contentIsUnwanted() bool {
	if p.exists {
		return p.evicted || (p.deleted && p.terminated)
	}
	return p.loop.cleaned
}

// cleanUpContainers stands for cleanUpContainersInPod.
func (p *pod) cleanUpContainers() {
	if p.record == nil || !p.contentIsUnwanted() {
		return
	}
	removed := p.record.RemoveExited()
	switch {
	case removed && p.terminated: // The events would wake nothing.
		p.observe()
	case removed:
		p.changed(false)
	}
}

// collect stands for the garbage collection of containers and sandboxes. It keeps one dead run
// of each container, and takes a run that is still starting for that one. Of a preempted pod it keeps none.
func (l *Loop) collect() {
	for _, p := range slices.Clone(l.pods) {
		if p.starting != nil {
			p.starting.Before = nil
		}
		if p.record != nil && !p.exists && l.cleaned && !p.running() {
			p.removeRecord()
		}
		if run := p.starting; run != nil && run.Launched() && !run.Started && p.evicted && l.GateOpen() {
			run.Kill(p.why)
		}
		if p.exists && l.GateOpen() {
			p.cleanUpContainers()
		}
		if p.evicted && !p.terminated { // The loop, which would remove its dead containers, may be waiting for it.
			l.collector.await(l.Thread, l.collect)
		}
	}
	l.dropUnused()
}

// meetCollection draws whether the pod's last relist fell within one of the collections that are skipped.
// That removes a deleted pod's newest run first, so the one before it passes for the last.
func (p *pod) meetCollection() {
	l := p.loop
	for i := range p.containers {
		c := &p.containers[i]
		if !p.deleted || c.run == nil || c.run.Before == nil || c.run.Before.Code == c.run.ExitCode {
			continue
		}
		if l.Thread.Draw(sim.Latency{Site: timing.Jitter, Max: collectPeriod}) < l.Config.Runtime.Max {
			c.run = new(*c.run)
			c.run.ExitCode, c.run.FinishedAt, c.run.Before = c.run.Before.Code, c.run.Before.At, nil
		}
	}
}

func (p *pod) removeRecord() {
	p.loop.Runtime.RemovePod(p.record)
	p.record = nil
	p.observe()
}
