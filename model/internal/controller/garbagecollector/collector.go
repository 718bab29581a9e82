// Package garbagecollector models the garbage collector.
package garbagecollector

import (
	"slices"
	"time"

	"example.com/simrun/sim"

	"example.com/simrun/model/internal/timing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

const (
	workers = 20
	// syncTimeout is how long the workers wait for the caches, since #125796.
	syncTimeout = 30 * time.Second
)

// Definition describes the collector.
var Definition = &controller.Definition{Name: spec.GarbageCollector, Involved: mayHaveWork, Install: install}

func mayHaveWork(s controller.Survey) bool {
	return s.Guests || s.Owners || slices.ContainsFunc(s.Scenario.Steps, func(step spec.Step) bool {
		deletion, ok := step.Action.(spec.Delete)
		mirrors := deletion.Target.Ref.Kind == spec.KindNode && s.Settings.PodLifecycle == spec.LifecycleFull
		return ok && (mirrors || deletion.Cascade == spec.Foreground || deletion.Cascade == spec.Orphan)
	})
}

// collector stands for the garbage collector: a graph of owners built from
// informers, and workers that check an object and its owners live before acting.
type collector struct {
	controller.Loop
	caches map[spec.Kind]*clientgo.Informer
	// discovered counts the store's topics that it has considered.
	discovered int
	// dependents is nil until buildGraph is called.
	dependents map[api.UID][]*api.Key
	// ghosts is the owners that the graph keeps though their caches do not.
	ghosts []api.UID
}

// start runs a new collector, with no graph. It always waits for its caches, since
// it came later than that fix.
func start(host *controller.Host, settled bool) *collector {
	gc := &collector{caches: map[spec.Kind]*clientgo.Informer{}}
	gc.Init(host, workers, 0, func(w *controller.Worker) controller.Syncer { return syncer{gc, w} })
	gc.discover()
	gc.Run(settled, spec.CacheSyncWait)
	if !settled && host.Config.CollectorTimeout {
		gc.Thread.After(timing.Fixed(syncTimeout), gc.StartWorkers)
	}
	return gc
}

// discover adds an informer for each kind that is new.
func (gc *collector) discover() {
	topics := gc.Store().Topics()
	for _, topic := range topics[gc.discovered:] {
		// A node owns its mirror pods. A lease, in the models, has no owner and is none.
		if topic.Kind != api.KindLease && (topic.Kind != spec.KindNode || gc.Config.NodeLifecycle) {
			gc.caches[topic.Kind] = gc.Watch(topic.Kind, gc.changed)
		}
	}
	gc.discovered = len(topics)
}

// buildGraph makes the graph from the caches, and has it kept from now on.
func (gc *collector) buildGraph() {
	gc.dependents = map[api.UID][]*api.Key{}
	for _, topic := range gc.Store().Topics() {
		if cache := gc.caches[topic.Kind]; cache != nil {
			cache.Replay(false, gc.changed)
		}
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

// absent stands for an object that is not there.
var absent = &api.Meta{}

// changed stands for GraphBuilder.processGraphChanges.
func (gc *collector) changed(n *clientgo.Notification) {
	if gc.dependents == nil {
		return
	}
	was, is := absent, absent
	if n.Cached != nil {
		was = n.Cached.Metadata()
	}
	if n.New != nil {
		is = n.New.Metadata()
	}
	if was.UID != is.UID || !slices.Equal(was.Owners, is.Owners) {
		gc.relink(n.Key, was, is)
	}
	switch {
	case was.UID == is.UID || len(gc.dependents[was.UID]) == 0:
	case n.New == nil:
		gc.enqueueAll(gc.dependents[was.UID])
	default:
		// A list shows a namesake as an update. The graph goes by UID, and keeps both.
		gc.ghosts = append(gc.ghosts, was.UID)
		sim.Emit(gc.Thread, sim.Kind(spec.ControllerIgnored), n.Key.Path, sim.Text("takes a namesake for an update, and never learns that the owner before it has gone"))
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
		if owner := gc.cached(o.Key, o.UID); (owner == nil && !slices.Contains(gc.ghosts, o.UID)) || (owner != nil && owner.Deleting()) {
			gc.Queue.Add(key)
		}
	}
}

func (gc *collector) enqueueAll(keys []*api.Key) {
	for _, key := range keys {
		gc.Queue.Add(key)
	}
}
