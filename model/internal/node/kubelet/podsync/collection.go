package podsync

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

const (
	// collectPeriod is ContainerGCPeriod, and collectCalls the lists that a collection makes.
	collectPeriod = time.Minute
	collectCalls  = 3
)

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
	for i, run := range p.record.Runs {
		if run != nil && p.terminated {
			p.containers[i].removed = run
		}
	}
	removed := p.record.RemoveExited()
	switch {
	case removed && p.terminated && p.static():
		p.awaitEmptying()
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
			p.awaitEmptying()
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

// meetRemoval draws whether the pod's last relist fell within a removal of its containers: that of the loop, or one
// of the collections that are skipped. Both take the newest run first, so the one before it passes for the last.
func (p *pod) meetRemoval() {
	l := p.loop
	for i := range p.containers {
		c := &p.containers[i]
		run, within := c.run, collectPeriod
		if run == nil {
			run, within = c.removed, relistPeriod
		}
		if run == nil || run.Before == nil || run.Before.Code == run.ExitCode || !p.contentIsUnwanted() {
			continue
		}
		if l.Thread.Draw(sim.Latency{Site: timing.Jitter, Max: within}) < l.Config.Runtime.Max {
			c.run, c.state = new(*run), api.ContainerTerminated
			c.run.ExitCode, c.run.FinishedAt, c.run.Before = run.Before.Code, run.Before.At, nil
		}
	}
}

func (p *pod) removeRecord() {
	p.loop.Runtime.RemovePod(p.record)
	p.record = nil
}

// awaitEmptying leaves what has been removed in the pod cache until the next relist. A static pod that comes back meanwhile finds its old runs.
func (p *pod) awaitEmptying() {
	p.collected = true
	p.listForRelist()
}
