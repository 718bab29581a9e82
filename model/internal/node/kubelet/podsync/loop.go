// Package podsync models what today's kubelet does with the pods that its sources give it:
// admission, pod workers, probes, PLEG and the status manager.
package podsync

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// syncPeriod is the period of the sync tick.
	syncPeriod = time.Second
	// eventBuffer is that of PLEG's channel.
	eventBuffer = 1000
)

// bootCalls is the runtime calls that a kubelet makes before it starts its timers.
const bootCalls = 3

// runtimeUp is how long a new sync loop sleeps before the runtime has been found ready.
var runtimeUp = sim.Latency{Site: timing.Jitter, Min: 100 * time.Millisecond, Max: 300 * time.Millisecond}

// Host is the life of a kubelet that a [Loop] runs in.
type Host struct {
	Config *timing.Config
	Thread sim.Thread
	// Inputs is the sync loop's select, which has the sources' channel already. A pause of the
	// loop holds that alone, so a handler that has begun runs to its end.
	Inputs *sim.Select
	// Client is nil if the kubelet runs standalone.
	Client  *api.Client
	Runtime *cri.Runtime
	Frame
}

// Frame is the rest of the kubelet: its readiness gate, and its informers.
type Frame interface {
	// GateOpen stands for sourcesReady.AllReady, and MayKill reads the gate for one source's pods.
	GateOpen() bool
	MayKill(spec.Source) bool
	// Consumed stands for sourcesReady.AddSource.
	Consumed(spec.Source)
	// HoldBack reports that the gate has put off the kill of some pods.
	HoldBack(...*api.Pod)
	// Swept reports that a cleanup has found orphans, and returns the sources that it had not heard from.
	Swept(orphans int) source.Set
	// Reject reports that a pod has been turned down.
	Reject(*api.Pod, cri.Reason)

	// HasServices reports whether it has listed Services, which go into a container's environment.
	HasServices() bool
	// CachedNode is the informer's copy, or nil.
	CachedNode() *api.Node
	// Room is that of the newest Node heard of, which may be one that was Fetched.
	Room() *api.Room
	Fetched(*api.Node)
	// NewMirror makes the API object that stands for a static pod. The cached Node, which must be there, owns it.
	NewMirror(source.Pod) *api.Pod
}

// Loop stands for syncLoopIteration, and holds all that its handlers share.
type Loop struct {
	Host
	// born is when this life began: api.LongAgo for a settled one.
	born time.Duration

	pods []*pod    // in the order in which they were heard of
	uids []api.UID // of pods, side by side so that a search stays in the cache
	// resting has the other pods.
	resting     []resting
	restingUIDs []api.UID
	mirrors     []*mirror

	// handling is the source of the update that the loop is busy with.
	handling spec.Source
	events   *sim.Chan[event]
	// housekeeping and syncTick are nil while the kubelet boots.
	housekeeping *sim.Ticker
	syncTick     *sim.Ticker
	due          []*pod // whose time in the work queue has come
	// cleaned stands for podsSynced: it is set by the first cleanup.
	cleaned bool
	// nextCleaning is the earliest time at which an update can meet another idle cleanup.
	nextCleaning time.Duration
	// freed has the pods whose allocations are left in the checkpoint alone.
	freed []source.Pod
	// workers counts those that have been made.
	workers int
	// calls counts the requests about mirror pods that await a reply.
	calls int

	pleg      pleg
	status    statusManager
	backoffs  []backoff
	resizes   resizeQueue
	collector ticker
	scratch   []api.ContainerStatus
	// room keeps the first few pods beside the loop in memory.
	room struct {
		pods [4]*pod
		uids [4]api.UID
	}
}

// event is what the loop takes from PLEG, from a prober or from a timer of the allocation manager.
type event struct {
	kind eventKind
	pod  *pod
	// run and passed are a probe's.
	run    *cri.Run
	passed bool
}

type eventKind uint8

const (
	podChanged eventKind = iota
	containerDied
	readinessResult
	startupResult
	resizesDue
	// foundAtStart stands for all the events of the first relist.
	foundAtStart
)

// Settled returns the loop of a kubelet that has long been running these pods.
func Settled(h Host, pods []source.Pod) *Loop {
	l := newLoop(h, api.LongAgo)
	l.cleaned = true
	l.startTimers()
	l.resting, l.restingUIDs = make([]resting, 0, len(pods)), make([]api.UID, 0, len(pods))
	for _, from := range pods {
		if from.Mirrors != 0 {
			continue
		}
		l.believe(from.Pod)
		if l.canRest(from) {
			l.rest(resting{from.Pod, true})
			continue
		}
		p := l.add(from)
		p.recallRuntime()
		p.recallWorker()
	}
	for _, from := range pods {
		if from.Mirrors != 0 {
			l.mirrors = append(l.mirrors, &mirror{from.Pod, l.mirrored(from.Pod), settledVersion})
		}
	}
	l.Inputs.Wait()
	return l
}

// Start returns the loop of a new kubelet. It reads the checkpoint of the last, unless that is nil.
func Start(h Host, last *Loop) *Loop {
	l := newLoop(h, h.Thread.Kernel().Elapsed())
	if last != nil {
		l.restoreAllocations(last)
	}
	l.firstRelist()
	l.Thread.After(timing.Fixed(0), l.boot) // which a kubelet that is born paused puts off
	return l
}

