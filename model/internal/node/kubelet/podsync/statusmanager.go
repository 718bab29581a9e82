package podsync

import (
	"errors"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
)

// statusPeriod is the status manager's syncPeriod.
const statusPeriod = 10 * time.Second

// These answer a static pod's status that goes to the mirror of an earlier one.
var (
	errOtherClass = errors.New("status.qosClass is immutable")
	errRevival    = errors.New("a container that has ended for good must stay terminated")
)

// statusManager stands for the goroutine of status.Manager, which writes statuses one after
// another and confirms graceful deletions. A write that fails is tried again in the next
// batch, which any pod's new status or the tick brings about.
type statusManager struct {
	loop *Loop
	// unwritten has every pod whose version is past the one written, and maybe others.
	unwritten []*pod
	// batch is the present one, with each status as it was at the start. done have been dealt with.
	batch []statusWrite
	done  int
	began time.Duration
	// busy is set while the goroutine is not waiting. signalled and ticked are its channels.
	busy, signalled, ticked bool
	tick                    ticker
	write                   statusWrite

	// Its methods, bound once.
	run, onTick, unfetched func()
	fetched, patched       func(api.Object, error)
}

// statusWrite is the status that is on its way. As an [api.Patch] it stands for mergePodStatus.
type statusWrite struct {
	pod *pod
	// served is the object that the status was for when the batch began.
	served        *api.Pod
	status        api.PodStatus
	version       int
	podIsFinished bool
	// mayRun says that the pod could still have running containers, so its phase must not end yet.
	mayRun bool
}

// Apply implements [api.Patch].
func (w *statusWrite) Apply(object api.Object) bool {
	pod := api.As[*api.Pod](object)
	merged := w.mergedWith(&pod.Status)
	news := !merged.Equal(&pod.Status)
	pod.Status = merged
	return news
}

func (w *statusWrite) mergedWith(old *api.PodStatus) api.PodStatus {
	s := w.status
	ending := s.Phase.Terminal() && !old.Phase.Terminal()
	if !ending || w.mayRun {
		s.Conditions &^= api.DisruptionTarget
	}
	if old.Conditions&api.DisruptionTarget != 0 {
		s.Conditions |= api.DisruptionTarget | api.Reordered
	}
	if ending && w.mayRun {
		s.Phase, s.Reason = old.Phase, old.Reason
	}
	if s.Phase.Terminal() {
		s.Conditions &^= api.ContainersReady
		s.SetReady(false, w.pod.loop.wholeSecond(w.pod.loop.now()))
	}
	return s
}

func (m *statusManager) idle() bool {
	return !m.busy && (!m.tick.timer.Pending() || !slices.ContainsFunc(m.loop.pods, (*pod).awaitsTick))
}

// troubled reports whether a request could fail, or one that failed is yet to be made again.
func (m *statusManager) troubled() bool {
	return m.loop.Client != nil && (m.loop.Client.Troubled() || (!m.busy && len(m.unwritten) > 0))
}

// bump gives a pod's status a new version, and wakes the goroutine.
func (m *statusManager) bump(p *pod) {
	if m.loop.Client == nil {
		return
	}
	p.version++
	p.checked = nil
	m.list(p)
	m.signalled = m.busy // A goroutine that is waiting takes the signal at once, which leaves room for another.
	m.wake()
}

func (m *statusManager) list(p *pod) {
	if !p.behind {
		p.behind, m.unwritten = true, append(m.unwritten, p)
	}
}

func (m *statusManager) bind() {
	if m.run == nil {
		m.run, m.fetched, m.unfetched, m.patched = m.syncBatch, m.takeFetched, m.patchUnfetched, m.takePatched
		m.onTick = func() {
			m.ticked = true
			m.wake()
		}
	}
}

func (m *statusManager) wake() {
	if !m.busy {
		m.bind()
		m.busy = true
		m.loop.Thread.After(m.loop.Config.Step, m.run)
	}
}

