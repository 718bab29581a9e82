package garbagecollector

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// node is an object in the graph of owners.
type node struct {
	key        *api.Key
	uid        api.UID
	owners     []api.Owner
	dependents []*node
	// virtual is set while it is known only from references to it.
	virtual bool
	// deleting and deletingDependents are never cleared.
	deleting, deletingDependents bool
	queued                       [queues]*api.Key
}

// blocks reports whether n holds up the foreground deletion of an owner.
func (n *node) blocks(owner api.UID) bool {
	return slices.ContainsFunc(n.owners, func(o api.Owner) bool { return o.UID == owner && o.Blocks })
}

// buildGraph makes the graph that the caches would have given, and has it kept from now on.
func (gc *collector) buildGraph() {
	gc.graph, gc.absent = map[api.UID]*node{}, map[api.UID]bool{}
	// All are known before any is linked, so that no cached owner is taken for a missing one.
	know := func(n *clientgo.Notification) { gc.observe(n.New.Metadata()) }
	for _, handle := range []func(*clientgo.Notification){know, gc.changed} {
		for _, topic := range gc.Store().Topics() {
			if cache := gc.caches[topic.Kind]; cache != nil {
				cache.Replay(false, handle)
			}
		}
	}
}

// changed stands for GraphBuilder.processGraphChanges.
func (gc *collector) changed(change *clientgo.Notification) {
	switch {
	case gc.graph == nil:
	case change.New != nil:
		gc.stored(change.Cached, change.New.Metadata())
	case change.Old != nil:
		gc.remove(change.Old.Metadata().UID)
	case change.Cached != nil:
		gc.remove(change.Cached.Metadata().UID)
	}
}

func (gc *collector) observe(m *api.Meta) *node {
	n := gc.graph[m.UID]
	if n == nil {
		n = &node{key: m.Key, uid: m.UID}
		gc.graph[m.UID] = n
	}
	n.virtual, n.deleting = false, n.deleting || m.Deleting()
	return n
}

func (gc *collector) stored(old api.Object, is *api.Meta) {
	was := is
	if old != nil {
		was = old.Metadata()
	}
	// A list shows a namesake as an update. The graph goes by UID, and keeps both.
	if ghost := gc.graph[was.UID]; was.UID != is.UID && ghost != nil && len(ghost.dependents) > 0 {
		sim.Emit(gc.Thread, sim.Kind(spec.ControllerIgnored), is.Key.Path, sim.Text("takes a namesake for an update, and never learns that the owner before it has gone"))
	}
	fresh := gc.graph[is.UID] == nil
	n := gc.observe(is)
	n.deletingDependents = n.deletingDependents || (fresh && waitsOn(is, api.ForegroundFinalizer))
	gc.relink(n, is.Owners)
	begins := func(f api.Finalizer) bool { return waitsOn(is, f) && (old == nil || !waitsOn(was, f)) }
	switch {
	case begins(api.OrphanFinalizer):
		gc.enqueue(toOrphan, n)
	case begins(api.ForegroundFinalizer):
		n.deletingDependents = true
		gc.enqueue(toDelete, n.dependents...)
		gc.enqueue(toDelete, n)
	}
}

func waitsOn(m *api.Meta, f api.Finalizer) bool { return m.Deleting() && m.Has(f) }

func names(owners []api.Owner, uid api.UID) bool {
	return slices.ContainsFunc(owners, func(o api.Owner) bool { return o.UID == uid })
}

// relink gives a node its owners. A new dependent is not itself looked at, even if its
// owner is going.
func (gc *collector) relink(n *node, owners []api.Owner) {
	were := n.owners
	n.owners = owners
	for _, o := range were {
		owner := gc.graph[o.UID]
		if owner != nil && o.Blocks && !n.blocks(o.UID) {
			gc.enqueue(toDelete, owner)
		}
		if owner != nil && !names(owners, o.UID) {
			owner.lose(n)
		}
	}
	for _, o := range owners {
		if names(were, o.UID) {
			continue
		}
		owner := gc.graph[o.UID]
		if owner == nil {
			owner = &node{key: o.Key, uid: o.UID, virtual: true}
			gc.graph[o.UID] = owner
			gc.enqueue(toDelete, owner)
		}
		owner.dependents = append(owner.dependents, n)
	}
}

func (n *node) lose(dependent *node) {
	n.dependents = slices.DeleteFunc(n.dependents, func(d *node) bool { return d == dependent })
}

// remove takes in a deletion, of which a watch has told or which a worker has found out.
func (gc *collector) remove(uid api.UID) {
	n := gc.graph[uid]
	if n == nil {
		return
	}
	delete(gc.graph, uid)
	if len(n.dependents) > 0 {
		gc.absent[uid] = true
	}
	gc.enqueue(toDelete, n.dependents...)
	for _, o := range n.owners {
		owner := gc.graph[o.UID]
		if owner == nil {
			continue
		}
		owner.lose(n)
		if owner.deletingDependents {
			gc.enqueue(toDelete, owner)
		}
	}
}
