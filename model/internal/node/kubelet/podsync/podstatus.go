package podsync

import (
	"cmp"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
)

// lastStatus is the status manager's copy or, failing that, the source's.
func (p *pod) lastStatus() *api.PodStatus {
	if p.cached {
		return &p.status
	}
	return &p.spec.Status
}

// generateStatus stands for generateAPIPodStatus. over says that no container is to run again.
func (p *pod) generateStatus(over bool) api.PodStatus {
	l, old, source := p.loop, p.lastStatus(), &p.active.Status
	statuses := l.scratch[:0]
	for i := range p.containers {
		statuses = append(statuses, p.containers[i].convertStatus(old.Container(i)))
	}
	l.scratch = statuses

	s := api.PodStatus{Phase: p.phase(statuses, over), Conditions: old.Conditions & (api.DisruptionTarget | api.Initialized)}
	if !s.Phase.Terminal() && old.Phase.Terminal() {
		s.Phase = old.Phase
	}
	if s.Phase == old.Phase {
		s.Reason = cmp.Or(old.Reason, source.Reason)
	}
	if p.deadline() <= l.now() {
		s.Phase, s.Reason = api.Failed, api.ReasonDeadlineExceeded
	}
	if source.Phase.Terminal() {
		s.Phase = source.Phase
	}

	for i := range p.containers {
		p.containers[i].addProbeResults(&statuses[i])
	}
	s.Containers = keep(statuses, old.Containers)
	if p.initialized(statuses) {
		s.Conditions |= api.Initialized
	}
	s.Conditions = s.Conditions.With(api.ReadyToStart, p.sandboxUp)
	p.generateReadyConditions(&s)
	if p.resizing() {
		s.Allocated = new(p.requests)
		s.Conditions = s.Conditions.With(api.ResizeDeferred, p.deferred && !over)
	}
	return s
}

// commonStatuses are those that every plain pod goes through.
var commonStatuses = [...][]api.ContainerStatus{
	{{}}, {{State: api.ContainerRunning, Started: true}}, {{State: api.ContainerRunning, Started: true, Ready: true}},
}

// keep returns a list like statuses that never changes. It shares one where it can.
func keep(statuses, old []api.ContainerStatus) []api.ContainerStatus {
	if slices.Equal(statuses, old) {
		return old
	}
	for _, common := range commonStatuses {
		if slices.Equal(statuses, common) {
			return common
		}
	}
	return slices.Clone(statuses)
}

// convertStatus stands for convertToAPIContainerStatuses.
func (c *container) convertStatus(old api.ContainerStatus) api.ContainerStatus {
	if c.run == nil {
		return c.missingStatus(old)
	}
	s := api.ContainerStatus{State: c.state, Restarts: max(c.run.Restarts, old.Restarts)}
	if exit := c.lastExit(); exit != nil {
		s.Exited, s.ExitCode, s.FinishedAt = true, exit.Code, exit.At
	} else { // The status remembers an exit of which the runtime has no record.
		s.Exited, s.ExitCode, s.FinishedAt = old.Exited, old.ExitCode, old.FinishedAt
	}
	if c.state == api.ContainerRunning && c.pod.loop.Config.KeepStatusOnRestart {
		s.Started = old.Started
	}
	if c.backedOff && c.shouldRestart(c.pod.active) && (c.role() == api.App || !c.succeeded()) {
		s.State = api.ContainerWaiting
	}
	return s
}

// missingStatus is that of a container of which the runtime has no record. If it was running,
// it counts as killed. An init container counts as done if any app has run.
func (c *container) missingStatus(s api.ContainerStatus) api.ContainerStatus {
	s.Ready, s.Started = false, false
	if s.State == api.ContainerRunning {
		s.State = api.ContainerWaiting
		if !s.Exited {
			s.Exited, s.ExitCode = true, cri.ExitKilled
		}
	}
	apps := c.pod.containers[c.pod.firstApp():]
	if c.role() == api.Init && s.State == api.ContainerWaiting && slices.ContainsFunc(apps, func(app container) bool { return app.run != nil }) {
		s.State, s.Exited, s.ExitCode = api.ContainerTerminated, true, 0
	}
	return s
}

// phase stands for getPhase.
func (p *pod) phase(statuses []api.ContainerStatus, over bool) api.Phase {
	var pending, running, restartable, failed bool
	for i, s := range statuses {
		c := &p.active.Template.Containers[i]
		stopped := s.State == api.ContainerTerminated || (s.State == api.ContainerWaiting && s.Exited)
		switch {
		case c.Role == api.Init && stopped && s.ExitCode != 0 && !c.Restart.After(s.ExitCode):
			return api.Failed
		case c.Role == api.Init:
			pending = pending || !stopped
		case s.State == api.ContainerRunning:
			running = true
			pending = pending || (c.Role == api.Sidecar && !s.Started && !p.appsHaveBegun())
		case !stopped:
			pending = true
		case c.Role == api.App:
			restartable = restartable || c.Restart.After(s.ExitCode)
			failed = failed || s.State != api.ContainerTerminated || s.ExitCode != 0
		}
	}
	switch {
	case pending:
		return api.Pending
	case running || (restartable && (!over || p.static())):
		return api.Running
	case failed:
		return api.Failed
	}
	return api.Succeeded
}

// initialized stands for GeneratePodInitializedCondition.
func (p *pod) initialized(statuses []api.ContainerStatus) bool {
	apps := p.firstApp()
	if slices.ContainsFunc(statuses[apps:], func(s api.ContainerStatus) bool { return s.State != api.ContainerWaiting }) {
		return true
	}
	for i, s := range statuses[:apps] {
		sidecar := p.containers[i].role() == api.Sidecar
		if (sidecar && !s.Started) || (!sidecar && !s.Ready) {
			return false
		}
	}
	return true
}

// generateReadyConditions stands for GenerateContainersReadyCondition and GeneratePodReadyCondition.
// Readiness gates count as open.
func (p *pod) generateReadyConditions(s *api.PodStatus) {
	ready := !s.Phase.Terminal()
	for i := range p.containers {
		ready = ready && (s.Container(i).Ready || p.containers[i].role() == api.Init)
	}
	s.Conditions = s.Conditions.With(api.ContainersReady|api.Ready, ready)
}
