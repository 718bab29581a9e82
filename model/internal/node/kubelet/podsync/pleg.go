package podsync

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

const (
	relistPeriod = time.Second
	// relistCalls is the calls of a relist that finds a change: two lists, and two statuses.
	relistCalls = 4
)

// pleg stands for GenericPLEG and the pod cache. It relists only when a container has changed
// or a worker waits, since a relist could find nothing at any other time.
type pleg struct {
	// last is the time of the latest relist, counting those that were skipped.
	last  time.Duration
	timer sim.Timer
	// firstEnds is when the first relist will have inspected every pod. The loop does not wait for that.
	firstEnds time.Duration
	// owed has the pods that are listed for the next relist.
	owed []*pod
	// inspected counts those that the last one found changed, each of which put off the next.
	inspected int
	relist    func()
}

// change is what PLEG holds about one pod.
type change struct {
	listed bool
	// found is set once the loop has taken its events of the first relist.
	found bool
	// inspected is set once its worker has waited for that relist.
	inspected bool
	// unseen is set while the runtime differs from the pod cache, and died if a container has exited meanwhile.
	unseen, died bool
	changeCause  sim.EventID
	// collected is set while the pod cache still has what a collection has removed. Such events wake no worker.
	collected bool
	// sandboxUp is whether the pod cache has a sandbox that is ready.
	sandboxUp bool
	// fresh is set once the pod has been relisted by itself since its last sync.
	fresh bool
	// blocked is set while its worker waits in GetNewerThan.
	blocked bool
}

func (g *pleg) idle() bool { return len(g.owed) == 0 }

// firstRelist finds what earlier lives have left. Each of those pods gives an event.
func (l *Loop) firstRelist() {
	for _, record := range l.Runtime.Pods() {
		p := l.entry(source.Pod{Pod: record.Latest, Source: record.Source()})
		p.record = record
		for _, run := range record.Runs {
			switch {
			case run == nil:
			case run.Launched():
				run.AssumeStarted()
			default: // The first collection keeps one dead run of each container, and takes this for it.
				run.Before = nil
			}
		}
		p.observe()
	}
	if len(l.pods) > 0 || len(l.resting) > 0 {
		l.post(event{kind: foundAtStart})
	}
}

// syncFound takes the events of the first relist. Upstream has one for each container, among its other inputs, so some
// may be left for later: those that give a rejected pod a worker, or that have a stranger's dead containers removed.
func (l *Loop) syncFound() {
	left := false
	for _, p := range l.pods {
		switch {
		case p.record == nil || p.found:
		case (p.refusal != "" || (!p.desired && p.hasExited())) && l.Thread.Pick(timing.MapOrder, 2) == 1:
			left = true
		default:
			p.found = true
			p.handleSync()
			if p.hasExited() {
				p.cleanUpContainers()
			}
		}
	}
	if left {
		l.post(event{kind: foundAtStart})
	}
}

func (p *pod) hasExited() bool {
	return slices.ContainsFunc(p.containers, func(c container) bool { return c.state == api.ContainerTerminated })
}

// changed notes that the next relist will find news of the pod.
func (p *pod) changed(died bool) {
	p.unseen, p.died, p.changeCause = true, p.died || died, p.loop.Thread.Kernel().Cause()
	p.listForRelist()
}

func (p *pod) listForRelist() {
	if !p.listed {
		p.listed, p.loop.pleg.owed = true, append(p.loop.pleg.owed, p)
	}
	p.loop.scheduleRelist()
}

// scheduleRelist keeps the phase of a relist that was recent. That of an earlier one has drifted.
func (l *Loop) scheduleRelist() {
	g := &l.pleg
	if g.timer.Pending() {
		return
	}
	if g.relist == nil {
		g.relist = l.relist
	}
	cycle := timing.Shift(l.Config.RuntimeCalls(relistCalls), relistPeriod)
	wait := timing.Shift(cycle, max(g.last, g.firstEnds)-l.now())
	if wait.Min < 0 {
		wait = timing.Phase(cycle)
	} else if g.inspected > 1 && wait.Max != sim.Never {
		wait.Max += l.Config.RuntimeCalls(statusCalls * (g.inspected - 1)).Max
	}
	g.timer = l.Thread.After(wait, g.relist)
}

