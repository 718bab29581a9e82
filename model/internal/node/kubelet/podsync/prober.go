package podsync

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
)

// restartGrace is how much older than the kubelet a container must be for its last status to be trusted.
const restartGrace = 10 * time.Second

type probeType uint8

const (
	readiness probeType = iota
	liveness
	startup
)

type result uint8

const (
	noResult result = iota
	unknown
	success
	failure
)

var probeTypes = [...]struct {
	kind    spec.ProbeKind
	initial result
	event   eventKind
}{
	readiness: {spec.ReadinessProbe, failure, readinessResult},
	liveness:  {spec.LivenessProbe, success, podChanged},
	startup:   {spec.StartupProbe, unknown, startupResult},
}

// probers has a container's probe workers by their type. Nil is none.
type probers [len(probeTypes)]*prober

func (all *probers) of(t probeType) *prober {
	if all == nil {
		return nil
	}
	return all[t]
}

func (all *probers) awake() bool {
	return all != nil && slices.ContainsFunc(all[:], func(w *prober) bool { return w != nil && (w.busy || w.ticker.timer.Pending()) })
}

// prober stands for a probe worker and its entry in a results manager. It skips the ticks
// at which it could only find the same again.
type prober struct {
	*spec.Probe
	probeType probeType
	container *container
	ticker    ticker
	// busy is set while it is not waiting for a tick, and triggered stands for manualTriggerCh.
	busy, triggered bool
	// stopped is set once it is no longer its container's.
	stopped bool

	// run is the one that it probes, or nil. result is about that.
	run    *cri.Run
	result result
	// onHold is set while it waits for the run to be replaced.
	onHold bool
	// last is what the latest probes found, streak of them in a row.
	last   result
	streak int
}

// resultOf is what the results manager has for a run. A nil prober has nothing.
func (w *prober) resultOf(run *cri.Run) result {
	if w == nil || w.run != run {
		return noResult
	}
	return w.result
}

// start stands for the beginning of worker.run. A new kubelet spreads its probes over a period.
func (w *prober) start() {
	l := w.container.pod.loop
	wait := l.Config.Step
	if w.Period > l.now()-l.born {
		wait = timing.Phase(timing.Fixed(w.Period))
	}
	w.busy = true
	l.Thread.After(wait, func() {
		w.ticker.origin = l.now()
		w.doProbe()
	})
}

// trigger has it probe at once, and count its period from then.
func (w *prober) trigger() {
	w.triggered = true
	if !w.busy {
		w.wait()
	}
}

// wait ends a pass.
func (w *prober) wait() {
	l := w.container.pod.loop
	w.busy = w.triggered
	if !w.triggered {
		w.wake()
		return
	}
	w.triggered, w.ticker.origin = false, l.now()
	w.ticker.timer.Stop()
	l.Thread.After(l.Config.Step, w.doProbe)
}

// wake asks for the next tick, if that could change anything.
func (w *prober) wake() {
	if !w.busy && !w.steady() {
		w.ticker.await(w.container.pod.loop.Thread, w.doProbe)
	}
}

func (w *prober) steady() bool {
	c := w.container
	status := c.pod.status.Container(c.index)
	switch {
	case w.dormant():
		return true
	case w.run != c.reported:
		return false
	case w.onHold:
		return true
	case status.State != api.ContainerRunning:
		return w.result == failure
	case w.outOfTurn(status) || w.run.Gone:
		return true
	}
	found := resultFor(w.run.Passes(probeTypes[w.probeType].kind))
	return w.result == found && w.last == found && w.streak >= w.threshold(found)
}

// dormant reports whether there is no container to probe.
func (w *prober) dormant() bool {
	p := w.container.pod
	return w.stopped || !p.cached || p.status.Phase.Terminal() || w.container.reported == nil
}

// outOfTurn says that a startup probe ends where the other two begin.
func (w *prober) outOfTurn(status api.ContainerStatus) bool {
	return status.Started == (w.probeType == startup)
}

func resultFor(passed bool) result {
	if passed {
		return success
	}
	return failure
}

func (w *prober) threshold(r result) int {
	if r == success {
		return w.SuccessThreshold
	}
	return w.FailureThreshold
}

func (w *prober) doProbe() {
	c, l := w.container, w.container.pod.loop
	if w.dormant() {
		w.wait()
		return
	}
	status := c.pod.status.Container(c.index)
	if w.run != c.reported {
		w.follow(c.reported, status)
	}
	switch {
	case w.onHold:
	case status.State != api.ContainerRunning:
		w.set(failure)
	case w.InitialDelay > 0 && l.now()-l.wholeSecond(w.run.StartedAt) < w.InitialDelay:
	case w.outOfTurn(status):
	default:
		w.busy = true
		l.Thread.After(l.Config.Runtime, w.probed)
		return
	}
	w.wait()
}

// follow takes up a run that is new to it.
func (w *prober) follow(run *cri.Run, status api.ContainerStatus) {
	l := w.container.pod.loop
	w.run, w.result, w.onHold = run, noResult, false
	if l.Config.KeepStatusOnRestart && w.probeType == startup && status.Started && w.container.role() == api.Sidecar {
		w.set(success)
	}
	if status.State != api.ContainerRunning || !l.trusts(run) {
		w.set(probeTypes[w.probeType].initial)
	}
}

// trusts reports whether a run keeps the status that an earlier life gave it.
func (l *Loop) trusts(run *cri.Run) bool {
	return l.Config.KeepStatusOnRestart && l.born != api.LongAgo && l.wholeSecond(run.StartedAt) < l.born-restartGrace
}

func (w *prober) probed() {
	if !w.stopped && !w.run.Gone { // A probe of a container that has exited is an error, and no result.
		w.count(resultFor(w.run.Probe(probeTypes[w.probeType].kind)))
	}
	w.wait()
}

func (w *prober) count(found result) {
	if found != w.last {
		w.last, w.streak = found, 0
	}
	w.streak++
	if w.streak < w.threshold(found) {
		return
	}
	if found == failure && w.result != failure {
		w.container.pod.emit(spec.ProbeFailed, "finds that ", " has failed its "+string(probeTypes[w.probeType].kind)+" probe")
	}
	w.set(found)
	if w.probeType == startup || (w.probeType == liveness && found == failure) {
		w.onHold, w.streak = true, 0
	}
}

// set stands for results.Manager.Set, which tells the loop of a change.
func (w *prober) set(r result) {
	if r == w.result {
		return
	}
	w.result = r
	if p := w.container.pod; w.probeType != liveness || r == failure {
		p.loop.post(event{kind: probeTypes[w.probeType].event, pod: p, run: w.run, passed: r == success})
	}
}
