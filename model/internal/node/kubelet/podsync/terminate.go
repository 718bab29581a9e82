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
	// minimumGrace is the least time that the runtime gets to stop a container.
	minimumGrace = 2 * time.Second
	// statusCalls is the calls that fetch a pod's status.
	statusCalls = 4
)

// syncTerminatingPod stands for SyncTerminatingPod. Nothing interrupts it, so a later and
// shorter grace changes nothing.
func (p *pod) syncTerminatingPod() {
	status := p.generateStatus(false)
	if p.preempted {
		status.Phase, status.Reason = api.Failed, api.ReasonPreempting
		status.Conditions |= api.DisruptionTarget
	}
	p.setStatus(status)
	p.stopVitalProbers()
	p.killPod(cmp.Or(p.grace, p.active.Template.Grace), p.why, (*pod).fetchLastStatus)
}

func (p *pod) fetchLastStatus() {
	p.after(p.loop.Config.RuntimeCalls(statusCalls), (*pod).completeTerminating)
}

func (p *pod) completeTerminating() {
	p.removeProbers()
	p.observe()
	p.setStatus(p.generateStatus(true))
	p.terminated, p.preempted = true, false
	if p.onTerminated != nil {
		p.onTerminated()
	}
	if p.static() {
		p.loop.DueForCleanup()
	}
	p.requeue()
	p.completeWork()
}

// syncTerminatedPod stands for SyncTerminatedPod.
func (p *pod) syncTerminatedPod() {
	p.meetRemoval()
	p.setStatus(p.generateStatus(true))
	p.terminateStatus()
	p.finish()
}

// killOrphan gives a worker to a pod that only the runtime knows. If the pod's definition reaches
// that before it has begun, it stops the pod as any other.
func (p *pod) killOrphan(why cri.Why) {
	p.makeWorker()
	p.orphan, p.terminating, p.deleted, p.busy, p.why, p.grace = true, true, true, true, why, leastGrace
	p.cause = p.loop.Thread.Kernel().Cause()
	p.after(p.loop.Config.Step, func(p *pod) {
		p.orphan = p.pending == nil
		if p.orphan {
			p.syncTerminatingRuntimePod()
		} else {
			p.startSync()
		}
	})
}

// syncTerminatingRuntimePod runs no hook, tells no preemption that waits for it, and leaves no worker behind.
func (p *pod) syncTerminatingRuntimePod() {
	p.observe()
	p.killPod(leastGrace, p.why, func(p *pod) {
		p.worker = worker{}
		p.loop.DueForCleanup()
		if p.desired {
			p.loop.collector.await(p.loop.Thread, p.loop.collect)
		}
	})
}

// killPod stops the containers that the pod cache has as running, side by side, and then the sandbox.
func (p *pod) killPod(grace time.Duration, why cri.Why, then func(*pod)) {
	p.stopped, p.killed = (*pod).stopSandbox, then
	for i := range p.containers {
		if c := &p.containers[i]; c.state == api.ContainerRunning {
			c.stop.stage = stopBegun
		}
	}
	for i := range p.containers {
		if c := &p.containers[i]; c.stop.stage == stopBegun {
			own := why
			own.Reason, c.kill = cmp.Or(c.kill, why.Reason), ""
			c.killContainer(grace, own, true)
		}
	}
	if p.stops == 0 {
		p.after(p.loop.Config.Runtime, p.stopped)
	}
}

func (p *pod) stopSandbox() {
	if p.running() {
		p.record.StopSandbox(cmp.Or(p.why, cri.Why{Reason: cri.Sandboxed}))
		p.changed(true)
	}
	p.killed(p)
}

// stop is the progress of one call of killContainer.
type stop struct {
	stage stopStage
	// whole says that the pod is being killed, so that a sidecar waits its turn.
	whole bool
	// grace is what is left of it. since is when the wait for its turn began.
	grace, since time.Duration
	why          *cri.Why
	timer        sim.Timer
}

type stopStage uint8

const (
	notStopping stopStage = iota
	stopBegun
	stopAwaitsTurn
	stopCalled
)

// killContainer runs the container's preStop hook, waits for its turn, and stops it.
func (c *container) killContainer(grace time.Duration, why cri.Why, whole bool) {
	p, hook := c.pod, c.handlers().PreStop
	p.stops++
	c.stop = stop{stage: stopBegun, whole: whole, grace: grace, why: &why}
	if hook == nil || grace <= 0 || p.orphan {
		c.waitForTurn()
		return
	}
	p.emit(spec.PodPreStop, "runs a preStop hook of ", "")
	l, began := p.loop, p.loop.now()
	l.Thread.After(timing.Shift(timing.Phase(l.Config.Runtime), min(hook.Sleep, grace)), func() {
		c.stop.grace -= (l.now() - began).Truncate(time.Second)
		c.waitForTurn()
	})
}

func (c *container) waitForTurn() {
	l := c.pod.loop
	c.stop.since = l.now()
	if c.stop.grace <= 0 || c.hasTurn() {
		c.takeTurn()
		return
	}
	c.stop.stage, c.stop.timer = stopAwaitsTurn, l.Thread.After(timing.Fixed(c.stop.grace), c.takeTurn)
}

// hasTurn stands for terminationOrdering: a sidecar follows the apps, and the sidecar after it.
func (c *container) hasTurn() bool {
	if !c.stop.whole || c.pod.orphan || c.role() != api.Sidecar {
		return true
	}
	later := c.pod.containers[c.index+1:]
	next := slices.IndexFunc(later, func(other container) bool { return other.role() == api.Sidecar })
	if next >= 0 && later[next].stop.stage != notStopping {
		return false
	}
	return !slices.ContainsFunc(later, func(other container) bool { return other.role() == api.App && other.stop.stage != notStopping })
}

func (c *container) takeTurn() {
	l := c.pod.loop
	c.stop.timer.Stop()
	c.stop.stage = stopBegun
	c.stop.grace -= (l.now() - c.stop.since).Truncate(time.Second)
	l.Thread.After(l.Config.Runtime, c.callStop)
}

func (c *container) callStop() {
	if c.run == nil || c.run.Gone {
		c.stopReturned()
		return
	}
	c.stop.stage = stopCalled
	c.run.StopCall(c.pod.loop.Thread, max(c.stop.grace, minimumGrace), *c.stop.why)
}

func (c *container) stopReturned() {
	p, wait := c.pod, c.pod.loop.Config.Step
	if c.stop.whole {
		wait = p.loop.Config.Runtime
	}
	c.stop = stop{}
	for i := range p.containers {
		if other := &p.containers[i]; other.stop.stage == stopAwaitsTurn && other.hasTurn() {
			other.takeTurn()
		}
	}
	p.stops--
	if p.stops == 0 {
		p.after(wait, p.stopped)
	}
}
