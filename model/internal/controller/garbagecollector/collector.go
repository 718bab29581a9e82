// Package garbagecollector models the garbage collector.
package garbagecollector

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

const workers = 20

// Definition describes the collector.
var Definition = &controller.Definition{Name: spec.GarbageCollector, Involved: ownersAbout, Install: install}

// ownersAbout reports whether a run may have an object with an owner.
func ownersAbout(s controller.Survey) bool {
	return s.Guests || slices.ContainsFunc(s.Kinds, func(kind spec.Kind) bool {
		return kind != spec.KindPod && kind != spec.KindService && kind != spec.KindNode && slices.Contains(spec.Kinds(), kind)
	})
}

// collector stands for the garbage collector: a graph of owners built from
// informers, and workers that check an object and its owners live before acting.
type collector struct {
	controller.Loop
	caches     map[spec.Kind]*clientgo.Informer
	dependents map[api.UID][]*api.Key
}

// start runs a new collector. It always waits for its
// caches, since it came later than that fix.
func start(host *controller.Host) *collector {
	gc := &collector{caches: map[spec.Kind]*clientgo.Informer{}, dependents: map[api.UID][]*api.Key{}}
	gc.Init(host, workers, 0, func(w *controller.Worker) controller.Syncer { return syncer{gc, w} })
	for _, topic := range host.Store().Topics() {
		if topic.Kind != spec.KindNode {
			gc.caches[topic.Kind] = gc.Watch(topic.Kind, gc.changed)
		}
	}
	gc.Run(false, spec.CacheSyncWait)
	return gc
}

// discover starts watching a kind, if that is new.
func (gc *collector) discover(kind spec.Kind) {
	if kind != spec.KindNode && gc.caches[kind] == nil {
		gc.caches[kind] = gc.Watch(kind, gc.changed)
		gc.caches[kind].Start(false)
	}
}

// cached is the object with that key and UID in the graph, or nil.
func (gc *collector) cached(key *api.Key, uid api.UID) *api.Meta {
	if cache := gc.caches[key.Kind]; cache != nil && cache.Get(key) != nil {
		if m := cache.Get(key).Metadata(); uid == 0 || m.UID == uid {
			return m
		}
	}
	return nil
}

// changed stands for GraphBuilder.processGraphChanges.
func (gc *collector) changed(n *clientgo.Notification) {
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
		gc.Queue.Add(n.Key)
	}
}

func (gc *collector) relink(key *api.Key, was, is *api.Meta) {
	for _, o := range was.Owners {
		gc.dependents[o.UID] = slices.DeleteFunc(gc.dependents[o.UID], func(k *api.Key) bool { return k == key })
		if owner := gc.cached(o.Key, o.UID); owner != nil && owner.Deleting() {
			gc.Queue.Add(o.Key)
		}
	}
	for _, o := range is.Owners {
		gc.dependents[o.UID] = append(gc.dependents[o.UID], key)
		if owner := gc.cached(o.Key, o.UID); owner == nil || owner.Deleting() {
			gc.Queue.Add(key)
		}
	}
}

func (gc *collector) enqueueAll(keys []*api.Key) {
	for _, key := range keys {
		gc.Queue.Add(key)
	}
}
