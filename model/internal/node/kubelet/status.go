package kubelet

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
)

// statusRetry is the status manager's syncPeriod.
const statusRetry = 10 * time.Second

// report is what the status manager holds about one pod.
type report struct {
	// reported is the status that the API server had at version.
	reported api.PodStatus
	version  api.Version
	failed   bool // admission rejected the pod
	listed   bool // it is in the status manager's queue
	removed  bool // its final delete has been made
}

// heard notes the status in a version of the pod, or of its mirror.
func (r *report) heard(pod *api.Pod) {
	if pod.Version > r.version {
		r.reported, r.version = pod.Status, pod.Version
	}
}

// statusManager stands for status.Manager: one goroutine that writes each pod's
// status and confirms graceful deletions. It learns of containers directly, where
// upstream has the pod worker and the probe manager tell it.
type statusManager struct {
	kubelet *basic
	queue   []*pod
	busy    bool
	sent    statusWrite // the latest request; there is never more than one under way

	// Its methods, bound once.
	resume  func()
	replied func(api.Object, error)
}

type statusWrite struct {
	pod     *pod
	patch   api.SetPodStatus
	deletes bool
}

func (m *statusManager) idle() bool { return !m.busy }

// check queues a pod if the API server's view of it is out of date.
func (m *statusManager) check(p *pod) {
	if p.listed || !p.desired {
		return
	}
	if _, due := m.next(p); !due && !m.canBeDeleted(p) {
		return
	}
	p.listed, m.queue = true, append(m.queue, p)
	if !m.busy {
		if m.resume == nil {
			m.resume, m.replied = m.write, m.takeReply
		}
		m.busy = true
		m.kubelet.thread.After(m.kubelet.Config.Step, m.resume)
	}
}

// next stands for generateAPIPodStatus, and says whether the status is news.
func (m *statusManager) next(p *pod) (api.PodStatus, bool) {
	status := p.reported
	if status.Phase.Terminal() || (p.static() && m.kubelet.mirrorOf(p) == nil) {
		return status, false
	}
	c, main := m.kubelet.Runtime.Find(p.uid), status.Container(p.spec.Template.Main())
	if c != nil && c.Ready && c.ReadySince == api.LongAgo && !p.failed {
		status = api.ReadyStatus(p.spec.Template, api.LongAgo)
		return status, !status.Equal(&p.reported)
	}
	main.Ready = c != nil && c.Ready && !p.failed
	status.Conditions, status.ReadySince = status.Conditions.With(api.ContainersReady|api.Ready, main.Ready), 0
	if main.Ready {
		status.ReadySince = c.ReadySince
	}
	switch {
	case p.failed:
		status.Phase = api.Failed
	case c != nil && c.Started:
		status.Phase, main.Restarts = api.Running, m.kubelet.Runtime.Exits(p.uid).Count
		main.State, main.Started = api.ContainerRunning, true
		status.Conditions |= api.Initialized
	}
	status.SetContainer(p.spec.Template.Main(), main)
	return status, !status.Equal(&p.reported)
}

func (m *statusManager) canBeDeleted(p *pod) bool {
	return p.spec.Deleting() && !p.removed && p.state != syncing && p.state != terminating && m.kubelet.Runtime.Find(p.uid) == nil
}

// write makes one request for the pod at the head of the queue.
func (m *statusManager) write() {
	if len(m.queue) == 0 {
		m.busy = false
		return
	}
	k, p := m.kubelet, m.queue[0]
	p.listed, m.queue = false, m.queue[:copy(m.queue, m.queue[1:])]
	status, due := m.next(p)
	var request api.Request
	switch {
	case p.desired && due:
		target := p.spec.Pod
		if p.static() {
			target = k.mirrorOf(p)
		}
		request = api.PatchOf(&target.Meta, &m.sent.patch)
	case p.desired && m.canBeDeleted(p):
		request = api.DeleteByForce(&p.spec.Meta)
	default:
		m.write()
		return
	}
	m.sent = statusWrite{pod: p, patch: api.SetPodStatus{Status: status}, deletes: !due}
	k.Client.Call(k.thread, request, m.replied)
}

func (m *statusManager) takeReply(written api.Object, err error) {
	switch p := m.sent.pod; {
	case transient(err):
		m.check(p)
		m.kubelet.thread.After(timing.Fixed(statusRetry), m.resume)
		return
	case m.sent.deletes:
		p.removed = true
	case err == nil:
		p.heard(api.As[*api.Pod](written))
		m.check(p)
	}
	m.write()
}
