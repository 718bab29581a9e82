package podsync

import (
	"cmp"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// addProbers stands for prober.Manager.AddPod. Settled ones have long been passing.
func (p *pod) addProbers(settled bool) {
	for i := range p.containers {
		c := &p.containers[i]
		h := c.handlers()
		for t, probe := range [...]*spec.Probe{readiness: h.Readiness, liveness: h.Liveness, startup: h.Startup} {
			if probe != nil && c.probers.of(probeType(t)) == nil {
				c.addProber(probeType(t), probe, settled)
			}
		}
	}
}

func (c *container) addProber(t probeType, probe *spec.Probe, settled bool) {
	if c.probers == nil {
		c.probers = new(probers)
	}
	w := &prober{Probe: probe, probeType: t, container: c, ticker: ticker{period: probe.Period, origin: api.LongAgo}}
	c.probers[t] = w
	if settled {
		w.run, w.result, w.last, w.streak, w.onHold = c.run, success, success, probe.SuccessThreshold, t == startup
		return
	}
	w.start()
}

func (c *container) stopProber(t probeType) {
	if w := c.probers.of(t); w != nil {
		w.stopped, c.probers[t] = true, nil
		w.ticker.timer.Stop()
	}
}

// stopVitalProbers stands for StopLivenessAndStartup, which passes over sidecars.
func (p *pod) stopVitalProbers() {
	for i := range p.containers {
		c := &p.containers[i]
		if c.role() == api.App {
			c.stopProber(liveness)
			c.stopProber(startup)
		}
		if w := c.probers.of(readiness); w != nil && w.Exec && p.loop.Config.ExecProbesStop {
			w.stopped = true // It runs in the context of the sync that has been cancelled, and keeps its result.
		}
	}
}

// removeProbers stands for RemovePod.
func (p *pod) removeProbers() {
	for i := range p.containers {
		for t := range probeTypes {
			p.containers[i].stopProber(probeType(t))
		}
	}
}

func (p *pod) wakeProbers() {
	for i := range p.containers {
		for t := range probeTypes {
			if w := p.containers[i].probers.of(probeType(t)); w != nil {
				w.wake()
			}
		}
	}
}

// spins reports whether each sync of the pod brings about another. The prober of a container that
// has ended for good reports a failure and exits, and the sync that follows makes it again.
func (p *pod) spins() bool {
	return p.started && !p.terminating && slices.ContainsFunc(p.containers, func(c container) bool {
		if c.probers == nil || c.state != api.ContainerTerminated || c.shouldRestart(p.active) {
			return false
		}
		w := cmp.Or(c.probers[startup], c.probers[readiness], c.probers[liveness]) // AddPod stops at the first that it has
		return w.resultOf(c.run) == failure && !w.onHold
	})
}

// healthChanged hears that a probe could find something new in some containers. One with no
// readiness probe is ready just while one would pass, so for that the loop is told at once.
func (p *pod) healthChanged(changed ...container) {
	p.wakeProbers()
	unprobed := func(c container) bool { return c.role() != api.Init && c.handlers().Readiness == nil }
	if p.running() && slices.ContainsFunc(changed, unprobed) {
		p.loop.post(event{kind: podChanged, pod: p})
	}
}

// addProbeResults stands for prober.Manager.UpdatePodStatus.
func (c *container) addProbeResults(s *api.ContainerStatus) {
	s.Started = s.State == api.ContainerRunning && c.hasStarted(s.Started)
	switch {
	case c.role() == api.Init:
		s.Ready = s.State == api.ContainerTerminated && s.ExitCode == 0
	case !s.Started:
	case c.handlers().Readiness == nil:
		s.Ready = c.run.Passes(spec.ReadinessProbe)
	default:
		s.Ready = c.isReady()
	}
}

// hasStarted stands for isContainerStarted. kept is what the last status says, if that is to be trusted.
func (c *container) hasStarted(kept bool) bool {
	w := c.probers.of(startup)
	if r := w.resultOf(c.run); r != noResult {
		return r == success
	}
	return kept || w == nil
}

// isReady is for a container with a readiness probe. Until a new kubelet has made its
// prober, it passes for one that has none.
func (c *container) isReady() bool {
	w := c.probers.of(readiness)
	r := w.resultOf(c.run)
	if r == success {
		return true
	}
	if w != nil {
		w.trigger()
	}
	if c.pod.loop.trusts(c.run) { // setReadyStateOnKubeletRestart
		return r == noResult && c.pod.active.Status.Ready()
	}
	return w == nil
}
