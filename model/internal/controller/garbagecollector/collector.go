// Package garbagecollector models the garbage collector.
package garbagecollector

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/timing"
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
	// graph is nil until buildGraph is called.
	graph map[api.UID]*node
	// absent stands for absentOwnerCache.
	absent map[api.UID]bool
	// chores has what each key of the queue stands for, by its Index.
	chores []chore
}

// start runs a new collector, with no graph. It always waits for its caches, since
// it came later than that fix.
func start(host *controller.Host, settled bool) *collector {
	gc := &collector{caches: map[spec.Kind]*clientgo.Informer{}}
	gc.Init(host, workers, 0, func(w *controller.Worker) controller.Syncer { return syncer{gc, w} })
	gc.discover(false)
	gc.Run(settled, spec.CacheSyncWait)
	if !settled && host.Config.CollectorTimeout {
		gc.Thread.After(timing.Fixed(syncTimeout), gc.StartWorkers)
	}
	return gc
}

// discover adds an informer for each kind that is new. late says that the collector has begun without them.
func (gc *collector) discover(late bool) {
	topics := gc.Store().Topics()
	for _, topic := range topics[gc.discovered:] {
		// A node owns its mirror pods. A lease, in the models, has no owner and is none.
		if topic.Kind != api.KindLease && topic.Kind != api.KindClaims && (topic.Kind != spec.KindNode || gc.Config.NodeLifecycle) {
			gc.caches[topic.Kind] = gc.Watch(topic.Kind, gc.changed)
			if late && gc.Config.SharedInformers {
				gc.caches[topic.Kind].Late()
			}
		}
	}
	gc.discovered = len(topics)
}

// queue is one of upstream's two. Here they share their workers.
type queue uint8

const (
	toDelete queue = iota
	toOrphan
	queues
)

// chore is an item of a queue.
type chore struct {
	*node
	queue queue
}

// enqueue gives a node a key of its own, since namesakes must be queued apart.
func (gc *collector) enqueue(q queue, nodes ...*node) {
	for _, n := range nodes {
		if n.queued[q] == nil {
			n.queued[q] = &api.Key{Index: len(gc.chores), Path: n.key.Path, Ref: n.key.Ref}
			gc.chores = append(gc.chores, chore{n, q})
		}
		gc.Queue.Add(n.queued[q])
	}
}

// Retrying implements [controller.Controller]. The collector answers for no kind.
func (*collector) Retrying(*api.Key) bool { return false }
