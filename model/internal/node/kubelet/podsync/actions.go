package podsync

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
)

// action is what a sync has yet to do about one container.
type action struct {
	start bool
	// exit is its lastExit when the sync began.
	exit *cri.Exit
	// kill is why it is to be stopped, or "". killGrace is a probe's own, or zero.
	kill      cri.Reason
	killGrace time.Duration
}

// computeActions stands for computePodActions. It reports whether the whole pod is to be killed first.
func (p *pod) computeActions() (killPod bool) {
	for i := range p.containers {
		p.containers[i].action = action{exit: p.containers[i].lastExit()}
	}
	if p.record == nil || !p.sandboxUp {
		p.computeForNewSandbox()
		return true
	}
	initialized, failed := p.computeInitActions()
	if !initialized {
		return failed
	}
	kept := false
	for i := p.firstApp(); i < len(p.containers); i++ {
		c := &p.containers[i]
		if c.state == api.ContainerRunning {
			c.checkRunning()
		} else {
			c.start = c.shouldRestart(p.active)
		}
		kept = kept || c.start || (c.state == api.ContainerRunning && c.kill == "")
	}
	if !kept {
		for i := range p.containers {
			p.containers[i].start = false
		}
	}
	return !kept
}

// firstApp is the index of the first container that is not among the init containers.
func (p *pod) firstApp() int { return p.spec.Template.Main() }

func (p *pod) computeForNewSandbox() {
	policy, apps := p.spec.Template.Restart(), p.containers[p.firstApp():]
	if policy == api.RestartNever && slices.ContainsFunc(p.containers, func(c container) bool { return c.run != nil }) {
		return
	}
	hasInits := len(apps) < len(p.containers)
	for i := range apps {
		c := &apps[i]
		if policy != api.RestartOnFailure || !c.succeeded() {
			p.createSandbox, c.start = true, !hasInits
		}
	}
	if hasInits {
		p.containers[0].start = p.createSandbox
	}
}

func (c *container) succeeded() bool {
	return c.state == api.ContainerTerminated && c.run.ExitCode == 0
}

// shouldRestart stands for ShouldContainerBeRestarted.
func (c *container) shouldRestart(pod *api.Pod) bool {
	if pod.Deleting() {
		return false
	}
	return c.state == api.ContainerWaiting || (c.state == api.ContainerTerminated && c.definition(pod).Restart.After(c.run.ExitCode))
}

// checkRunning has a running container replaced if its image has changed, and killed if it has failed a probe.
func (c *container) checkRunning() {
	definition := c.definition(c.pod.active)
	if definition.Image != c.run.Spec.Image {
		c.kill, c.start = cri.Outdated, true
		return
	}
	for _, kind := range [...]probeType{liveness, startup} {
		if w := c.probers.of(kind); w.resultOf(c.run) == failure {
			c.kill, c.killGrace, c.start = cri.Unhealthy, w.Grace, definition.Restart != api.RestartNever
			return
		}
	}
}

// inSandbox reports whether the container has a run in the pod's newest sandbox.
func (c *container) inSandbox() bool { return c.run != nil && c.run.Sandbox == c.pod.record.Sandboxes }

// appsHaveBegun stands for HasAnyActiveRegularContainerStarted.
func (p *pod) appsHaveBegun() bool {
	return slices.ContainsFunc(p.containers[p.firstApp():], func(c container) bool { return c.inSandbox() })
}

// computeInitActions stands for computeInitContainerActions. It walks back from the last init
// container: the first that has run says what is next, and before that only sidecars matter.
func (p *pod) computeInitActions() (initialized, failed bool) {
	apps := p.firstApp()
	if apps == 0 {
		return true, false
	}
	initialized = p.appsHaveBegun()
	passed := initialized
	for i := apps - 1; i >= 0; i-- {
		c := &p.containers[i]
		sidecar, done := c.role() == api.Sidecar, false
		switch {
		case !c.inSandbox():
			c.start = c.start || (passed && sidecar)
			continue
		case passed && !sidecar:
			continue
		case c.state == api.ContainerRunning:
			done = sidecar && c.checkSidecar()
		case sidecar || c.state == api.ContainerWaiting:
			c.start = true
		case c.succeeded():
			done = true
		case !c.shouldRestart(p.active):
			return false, true
		default:
			c.start = true
		}
		switch {
		case done && i == apps-1:
			initialized = true
		case done && !passed:
			p.containers[i+1].start = true
		}
		passed = true
	}
	if !passed {
		p.containers[0].start = true
	}
	return initialized, false
}

// checkSidecar is checkRunning for a sidecar. It reports whether that has passed its startup probe.
func (c *container) checkSidecar() bool {
	if w := c.probers.of(startup); w != nil && w.resultOf(c.run) != success {
		if w.resultOf(c.run) == failure {
			c.kill, c.killGrace, c.start = cri.Unhealthy, w.Grace, true
		}
		return false
	}
	c.checkRunning()
	return true
}