// heard is told of a new version of a pod or of its mirror, which may call for work at the next tick.
func (m *statusManager) heard(p *pod) {
	if !m.tick.timer.Pending() && p.awaitsTick() {
		m.bind()
		m.tick.await(m.loop.Thread, m.onTick)
	}
}

// served is the kubelet's copy of the object that holds the pod's status, or nil.
func (p *pod) served() *api.Pod {
	if !p.static() {
		return p.spec.Pod
	}
	if m := p.translated(); m != nil {
		return m.Pod
	}
	return nil
}

// dueAtTick stands for needsUpdate and needsReconcile. A DisruptionTarget that is not the kubelet's makes it so for good.
func (p *pod) dueAtTick() bool {
	served := p.served()
	if !p.cached || served == nil {
		return false
	}
	if p.unwritten() {
		return true
	}
	status := served.Status
	status.Conditions &^= api.Reordered
	return p.desired && (canBeDeleted(served, p.podIsFinished) || !status.Equal(&p.status))
}

// awaitsTick is dueAtTick, less the work that would only find the same again.
func (p *pod) awaitsTick() bool { return p.checked != p.served() && p.dueAtTick() }

func canBeDeleted(pod *api.Pod, podIsFinished bool) bool {
	return podIsFinished && pod.Deleting() && pod.Mirrors == 0 && pod.Status.Phase.Terminal()
}

func (m *statusManager) syncBatch() {
	m.batch, m.done, m.began = m.batch[:0], 0, m.loop.now()
	if m.ticked {
		m.ticked = false
		for _, p := range m.loop.pods {
			if !p.dueAtTick() {
				continue
			}
			m.batch = append(m.batch, p.nextWrite())
			if !canBeDeleted(p.served(), p.podIsFinished) { // If this write fails, any later batch makes it again.
				p.markWritten(0)
				m.list(p)
			}
		}
	} else {
		for _, p := range m.unwritten {
			if p.unwritten() && (p.served() != nil || p.stray()) {
				m.batch = append(m.batch, p.nextWrite())
			}
		}
	}
	if m.loop.Client.Troubled() || slices.ContainsFunc(m.batch, statusWrite.orderMatters) {
		timing.Shuffle(m.loop.Thread, m.batch)
	}
	m.syncNext()
}

// stray reports whether it is a static pod that has been removed, and is no mirror's. Its status is
// still sent by name, and dropped if that is another's.
func (p *pod) stray() bool { return p.static() && !p.desired && p.translated() == nil }

func (p *pod) nextWrite() statusWrite {
	served := p.served()
	if served == nil {
		served = &api.Pod{Meta: api.Meta{Key: source.MirrorKey(p.loop.Client.Store(), p.spec.Pod)}}
	}
	return statusWrite{pod: p, served: served, status: p.status, version: p.version, podIsFinished: p.podIsFinished}
}

// syncNext stands for syncPod. While no request can fail, its GET only takes time: the patch is
// merged where it arrives, and tells as much. But a phase that must not end yet may be free to by the GET's reply.
func (m *statusManager) syncNext() {
	for m.done < len(m.batch) {
		m.write = m.batch[m.done]
		m.done++
		p := m.write.pod
		if !p.cached {
			continue
		}
		if p.static() || m.loop.Client.Troubled() || (m.write.status.Phase.Terminal() && p.mayRun()) {
			m.loop.Client.Call(m.loop.Thread, api.Get(m.write.served.Key), m.fetched)
		} else {
			m.loop.Thread.After(m.loop.Config.RoundTrip(), m.unfetched)
		}
		return
	}
	m.finishBatch()
}

// patchUnfetched makes up for the GET if a request has come to be able to fail meanwhile.
func (m *statusManager) patchUnfetched() {
	if !m.loop.Client.Troubled() {
		m.patch(m.write.pod.served())
		return
	}
	if stored := m.loop.Client.Store().Get(m.write.served.Key); stored != nil {
		m.takeFetched(stored, nil)
	} else {
		m.takeFetched(nil, api.ErrNotFound)
	}
}

