package source

import (
	"slices"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Buffer is the capacity of the channel to the sync loop.
const Buffer = 50

// PodConfig stands for config.PodConfig: a goroutine for each source, and one
// lock that covers a merge and all of its sends.
type PodConfig struct {
	thread  sim.Thread
	config  *timing.Config
	updates *sim.Chan[Update]
	marked  func()
	merger  merger
	// Refused is told of each reading of a static pod that [Refuses] turns down.
	Refused func(*api.Pod)

	registered Set
	inlets     []*inlet
	statics    []reader
	api        *apiReader

	holder  *inlet   // has the lock
	waiting []*inlet // blocked on the lock
	outbox  []Update // the holder's updates, of which sent have gone
	sent    int

	send, sendLater func()
	room            [1]Update // for outbox, which seldom holds more
	inletRoom       [3]*inlet
}

// inlet is one source's channel and merging goroutine.
type inlet struct {
	config  *PodConfig
	origin  *Origin
	thread  sim.Thread
	backlog []reading
	lock    func()
	room    [1]reading // for backlog, which seldom holds more
}

// reading is a source's full list or, if change is set, its last list with that change.
type reading struct {
	pods   Pods
	change *api.Change
	note   readNote
	// cause is its own event once it is reported, and what brought it until then.
	cause    sim.EventID
	reported bool
}

// NewPodConfig returns a config with no sources. marked is called when the merge
// first sees one.
func NewPodConfig(t sim.Thread, config *timing.Config, updates *sim.Chan[Update], marked func()) *PodConfig {
	c := &PodConfig{thread: t, config: config, updates: updates, marked: marked, merger: merger{
		incremental: config.SyncLoop == spec.LoopHousekeeping, emptySource: config.EmptySource, firstBatch: config.FirstBatch,
	}}
	c.send, c.sendLater, c.outbox, c.inlets = c.sendNext, c.afterSend, c.room[:0], c.inletRoom[:0]
	return c
}

// Register adds a source. A static one starts reading at once; the API source,
// whose pods are those of topic, waits for [PodConfig.WatchAPI]. If settled is
// set, the source has long since been read and merged.
func (c *PodConfig) Register(origin *Origin, topic *api.Topic, settled bool) {
	in := &inlet{config: c, origin: origin, thread: origin.Feed.Consumer.Thread()}
	in.lock, in.backlog = in.takeLock, in.room[:0]
	c.inlets = append(c.inlets, in)
	c.registered |= SetOf(origin.Kind)
	var pods Pods
	if origin.Kind == spec.SourceAPI {
		c.api = &apiReader{inlet: in}
		c.api.reflector.Init(origin.Feed, topic, c.api)
		c.api.reflector.Blocks = c.config.PodLifecycle == spec.LifecycleFull
		annotate.State(c.thread.Kernel(), origin.Feed.Name, "unread", sim.Waiting)
		if settled {
			pods = c.api.fill(c.api.reflector.Settle())
		}
	} else {
		r := newReader(in)
		c.statics = append(c.statics, r)
		pods = r.start(settled)
	}
	if settled {
		*c.merger.stored(origin.Kind) = pods
		c.merger.seen |= SetOf(origin.Kind)
	}
}

// WatchAPI starts the API source's reflector.
func (c *PodConfig) WatchAPI() { c.api.reflector.Start() }

// Registered is the sources that the kubelet was configured with.
func (c *PodConfig) Registered() Set { return c.registered }

// Seen is the sources from which the merge has begun a list.
func (c *PodConfig) Seen() Set { return c.merger.seen }

// Snapshot is a SET of the merged state as it stands.
func (c *PodConfig) Snapshot() Update { return c.merger.snapshot("") }

// Current reports whether all that the sources hold has been read and sent on.
func (c *PodConfig) Current() bool {
	return c.holder == nil && (c.api == nil || c.api.reflector.Current()) &&
		!slices.ContainsFunc(c.statics, func(r reader) bool { return !r.current() }) &&
		!slices.ContainsFunc(c.inlets, func(in *inlet) bool { return len(in.backlog) > 0 })
}

// offer hands the merging goroutine a full list. skipped counts bad manifests.
func (in *inlet) offer(pods Pods, skipped int) {
	in.enqueue(reading{pods: pods, note: noteOf(in.origin.Kind, pods, skipped)}, false)
}

// enqueue takes in a reading that has arrived. followed says that another may arrive with it. Today's
// API source reads them from its connection one at a time, as the merge takes them.
func (in *inlet) enqueue(r reading, followed bool) {
	c := in.config
	r.cause = c.thread.Kernel().Cause()
	in.backlog = append(in.backlog, r)
	last := len(in.backlog) - 1
	buffered := in.origin.Kind == spec.SourceAPI && c.config.PodLifecycle == spec.LifecycleFull
	switch {
	case last == 0 && buffered && (followed || in.thread.Paused()):
		in.thread.After(timing.Fixed(0), in.begin)
	case last == 0:
		in.begin()
	case !buffered || (last == 1 && c.holder == in):
		in.report(&in.backlog[last])
	}
}

func (in *inlet) begin() {
	in.report(&in.backlog[0])
	in.thread.After(in.config.config.Step, in.lock)
}

func (in *inlet) report(r *reading) {
	if !r.reported {
		in.thread.Kernel().Because(r.cause)
		r.cause, r.reported = sim.Emit(in.thread, sim.Kind(spec.SourceRead), in.origin.Feed.Name, r.note), true
	}
}

func (in *inlet) takeLock() {
	c := in.config
	if c.holder != nil {
		c.waiting = append(c.waiting, in)
		return
	}
	c.holder = in
	if len(in.backlog) > 1 {
		in.report(&in.backlog[1])
	}
	next, kind := &in.backlog[0], in.origin.Kind
	c.thread.Kernel().Because(next.cause)
	first := !c.merger.seen.Has(SetOf(kind))
	c.sent = 0
	if next.change != nil {
		c.outbox = c.merger.mergeChange(c.outbox[:0], kind, next.change)
	} else {
		c.outbox = c.merger.merge(c.outbox[:0], kind, next.pods)
	}
	if first {
		in.origin.EmitSeen(c.thread, c.registered&^c.merger.seen)
		c.marked()
	}
	c.afterSend()
}

// afterSend goes on to the next send, or lets go of the lock.
func (c *PodConfig) afterSend() {
	if c.sent < len(c.outbox) {
		c.thread.After(c.config.Step, c.send)
		return
	}
	in := c.holder
	c.holder, in.backlog = nil, in.backlog[:copy(in.backlog, in.backlog[1:])]
	if len(in.backlog) > 0 {
		c.waiting = append(c.waiting, in)
	}
	for _, w := range c.waiting {
		w.thread.After(c.config.Step, w.lock)
	}
	c.waiting = c.waiting[:0]
}

func (c *PodConfig) sendNext() {
	u := c.outbox[c.sent]
	c.sent++
	c.holder.origin.EmitSent(c.thread, u)
	c.updates.Send(c.thread, u, c.sendLater)
}
