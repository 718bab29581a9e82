package controller

import (
	"errors"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/scenarios/spec"
)

const garbageWorkers = 20

// GarbageCollector stands for the garbage collector: a graph of owners built from
// informers, and workers that check an object and its owners live before acting.
type GarbageCollector struct {
	base
	caches     map[spec.Kind]*clientgo.Informer
	dependents map[api.UID][]*api.Key
}

// StartGarbageCollector runs a new garbage collector. It always waits for its
// caches, since it came later than that fix.
func StartGarbageCollector(host *Host) *GarbageCollector {
	gc := &GarbageCollector{caches: map[spec.Kind]*clientgo.Informer{}, dependents: map[api.UID][]*api.Key{}}
	gc.init(host, garbageWorkers, 0, gc)
	for _, topic := range host.Client.Store().Topics() {
		if topic.Kind != spec.KindNode {
			gc.caches[topic.Kind] = gc.watch(topic.Kind, gc.changed)
		}
	}
	gc.run(false, spec.CacheSyncWait)
	return gc
}

// Discover starts watching a kind, if that is new.
func (gc *GarbageCollector) Discover(kind spec.Kind) {
	if kind != spec.KindNode && gc.caches[kind] == nil {
		gc.caches[kind] = gc.watch(kind, gc.changed)
		gc.caches[kind].Start(false)
	}
}

// cached is the object with that key and UID in the graph, or nil.
func (gc *GarbageCollector) cached(key *api.Key, uid api.UID) *api.Meta {
	if cache := gc.caches[key.Kind]; cache != nil && cache.Get(key) != nil {
		if m := cache.Get(key).Metadata(); uid == 0 || m.UID == uid {
			return m
		}
	}
	return nil
}

// changed stands for GraphBuilder.processGraphChanges.
func (gc *GarbageCollector) changed(n *clientgo.Notification) {
	was, is := &api.Meta{}, &api.Meta{}
	if n.Cached != nil {
		was = n.Cached.Metadata()
	}
	if n.New != nil {
		is = n.New.Metadata()
	}
	if was.UID != is.UID || !slices.Equal(was.Owners, is.Owners) {
		gc.relink(n.Key, was, is)
	}
	if was.UID != is.UID {
		gc.enqueueAll(gc.dependents[was.UID])
	}
	if is.Deleting() && is.Has(api.ForegroundFinalizer) {
		gc.enqueueAll(gc.dependents[is.UID])
	}
	if is.Deleting() && (is.Has(api.ForegroundFinalizer) || is.Has(api.OrphanFinalizer)) {
		gc.queue.Add(n.Key)
	}
}

func (gc *GarbageCollector) relink(key *api.Key, was, is *api.Meta) {
	for _, o := range was.Owners {
		gc.dependents[o.UID] = slices.DeleteFunc(gc.dependents[o.UID], func(k *api.Key) bool { return k == key })
		if owner := gc.cached(o.Key, o.UID); owner != nil && owner.Deleting() {
			gc.queue.Add(o.Key)
		}
	}
	for _, o := range is.Owners {
		gc.dependents[o.UID] = append(gc.dependents[o.UID], key)
		if owner := gc.cached(o.Key, o.UID); owner == nil || owner.Deleting() {
			gc.queue.Add(key)
		}
	}
}

func (gc *GarbageCollector) enqueueAll(keys []*api.Key) {
	for _, key := range keys {
		gc.queue.Add(key)
	}
}

// read and act stand for attemptToDeleteItem and attemptToOrphanWorker.
func (gc *GarbageCollector) read(_ *worker, key *api.Key) sequel {
	if m := gc.cached(key, 0); m == nil || (!m.Deleting() && gc.ownersLive(m)) {
		return never
	}
	return atOnce
}

func (gc *GarbageCollector) act(w *worker, key *api.Key) error {
	live, err := w.call(api.Get(key))
	if err != nil {
		return unlessGone(err)
	}
	m := live.Metadata()
	switch {
	case !m.Deleting():
		return gc.collect(w, m)
	case m.Has(api.OrphanFinalizer):
		for _, dependent := range slices.Clone(gc.dependents[m.UID]) {
			if d := gc.cached(dependent, 0); d != nil {
				if err := disown(w, d, m.UID); err != nil {
					return err
				}
			}
		}
		return release(w, m, api.OrphanFinalizer)
	case m.Has(api.ForegroundFinalizer) && !gc.blocked(m):
		return release(w, m, api.ForegroundFinalizer)
	}
	return nil
}

// ownersLive reports whether the graph has every owner, none of them going.
func (gc *GarbageCollector) ownersLive(m *api.Meta) bool {
	return !slices.ContainsFunc(m.Owners, func(o api.Owner) bool {
		owner := gc.cached(o.Key, o.UID)
		return owner == nil || owner.Deleting()
	})
}

func (gc *GarbageCollector) blocked(owner *api.Meta) bool {
	return slices.ContainsFunc(gc.dependents[owner.UID], func(key *api.Key) bool {
		return slices.ContainsFunc(gc.cached(key, 0).Owners, func(o api.Owner) bool { return o.UID == owner.UID && o.Blocks })
	})
}

// collect deletes an object that has owners but no solid one. One solid owner
// keeps it, and it then loses its references to the others.
func (gc *GarbageCollector) collect(w *worker, m *api.Meta) error {
	var unsound []api.UID
	cascade := spec.Background
	for _, o := range m.Owners {
		owner, err := w.call(api.Get(o.Key))
		switch {
		case err != nil && !errors.Is(err, api.ErrNotFound):
			return err
		case err != nil || owner.Metadata().UID != o.UID:
			unsound = append(unsound, o.UID)
		case owner.Metadata().Deleting() && owner.Metadata().Has(api.ForegroundFinalizer):
			unsound = append(unsound, o.UID)
			if len(gc.dependents[m.UID]) > 0 {
				cascade = spec.Foreground
			}
		}
	}
	if len(unsound) > 0 && len(unsound) == len(m.Owners) {
		_, err := w.call(api.Delete(m.Key, api.DeleteOptions{UID: m.UID, Cascade: cascade}))
		return unlessGone(err)
	}
	for _, uid := range unsound {
		if err := disown(w, m, uid); err != nil {
			return err
		}
	}
	return nil
}

// release removes a finalizer.
func release(w *worker, object *api.Meta, f api.Finalizer) error {
	_, err := w.call(api.Patch(object.Key, object.UID, func(o api.Object) bool {
		had := o.Metadata().Has(f)
		o.Metadata().Release(f)
		return had
	}))
	return unlessGone(err)
}