func (l *Loop) relist() {
	g := &l.pleg
	g.last, g.inspected = l.now(), 0
	for _, p := range g.owed {
		if p.unseen {
			g.inspected++
		}
		p.listed = false
		p.reconcileRecord()
	}
	clear(g.owed)
	g.owed = g.owed[:0]
}

// requestRelist stands for RequestPodRelist. It may have to wait while the other pods that have changed are inspected.
func (p *pod) requestRelist() {
	l := p.loop
	if !l.Config.OnDemandRelist {
		return
	}
	others := len(l.pleg.owed)
	if p.listed {
		others--
	}
	wait := l.Config.RuntimeCalls(relistCalls)
	wait.Max = l.Config.RuntimeCalls(relistCalls + statusCalls*others).Max
	l.Thread.After(wait, p.reconcileRecord)
}

// reconcileRecord brings the pod cache up to date, tells the loop, and lets the worker go on.
func (p *pod) reconcileRecord() {
	p.fresh = true
	if p.collected {
		p.observe()
	}
	if p.unseen {
		e := event{kind: podChanged, pod: p}
		if p.died {
			e.kind = containerDied
		}
		p.unseen, p.died = false, false
		p.observe()
		p.loop.Thread.Kernel().Because(p.changeCause)
		p.loop.post(e)
	}
	if p.blocked {
		p.blocked = false
		p.after(p.loop.Config.Step, (*pod).sync)
	}
}

// cacheIsFresh reports whether there has been a relist since the pod's last sync, as GetNewerThan
// demands. If there has not, the worker is blocked until the next.
func (p *pod) cacheIsFresh() bool {
	l := p.loop
	if left := l.pleg.firstEnds - l.now(); left > 0 && !p.inspected {
		p.awaitFirstRelist(timing.Fixed(left))
		return false
	}
	if p.fresh || (!p.wasJustResynced() && (p.lastSync < l.pleg.last || p.relistWasSkipped())) {
		return true
	}
	p.blocked = true
	p.listForRelist()
	return false
}

// awaitFirstRelist blocks the worker until its pod's turn or, if the runtime does not have that, until the end.
func (p *pod) awaitFirstRelist(left sim.Latency) {
	if p.record != nil {
		left = timing.Phase(left)
	}
	p.inspected = true
	p.after(left, (*pod).sync)
}

// relistWasSkipped reports whether a relist that found nothing has come since the pod's last sync.
// One comes every period, so the longer ago that was, the likelier it is.
func (p *pod) relistWasSkipped() bool {
	l, since := p.loop, p.loop.now()-p.lastSync
	if since >= relistPeriod {
		return !p.unseenSinceSync()
	}
	quiet := !l.pleg.timer.Pending() && l.now()-l.pleg.last > relistPeriod
	return quiet && l.Thread.Draw(sim.Latency{Site: timing.Jitter, Max: relistPeriod}) < since
}

// wasJustResynced reports whether one of the resyncs that are skipped has come since the last relist.
func (p *pod) wasJustResynced() bool {
	period := p.loop.Config.KubeletPeriod.Min
	due := p.started && !p.terminated && period != sim.Never && p.loop.now()-p.lastSync >= period
	return due && p.loop.Thread.Draw(sim.Latency{Site: timing.Jitter, Max: period}) > period-relistPeriod/2
}

// unseenSinceSync reports whether the pod cache lacks a container that the last sync started.
func (p *pod) unseenSinceSync() bool { return p.unseen && p.acted }

// observe stands for GetPodStatus.
func (p *pod) observe() {
	p.sandboxUp, p.collected = p.record != nil && p.record.SandboxReady, false
	for i := range p.containers {
		c := &p.containers[i]
		c.run, c.state = nil, api.ContainerWaiting
		if p.record != nil {
			c.run = p.record.Runs[i]
		}
		switch {
		case c.run == nil:
		case c.run.Gone:
			c.state = api.ContainerTerminated
		case c.run.Reported:
			c.state = api.ContainerRunning
		}
	}
}

// seenRunning is the opposite of isPodStatusCacheTerminal.
func (p *pod) seenRunning() bool {
	return p.sandboxUp || slices.ContainsFunc(p.containers, func(c container) bool { return c.state == api.ContainerRunning })
}

// running reports whether a list of the running pods would have this one.
func (p *pod) running() bool { return p.record != nil && p.record.Running() }
