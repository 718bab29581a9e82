package podsync

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
)

// settledVersion counts the statuses that a plain pod has had by the time that it is ready.
const settledVersion = 4

// report is what the status manager holds about one pod.
type report struct {
	// cached is set while it has a status for the pod.
	cached bool
	status api.PodStatus
	// version counts the changes to status, and written is the last that the API server has had. A static
	// pod's is kept with its mirror.
	version, written int
	// dropped is when the last status was.
	dropped time.Duration
	// podIsFinished is set once the pod's worker is done, which allows its final delete.
	podIsFinished bool
	// behind is set while it is among the status manager's unwritten pods.
	behind bool
	// checked is the version of the pod, or of its mirror, that the kubelet knew when the API
	// server was last found to have the status, or not to have the pod.
	checked *api.Pod
}

// setStatus stands for SetPodStatus, for a status that was generated from the pod cache.
func (p *pod) setStatus(status api.PodStatus) {
	if revives(p.spec.Template, p.statusBefore(), &status) {
		return
	}
	for i := range p.containers {
		p.containers[i].reported = p.containers[i].run
	}
	status.Observed = generationsPast(p.active)
	p.storeStatus(status, p.active.Deleting())
}

// statusBefore is what a new status follows. For a static pod's first, that is the mirror's, even an earlier pod's.
func (p *pod) statusBefore() *api.PodStatus {
	if m := p.mirror(); !p.cached && m != nil {
		return &m.Status
	}
	return p.lastStatus()
}

func generationsPast(pod *api.Pod) int32 { return int32(max(pod.Generation-1, 0)) }

// revives stands for checkContainerStateTransition: a container that is not to run again stays terminated.
func revives(t *api.Template, before, status *api.PodStatus) bool {
	if t.Restart() == api.RestartAlways {
		return false
	}
	for i, old := range before.Containers[:min(len(before.Containers), len(t.Containers))] {
		ended := old.State == api.ContainerTerminated && !t.Containers[i].Restart.After(old.ExitCode)
		if ended && status.Container(i).State != api.ContainerTerminated {
			return true
		}
	}
	return false
}

// storeStatus stands for updateStatusInternal. It dates the status's conditions.
func (p *pod) storeStatus(status api.PodStatus, force bool) {
	l, old := p.loop, p.statusBefore()
	ready := status.Ready()
	status.Observed = max(status.Observed, old.Observed)
	status.Conditions = status.Conditions.With(api.Ready, old.Ready())
	status.Acknowledged, status.StartTime, status.ReadySince, status.UnreadySince = true, old.StartTime, old.ReadySince, old.UnreadySince
	if !old.Acknowledged {
		status.StartTime = l.now()
	}
	status.SetReady(ready, l.wholeSecond(l.now()))
	switch {
	case status.Containers == nil: // A rejection has no conditions.
		status.UnreadySince = 0
	case !ready && status.UnreadySince == 0:
		status.UnreadySince = l.wholeSecond(l.now())
	}

	// A first status that the API server has already, and a forced one, matter only as requests that can fail.
	served, changed := p.served(), p.cached && !status.Equal(&p.status)
	if !p.cached {
		force, changed = true, served == nil || !status.Equal(&served.Status)
	}
	first := !p.cached
	if first && p.written > 0 && l.status.tick.cameSince(l.Thread, p.dropped) {
		p.written = 0
	}
	p.cached, p.status = true, status
	if changed || (force && l.status.troubled()) {
		l.status.bump(p)
	} else if first {
		p.version++
		if p.unwritten() {
			p.markWritten(p.version)
		}
	}
	p.wakeProbers()
}

// sandboxReady stands for OnPodSandboxReady.
func (p *pod) sandboxReady() {
	status := *p.lastStatus()
	status.Conditions |= api.ReadyToStart
	p.storeStatus(status, false)
}

// setContainerReadiness stands for SetContainerReadiness, which does not wait for the pod's worker.
func (p *pod) setContainerReadiness(run *cri.Run, ready bool) {
	if !p.reports(run) {
		return
	}
	status, container := p.status, p.status.Container(run.Index)
	container.Ready = ready
	status.SetContainer(run.Index, container)
	p.generateReadyConditions(&status)
	p.storeStatus(status, false)
}

// setContainerStartup stands for SetContainerStartup.
func (p *pod) setContainerStartup(run *cri.Run, started bool) {
	if !p.reports(run) {
		return
	}
	status, container := p.status, p.status.Container(run.Index)
	container.Started = started
	status.SetContainer(run.Index, container)
	p.storeStatus(status, false)
}

func (p *pod) reports(run *cri.Run) bool {
	return p.desired && p.cached && p.containers[run.Index].reported == run
}

// terminateStatus stands for TerminatePod. The containers that were next to run count as killed.
func (p *pod) terminateStatus() {
	status := *p.lastStatus()
	apps, initialized := p.firstApp(), p.hadInitialized()
	lastInit := apps - 1
	for lastInit > 0 && !hasRun(status.Container(lastInit)) {
		lastInit--
	}
	for i := range status.Containers { // There are none if the last status was refused, after a cleanup had dropped the one before.
		due := i <= lastInit || (i >= apps && initialized)
		if s := status.Container(i); due && s.State != api.ContainerTerminated {
			status.SetContainer(i, api.ContainerStatus{State: api.ContainerTerminated, Restarts: s.Restarts, Exited: true, ExitCode: cri.ExitKilled})
		}
	}
	if !p.static() && !status.Phase.Terminal() {
		status.Phase = api.Failed
	}
	p.podIsFinished = true
	p.storeStatus(status, false)
	p.loop.status.bump(p)
}

func hasRun(s api.ContainerStatus) bool { return s.State != api.ContainerWaiting || s.Exited }

// hadInitialized stands for hasPodInitialized. It goes by the source's status, which a static pod lacks.
func (p *pod) hadInitialized() bool {
	apps, status := p.firstApp(), &p.active.Status
	if apps == 0 || slices.ContainsFunc(status.Containers[min(apps, len(status.Containers)):], hasRun) {
		return true
	}
	last := status.Container(apps - 1)
	if p.containers[apps-1].role() == api.Sidecar {
		return last.Started
	}
	return last.Exited && last.ExitCode == 0
}

// unwritten reports whether the status is of a later version than the API server has had.
func (p *pod) unwritten() bool {
	if m := p.translated(); m != nil {
		return m.written < p.version
	}
	return p.written < p.version
}

func (p *pod) markWritten(version int) {
	if m := p.translated(); m != nil {
		m.written = version
	} else {
		p.written = version
	}
}

// dropStatus stands for deletePodStatus. The version written is kept until a tick finds no status,
// so the first few of a status that is made again before then are not sent.
func (p *pod) dropStatus() {
	if p.cached {
		p.report = report{behind: p.behind, written: p.written, dropped: p.loop.now()}
	}
}