func (l *Loop) boot() {
	l.Thread.After(l.Config.RuntimeCalls(bootCalls), func() {
		found := len(l.pods) + len(l.resting)
		l.born, l.pleg.firstEnds = l.now(), l.now()+l.Thread.Draw(l.Config.RuntimeCalls(listCalls+statusCalls*found))
		l.startTimers()
		l.housekeeping.Demand()
		l.Thread.After(runtimeUp, l.Inputs.Wait)
	})
}

func (l *Loop) startTimers() {
	fresh := l.born != api.LongAgo
	l.housekeeping = l.Inputs.Ticker(l.Config.HousekeepingPeriod, fresh, l.handlePodCleanups)
	l.syncTick = l.Inputs.Ticker(timing.Fixed(syncPeriod), fresh, l.syncDue)
	l.status.tick = ticker{period: statusPeriod, origin: l.born}
	l.collector = ticker{period: collectPeriod, origin: l.born, drift: min(l.Config.RuntimeCalls(collectCalls).Max, collectPeriod)}
}

func newLoop(h Host, born time.Duration) *Loop {
	l := &Loop{Host: h, born: born}
	l.pods, l.uids = l.room.pods[:0], l.room.uids[:0]
	l.events = sim.Receive(h.Inputs, eventBuffer, l.take)
	l.pleg.last, l.pleg.firstEnds, l.status.loop = born, born, l
	h.Runtime.KeepRecords(l.runChanged)
	h.Runtime.HealthChanged = l.healthChanged
	return l
}

// recallRuntime is for a pod that has been running since before the start.
func (p *pod) recallRuntime() {
	p.allocate(p.spec.Template.Requests)
	p.record = p.loop.Runtime.Pod(p.uid)
	p.observe()
}

// recallWorker is for one that this life has long since synced.
func (p *pod) recallWorker() {
	from := p.spec
	p.desired = true
	p.worker = worker{exists: true, started: true, holdsName: p.static(), active: from.Pod, lastSync: api.LongAgo}
	p.report = report{cached: true, status: api.ReadyStatus(from.Template, api.LongAgo), version: settledVersion}
	if !p.static() {
		p.written = settledVersion
	}
	for i := range p.containers {
		p.containers[i].reported = p.containers[i].run
	}
	if from.Template.Details != nil {
		p.addProbers(true)
		p.awaitDeadline()
	}
}

// DueForCleanup hears that there may be something to kill or forget.
func (l *Loop) DueForCleanup() {
	if l.housekeeping != nil {
		l.housekeeping.Demand()
	}
}

// Idle reports whether the loop and all that it drives have dealt with what they have been told.
func (l *Loop) Idle() bool {
	cleaning := l.housekeeping == nil || (l.housekeeping.Demanded() && l.Config.HousekeepingPeriod.Max != sim.Never)
	return !cleaning && l.calls == 0 && len(l.due) == 0 && l.events.Len() == 0 && l.pleg.idle() && l.status.idle() &&
		!slices.ContainsFunc(l.pods, (*pod).expectant)
}

func (l *Loop) now() time.Duration { return l.Thread.Kernel().Elapsed() }

// wholeSecond is a time as the API holds it.
func (l *Loop) wholeSecond(t time.Duration) time.Duration {
	return l.Config.WholeSecond(l.Thread, t)
}

// post sends the loop an event. A full channel drops it.
func (l *Loop) post(e event) {
	if l.events.Len() < eventBuffer {
		l.events.Send(l.Thread, e, nil)
	}
}

func (l *Loop) take(e event) {
	switch e.kind {
	case resizesDue:
		l.retryResizes(l.Inputs.Wait)
		return
	case foundAtStart:
		l.syncFound()
		l.Inputs.Wait()
		return
	case readinessResult:
		e.pod.setContainerReadiness(e.run, e.passed)
	case startupResult:
		e.pod.setContainerStartup(e.run, e.passed)
	case podChanged, containerDied:
	}
	e.pod.handleSync()
	if e.kind == containerDied {
		e.pod.cleanUpContainers()
	}
	l.Inputs.Wait()
}

func (l *Loop) syncDue() {
	for _, p := range l.due {
		p.handleSync()
	}
	l.due = l.due[:0]
	l.syncTick.Idle()
	l.Inputs.Wait()
}

// runChanged hears at once of a container's start, readiness and exit. It stands for the
// return of a blocking call, and for what PLEG and the probers will find.
func (l *Loop) runChanged(run *cri.Run) {
	if !l.Thread.Alive() {
		return
	}
	p := l.find(run.Pod.UID)
	c := &p.containers[run.Index]
	if run.Ready && !run.Gone {
		p.healthChanged(*c)
		return
	}
	p.changed(run.Gone)
	if l.Thread.Paused() { // The worker's next call takes its time after the pause.
		l.Thread.After(timing.Fixed(0), func() { c.callReturned(run) })
		return
	}
	c.callReturned(run)
}

// callReturned lets the worker go on, if it is blocked in the run's start or stop.
func (c *container) callReturned(run *cri.Run) {
	if c.pod.starting == run {
		c.pod.startReturned()
	}
	if run.Gone && c.stop.stage == stopCalled {
		c.stopReturned()
	}
}

func (l *Loop) healthChanged(uid api.UID) {
	if !l.Thread.Alive() {
		return
	}
	p := l.find(uid)
	if p == nil {
		return
	}
	unaffected := func(c container) bool {
		return c.run == nil || c.run.Gone || !p.cached || p.status.Container(c.index).Ready == c.run.Passes(spec.ReadinessProbe)
	}
	p.healthChanged(slices.DeleteFunc(slices.Clone(p.containers), unaffected)...)
}
