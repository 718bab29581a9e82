package controller

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/annotate"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// cacheSyncPoll is the period at which WaitForCacheSync looks.
const cacheSyncPoll = 100 * time.Millisecond

// Loop is the usual [Controller]: informers, a work queue and workers.
type Loop struct {
	*Host
	Thread sim.Thread
	Queue  *clientgo.WorkQueue
	// Busy, unless nil, reports whether work outside the queue should keep a run going.
	Busy func() bool
	// Ungated, unless empty, is a kind whose syncs never wait for their own writes.
	Ungated spec.Kind
	// Started, unless nil, is called when the workers start.
	Started func()

	// informers is all that it reads, and own those of them that it does not share.
	informers, own []*clientgo.Informer
	// handlers has one for each of the last informers, which Run has yet to join.
	handlers []func(*clientgo.Notification)
	writes   ownWrites
	pool     Pool
	retries  int
	unsynced int // informers whose first list the workers are waiting for
}

// Syncer makes the syncs of one worker, and holds the state of the one under way.
type Syncer interface {
	// Read looks at the caches, and cannot wait.
	Read(*api.Key) Next
	// Act does the rest.
	Act(*api.Key) error
}

// Init prepares the workers. A sync that fails is retried with back-off, at most
// retries times if that is not zero.
func (l *Loop) Init(host *Host, workers, retries int, newSyncer func(*Worker) Syncer) {
	l.Host, l.Thread, l.retries = host, host.Process.Thread(), retries
	l.Queue = clientgo.NewWorkQueue(l.Thread, l.pool.Wake)
	l.Queue.Overlaps = host.Config.Queue == spec.QueueAtomicFIFO
	l.pool.Init(host, workers, l.Queue.Len, func(w *Worker) Task {
		w.writes = &l.writes
		return &queueTask{loop: l, syncer: newSyncer(w)}
	})
}

// queueTask stands for processNextWorkItem.
type queueTask struct {
	loop   *Loop
	syncer Syncer
	key    *api.Key
}

func (t *queueTask) Begin() Next {
	t.key = t.loop.Queue.Get()
	if t.loop.putOff(t.key) {
		t.loop.done(t.key, errStaleCache)
		return Done
	}
	next := t.syncer.Read(t.key)
	if next == Done {
		t.loop.done(t.key, nil)
	}
	return next
}

func (t *queueTask) Finish() { t.loop.done(t.key, t.syncer.Act(t.key)) }

func (l *Loop) done(key *api.Key, err error) {
	if err != nil && (l.retries == 0 || l.Queue.NumRequeues(key) < l.retries) {
		l.Queue.AddRateLimited(key)
	} else {
		l.Queue.Forget(key)
	}
	l.Queue.Done(key)
}

// Watch adds an informer: the manager's, if the controller may share that.
func (l *Loop) Watch(kind spec.Kind, handle func(*clientgo.Notification)) *clientgo.Informer {
	var inf *clientgo.Informer
	if l.Shared != nil {
		inf = l.Shared(kind)
	}
	if inf == nil {
		inf = l.newInformer(kind)
		l.own = append(l.own, inf)
	}
	if annotate.On(l.Thread.Kernel()) && kind != spec.KindNode && kind != api.KindLease {
		handle = l.believing(handle)
	}
	l.informers, l.handlers = append(l.informers, inf), append(l.handlers, handle)
	return inf
}

// believing has the trace told what the controller now believes, before a handler acts on it.
func (l *Loop) believing(handle func(*clientgo.Notification)) func(*clientgo.Notification) {
	return func(n *clientgo.Notification) {
		if now := api.Describe(n.New); now != api.Describe(n.Cached) {
			annotate.Belief(l.Thread.Kernel(), l.Thread.Name(), n.Key.Path, now)
		}
		handle(n)
	}
}

// Listen has the handlers that Watch was given hear of their caches. Run calls it.
func (l *Loop) Listen(settled bool) {
	handlers := l.handlers
	l.handlers = nil
	for i, inf := range l.informers[len(l.informers)-len(handlers):] {
		inf.AddHandler(settled, handlers[i])
	}
}

// Run starts the informers, and the workers either at once or when the caches
// have filled.
func (l *Loop) Run(settled bool, cacheSync spec.CacheSync) {
	l.Listen(settled)
	if settled || cacheSync != spec.CacheSyncWait {
		l.StartWorkers()
		return
	}
	l.unsynced = len(l.informers)
	for _, inf := range l.informers {
		inf.WhenSynced(l.synced)
	}
}

// StartWorkers ends the wait for the caches.
func (l *Loop) StartWorkers() {
	if l.pool.started {
		return
	}
	l.pool.Start()
	if l.Started != nil {
		l.Started()
	}
}

func (l *Loop) synced() {
	l.unsynced--
	if l.unsynced == 0 {
		l.Thread.After(timing.Phase(timing.Fixed(cacheSyncPoll)), l.StartWorkers)
	}
}

// Caches implements [Controller].
func (l *Loop) Caches() []api.Cache { return cachesOf(l.own) }

// Current implements [Controller].
func (l *Loop) Current() bool {
	return l.pool.started && !slices.ContainsFunc(l.informers, func(inf *clientgo.Informer) bool { return !inf.Current() })
}

// Idle implements [Controller].
func (l *Loop) Idle() bool {
	return l.Queue.Idle() && l.Client.Idle() && l.Current() && (l.Busy == nil || !l.Busy())
}

// Retrying implements [Controller].
func (l *Loop) Retrying(key *api.Key) bool { return l.Queue.Retrying(key) }

// Enqueue queues the object that a notification is about, unless it needs no sync.
func (l *Loop) Enqueue(n *clientgo.Notification) {
	if !n.Settled {
		l.Queue.Add(n.Key)
	}
}
