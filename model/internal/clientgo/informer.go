package clientgo

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Notification tells a handler of a change to the cache: upstream's OnAdd if Old is
// nil, OnDelete if New is nil, and otherwise OnUpdate. It is valid during the call only.
type Notification struct {
	Key *api.Key
	// Old is, for a delete, the object that the delta carried. A key-only
	// tombstone has neither Old nor New.
	Old, New api.Object
	// Cached is what the cache held before, for keeping indexes.
	Cached api.Object
	// Settled marks an object that was there, and dealt with, before the start.
	Settled bool
}

// Resync reports whether the notification repeats a version that was already cached.
func (n *Notification) Resync() bool {
	return n.Old != nil && n.New != nil && n.Old.Metadata().Version == n.New.Metadata().Version
}

// Informer stands for SharedIndexInformer: it pops a Stream into a cache, and calls
// its handlers after each change. They run at once, where upstream buffers for each.
type Informer struct {
	stream   Stream
	config   *timing.Config
	topic    *api.Topic
	cache    api.Table[api.Object]
	handlers []func(*Notification)
	// awaiting is those to be told once the first list has been handled.
	awaiting []func()
	// version is that of the newest change, list or bookmark to have reached the cache.
	version  api.Version
	bookmark sim.Timer

	busy         bool
	backlogged   bool    // the last pop left more in the queue
	popped       []Delta // taken from the queue and not yet in the cache
	notification Notification
	step         func()
}

// NewInformer returns an informer, which its first handler will start.
func NewInformer(config *timing.Config, feed *api.Feed, topic *api.Topic) *Informer {
	inf := &Informer{config: config, topic: topic}
	inf.step = inf.process
	inf.stream.Init(config.Queue, config.Tombstone, feed, topic, &inf.cache, inf.wake)
	return inf
}

// Late says that upstream's informer would have been running all along.
func (inf *Informer) Late() { inf.stream.reflector.late = true }

// AddHandler tells a handler of what is cached, and then of each change. A settled
// one has been there since before the start.
func (inf *Informer) AddHandler(settled bool, handle func(*Notification)) {
	inf.handlers = append(inf.handlers, handle)
	if len(inf.handlers) == 1 {
		inf.start(settled)
		return
	}
	inf.Replay(settled, handle)
}

// Replay tells a handler of each cached object, as if it had just been added.
func (inf *Informer) Replay(settled bool, handle func(*Notification)) {
	var n Notification
	for _, o := range inf.cache.Values() {
		if o != nil {
			n = Notification{Key: o.Metadata().Key, New: o, Settled: settled}
			handle(&n)
		}
	}
}

// WhenSynced calls fn once the first list has been handled, which may be at once.
func (inf *Informer) WhenSynced(fn func()) {
	inf.awaiting = append(inf.awaiting, fn)
	inf.announceSynced()
}

// start lists and watches or, if settled, begins with a full cache.
func (inf *Informer) start(settled bool) {
	period := inf.config.ObjectPeriod
	if inf.topic.Kind == spec.KindPod {
		period = inf.config.PodPeriod
	}
	if !settled {
		inf.stream.Start()
		inf.resyncEvery(period, period)
		return
	}
	for _, o := range inf.stream.Settle() {
		key := o.Metadata().Key
		*inf.cache.At(key) = o
		inf.notification = Notification{Key: key, New: o, Settled: true}
		inf.notify()
	}
	inf.resyncEvery(timing.Phase(period), period)
}

func (inf *Informer) resyncEvery(first, period sim.Latency) {
	if period.Max == sim.Never {
		return
	}
	wire := inf.stream.reflector.wire
	var resync func()
	resync = func() {
		wire.Kernel().Because(0)
		wire.After(period, resync)
		if inf.config.InformerResync == spec.ResyncRelist {
			inf.stream.reflector.Relist()
		} else if len(inf.popped) == 0 { // a resync needs the lock that a pop holds
			inf.stream.Queue.Resync()
			inf.wake()
		}
	}
	wire.After(first, resync)
}

// Get returns the cached object, or nil.
func (inf *Informer) Get(key *api.Key) api.Object { return inf.cache.Get(key) }

