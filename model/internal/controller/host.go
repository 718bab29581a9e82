// Package controller models the control plane's loops: the ReplicaSet,
// Deployment and service controllers, the scheduler and the garbage collector.
package controller

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// cacheSyncPoll is the period at which WaitForCacheSync looks.
const cacheSyncPoll = 100 * time.Millisecond

// Host is everything of a control-plane process that a restart leaves alone.
type Host struct {
	Config  *timing.Config
	Process *sim.Process
	// Workers is the part of Process that syncs run on.
	Workers *sim.Process
	Client  *api.Client
	// Feed returns the process's feed for a resource: the same one each time.
	Feed func(spec.Resource) *api.Feed
}

// Controller is one life of a control-plane process.
type Controller interface {
	// Informers lists its caches.
	Informers() []*clientgo.Informer
	// Current reports whether it is connected and has taken in every change.
	Current() bool
	// Idle reports whether it is Current and has no sync queued or under way.
	Idle() bool
	// Retrying reports whether a key is waiting out a retry.
	Retrying(*api.Key) bool
}

// base is a controller's informers, work queue and workers.
type base struct {
	*Host
	thread    sim.Thread
	informers []*clientgo.Informer
	queue     *clientgo.WorkQueue
	pool      pool
	syncer    syncer
	retries   int
	unsynced  int
}

// syncer is the two parts of a sync.
type syncer interface {
	// read looks at the caches, and cannot wait.
	read(*worker, *api.Key) sequel
	// act does the rest.
	act(*worker, *api.Key) error
}

// init prepares the workers. A sync that fails is retried with back-off, at most
// retries times if that is not zero.
func (b *base) init(host *Host, workers, retries int, syncer syncer) {
	b.Host, b.thread, b.syncer, b.retries = host, host.Process.Thread(), syncer, retries
	b.queue = clientgo.NewWorkQueue(b.thread, b.pool.wake)
	b.pool.init(host, workers, b)
}

func (b *base) pending() int { return b.queue.Len() }

func (b *base) begin(w *worker) sequel {
	w.key = b.queue.Get()
	next := b.syncer.read(w, w.key)
	if next == never {
		b.done(w.key, nil)
	}
	return next
}

func (b *base) serve(w *worker) { b.done(w.key, b.syncer.act(w, w.key)) }

func (b *base) done(key *api.Key, err error) {
	if err != nil && (b.retries == 0 || b.queue.NumRequeues(key) < b.retries) {
		b.queue.AddRateLimited(key)
	} else {
		b.queue.Forget(key)
	}
	b.queue.Done(key)
}

func (b *base) watch(kind spec.Kind, handle func(*clientgo.Notification)) *clientgo.Informer {
	inf := clientgo.NewInformer(b.Config, b.Feed(api.ResourceOf(kind)), b.Client.Store().Topic(kind), handle)
	b.informers = append(b.informers, inf)
	return inf
}

// run starts the informers, and the workers either at once or when the caches
// have filled.
func (b *base) run(settled bool, cacheSync spec.CacheSync) {
	wait := !settled && cacheSync == spec.CacheSyncWait
	for _, inf := range b.informers {
		if wait {
			b.unsynced++
			inf.OnSynced = b.synced
		}
		inf.Start(settled)
	}
	if !wait {
		b.pool.start()
	}
}

func (b *base) synced() {
	if b.unsynced--; b.unsynced == 0 {
		b.thread.After(timing.Phase(timing.Fixed(cacheSyncPoll)), b.pool.start)
	}
}

func (b *base) Informers() []*clientgo.Informer { return b.informers }

func (b *base) Current() bool {
	return b.pool.started && !slices.ContainsFunc(b.informers, func(inf *clientgo.Informer) bool { return !inf.Current() })
}

func (b *base) Idle() bool { return b.queue.Idle() && b.Client.Idle() && b.Current() }

func (b *base) Retrying(key *api.Key) bool { return b.queue.Retrying(key) }

// enqueue queues the object that a notice is about, unless it needs no sync.
func (b *base) enqueue(n *clientgo.Notification) {
	if !n.Settled {
		b.queue.Add(n.Key)
	}
}

// resolve stands for resolveControllerRef: the cached controller of an object.
func resolve[T api.Object](owners *clientgo.Informer, object api.Object) (owner T) {
	ref := object.Metadata().Controller()
	if ref.Key == nil || ref.Key.Kind != owners.Topic().Kind {
		return owner
	}
	if cached := owners.Get(ref.Key); cached != nil && cached.Metadata().UID == ref.UID {
		return api.As[T](cached)
	}
	return owner
}

// ignore reports a tombstone that a handler can do nothing with.
func (b *base) ignore(n *clientgo.Notification) {
	sim.Emit(b.thread, sim.Kind(spec.ControllerIgnored), n.Key.Path,
		sim.Text("cannot tell from a bare key whose pod that was, and does nothing"))
}