func (m *statusManager) finishBatch() {
	// A tick that came while a request hung has been kept.
	if !m.ticked && !m.signalled && !m.tick.timer.Pending() && slices.ContainsFunc(m.unwritten, (*pod).awaitsTick) {
		m.ticked = m.tick.cameSince(m.loop.Thread, m.began)
	}
	for _, p := range m.unwritten {
		m.heard(p)
	}
	m.unwritten = slices.DeleteFunc(m.unwritten, func(p *pod) bool {
		p.behind = p.unwritten()
		return !p.behind
	})
	for i := range m.batch {
		m.heard(m.batch[i].pod)
	}
	clear(m.batch)
	m.busy, m.signalled = m.signalled || m.ticked, m.signalled && m.ticked
	if m.busy {
		m.syncBatch()
	}
}

// mayRun stands for PodCouldHaveRunningContainers. A mirror pod has no worker.
func (p *pod) mayRun() bool {
	if p.exists && !p.static() {
		return !p.terminated
	}
	return !p.loop.cleaned
}

// orderMatters reports whether it ends a pod. Upstream's batches are all in map order.
func (w statusWrite) orderMatters() bool { return w.podIsFinished || w.status.Phase.Terminal() }

func (m *statusManager) takeFetched(object api.Object, err error) {
	w := &m.write
	pod := api.As[*api.Pod](object)
	switch {
	case err != nil:
		m.takePatched(nil, err)
	case !w.pod.reportsTo(pod):
		m.takePatched(nil, api.ErrConflict)
	default:
		w.mayRun = w.pod.mayRun()
		merged := w.mergedWith(&pod.Status)
		if !merged.Equal(&pod.Status) {
			m.patch(pod)
		} else {
			m.takePatched(pod, nil)
		}
	}
}

func (m *statusManager) patch(pod *api.Pod) {
	m.write.mayRun = m.write.pod.mayRun()
	r := api.PatchOf(&pod.Meta, &m.write)
	if err := m.write.refusal(pod); err != nil {
		r.Backend = api.BackendFunc(func(api.Author, *api.Request) (api.Object, error) { return nil, err })
	}
	m.loop.Client.Call(m.loop.Thread, r, m.patched)
}

// refusal stands for the API server's validation, which only the status of a mirror pod can fail.
func (w *statusWrite) refusal(served *api.Pod) error {
	switch p := w.pod; {
	case !p.static():
	case w.status.Containers == nil && w.status.Reason == "": // All that it says is that the sandbox is ready.
	case p.loop.Config.InPlaceResize && served.Template.QOS() != p.spec.Template.QOS():
		return errOtherClass
	case w.status.Containers != nil && revives(served.Template, &served.Status, &w.status):
		return errRevival
	}
	return nil
}

func (m *statusManager) takePatched(object api.Object, err error) {
	w, p := &m.write, m.write.pod
	switch {
	case errors.Is(err, api.ErrNotFound), errors.Is(err, errOtherClass), errors.Is(err, errRevival):
		p.checked = p.served()
	case errors.Is(err, api.ErrConflict): // the name is another pod's now
		p.dropStatus()
		m.loop.DueForCleanup()
	case err != nil || !p.cached:
	default:
		pod := api.As[*api.Pod](object)
		p.markWritten(w.version)
		if canBeDeleted(pod, w.podIsFinished) {
			m.loop.Client.Call(m.loop.Thread, api.DeleteByForce(&pod.Meta), m.takeDeleted)
			return
		}
		// Only its status keeps a rejected pod from running, and a later look that meets a namesake drops that.
		if w.version == p.version && p.refusal == "" && (pod.Status.Phase.Terminal() || !w.status.Phase.Terminal()) {
			p.checked = p.served()
		}
	}
	m.syncNext()
}

func (m *statusManager) takeDeleted(_ api.Object, err error) {
	if err == nil {
		m.write.pod.dropStatus()
	}
	m.syncNext()
}