// Values lists the cached objects, with nils between.
func (inf *Informer) Values() []api.Object { return inf.cache.Values() }

// Reached reports whether LastStoreSyncResourceVersion is at least a version. A cache
// that has lost that change gets there with the next bookmark, which is played only then.
func (inf *Informer) Reached(version api.Version) bool {
	if inf.version >= version {
		return true
	}
	if inf.Current() && !inf.bookmark.Pending() {
		inf.bookmark = inf.stream.reflector.wire.After(timing.Phase(timing.Fixed(api.BookmarkPeriod)), func() {
			if inf.Current() {
				inf.version = max(inf.version, inf.stream.reflector.watch.Version())
			}
		})
	}
	return false
}

// Topic is what the cache should equal.
func (inf *Informer) Topic() *api.Topic { return inf.topic }

// Feed is the name of the informer's feed.
func (inf *Informer) Feed() string { return inf.stream.reflector.feed.Name }

// HasSynced reports whether the first list has reached the cache.
func (inf *Informer) HasSynced() bool { return inf.stream.HasSynced() && len(inf.awaiting) == 0 }

// Current reports whether every change sent so far has reached the cache.
func (inf *Informer) Current() bool { return !inf.busy && inf.stream.Current() }

func (inf *Informer) wake() {
	switch {
	case inf.busy:
	case len(inf.popped) > 0 || inf.stream.Queue.Len() > 0:
		inf.busy = true
		inf.stream.consumer.After(inf.config.Step, inf.step)
	default:
		inf.announceSynced()
	}
}

func (inf *Informer) announceSynced() {
	if len(inf.awaiting) == 0 || len(inf.popped) > 0 || !inf.stream.HasSynced() {
		return
	}
	awaiting := inf.awaiting
	inf.awaiting = nil
	for _, synced := range awaiting {
		synced()
	}
}

// process is one step of the informer's goroutine. Today a pop holds the queue's
// lock until the cache has every delta. In 2015 it let go first, so the
// reflector could run in between.
func (inf *Informer) process() {
	switch {
	case len(inf.popped) > 0:
		inf.apply(&inf.popped[0])
		inf.popped = inf.popped[1:]
	case inf.config.Queue == spec.QueueDeltaFIFO2015:
		inf.popped = inf.stream.Queue.Pop()
	default:
		inf.popAndApply()
		for drains := inf.outruns(); drains && inf.stream.Queue.Len() > 0; {
			inf.popAndApply()
		}
	}
	if len(inf.popped) == 0 && inf.stream.Queue.Len() == 0 {
		inf.version = max(inf.version, inf.stream.version)
	}
	inf.busy = false
	inf.announceSynced()
	inf.wake()
}

func (inf *Informer) popAndApply() {
	deltas := inf.stream.Queue.Pop()
	for i := range deltas {
		inf.apply(&deltas[i])
	}
}

// outruns decides, once for each backlog, whether all of it reaches the cache before any
// worker wakes. Were each pop a step of its own, that would hardly ever be so.
func (inf *Informer) outruns() bool {
	inOrder := inf.config.Queue == spec.QueueRealFIFO || inf.config.Queue == spec.QueueAtomicFIFO
	fresh := !inf.backlogged
	inf.backlogged = inf.stream.Queue.Len() > 0
	if !inOrder || !fresh || !inf.backlogged || inf.stream.consumer.Pick(timing.Jitter, 2) == 0 {
		return false
	}
	inf.backlogged = false
	return true
}

func (inf *Informer) apply(d *Delta) {
	inf.stream.Take(d)
	n, slot := &inf.notification, inf.cache.At(d.Key)
	n.Key, n.Old, n.New, n.Cached, n.Settled = d.Key, *slot, d.Object, *slot, false
	if d.Type == Deleted {
		n.Old, n.New = d.Object, nil
	}
	*slot = n.New
	if d.Type == Added || d.Type == Updated {
		inf.version = max(inf.version, d.Object.Metadata().Version)
	}
	inf.notify()
}

// notify tells the handlers of a change to the cache.
func (inf *Informer) notify() {
	for _, handle := range inf.handlers {
		handle(&inf.notification)
	}
}
