package garbagecollector

import (
	"errors"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// errVirtual has an owner looked at again, since it could go unnoticed.
var errVirtual = errors.New("the object has not been observed")

// syncer stands for attemptToDeleteWorker and attemptToOrphanWorker.
type syncer struct {
	*collector
	worker *controller.Worker
}

func (gc syncer) Read(key *api.Key) controller.Next {
	c := gc.chores[key.Index]
	if c.queue == toDelete && ((c.virtual && gc.graph[c.uid] != c.node) || (c.deleting && !c.deletingDependents)) {
		return controller.Done
	}
	return controller.AtOnce
}

func (gc syncer) Act(key *api.Key) error {
	c := gc.chores[key.Index]
	if c.queue == toOrphan {
		return gc.orphan(c.node)
	}
	err := gc.attemptToDelete(c.node)
	switch {
	case errors.Is(err, api.ErrNotFound):
		gc.remove(c.uid)
		return nil
	case err == nil && c.virtual && gc.caches[c.key.Kind] != nil:
		return errVirtual
	}
	return err
}

// orphan stands for orphanDependents, which patches them all at once.
func (gc syncer) orphan(owner *node) (failure error) {
	dependents := slices.Clone(owner.dependents)
	release := func(i int) api.Request {
		return api.PatchOf(&api.Meta{Key: dependents[i].key, UID: dependents[i].uid}, api.RemoveOwner(owner.uid))
	}
	for _, err := range gc.worker.CallAll(len(dependents), release) {
		if !errors.Is(err, api.ErrNotFound) {
			failure = err
		}
	}
	if failure != nil {
		return failure
	}
	return gc.removeFinalizer(owner, api.OrphanFinalizer)
}

// removeFinalizer goes by name, as upstream's does.
func (gc syncer) removeFinalizer(n *node, f api.Finalizer) error {
	live, err := gc.worker.Call(api.Get(n.key))
	if err != nil || !live.Metadata().Has(f) {
		return controller.IgnoreGone(err)
	}
	return gc.worker.Patch(live.Metadata(), api.RemoveFinalizer(f))
}

// get reads an object live. A namesake counts as not found.
func (gc syncer) get(key *api.Key, uid api.UID) (*api.Meta, error) {
	live, err := gc.worker.Call(api.Get(key))
	switch {
	case err != nil:
		return nil, err
	case live.Metadata().UID != uid:
		return nil, api.ErrNotFound
	}
	return live.Metadata(), nil
}

// attemptToDelete deletes an object that has owners but no solid one. One solid owner keeps
// it, and it then loses its references to the others. ErrNotFound says that it has gone.
func (gc syncer) attemptToDelete(n *node) error {
	m, err := gc.get(n.key, n.uid)
	if err != nil {
		return err
	}
	if n.deletingDependents {
		return gc.deleteDependents(n)
	}
	unsound, awaited, err := gc.classify(m.Owners)
	switch {
	case err != nil || len(unsound) == 0:
		return err
	case len(unsound) < len(m.Owners):
		return gc.worker.Patch(m, unsound)
	case awaited && len(n.dependents) > 0:
		return gc.deleteInForeground(n, m)
	case m.Has(api.OrphanFinalizer):
		return gc.deleteObject(m, spec.Orphan)
	case m.Has(api.ForegroundFinalizer):
		return gc.deleteObject(m, spec.Foreground)
	}
	return gc.deleteObject(m, spec.Background)
}

// classify stands for classifyReferences. It lists the owners that have gone or are waiting
// for their dependents to go, and reports whether any is waiting.
func (gc syncer) classify(owners []api.Owner) (unsound removeOwners, awaited bool, err error) {
	for _, o := range owners {
		if gc.absent[o.UID] {
			unsound = append(unsound, o.UID)
			continue
		}
		owner, err := gc.get(o.Key, o.UID)
		switch {
		case errors.Is(err, api.ErrNotFound):
			gc.absent[o.UID], unsound = true, append(unsound, o.UID)
		case err != nil:
			return nil, false, err
		case waitsOn(owner, api.ForegroundFinalizer):
			awaited, unsound = true, append(unsound, o.UID)
		}
	}
	return unsound, awaited, nil
}

// deleteDependents stands for processDeletingDependentsItem.
func (gc syncer) deleteDependents(owner *node) error {
	blocked := false
	for _, d := range owner.dependents {
		if !d.blocks(owner.uid) {
			continue
		}
		blocked = true
		if !d.deletingDependents {
			gc.enqueue(toDelete, d)
		}
	}
	if blocked {
		return nil
	}
	return gc.removeFinalizer(owner, api.ForegroundFinalizer)
}

// deleteInForeground first lets the object's owners go if a dependent is waiting too, since
// that may be a cycle.
func (gc syncer) deleteInForeground(n *node, m *api.Meta) error {
	if slices.ContainsFunc(n.dependents, func(d *node) bool { return d.deletingDependents }) {
		_, err := gc.worker.Call(api.PatchOf(m, unblockOwners{}))
		if err != nil {
			return err
		}
	}
	return gc.deleteObject(m, spec.Foreground)
}

// deleteObject, since #132632, spares an object whose owners have changed since it was judged.
func (gc syncer) deleteObject(m *api.Meta, cascade spec.Cascade) error {
	options := api.DeleteOptions{UID: m.UID, Cascade: cascade}
	if gc.Config.CollectByVersion {
		options.Version = m.Version
	}
	_, conflict := gc.worker.Call(api.Delete(m.Key, options))
	if options.Version == 0 || !errors.Is(conflict, api.ErrConflict) {
		return conflict
	}
	live, err := gc.get(m.Key, m.UID)
	if err != nil {
		return err
	}
	if !slices.Equal(live.Owners, m.Owners) {
		return conflict
	}
	options.Version = 0
	_, err = gc.worker.Call(api.Delete(m.Key, options))
	return err
}

type removeOwners []api.UID

// Apply implements [api.Patch].
func (p removeOwners) Apply(object api.Object) (changed bool) {
	for _, uid := range p {
		changed = api.RemoveOwner(uid).Apply(object) || changed
	}
	return changed
}

type unblockOwners struct{}

// Apply implements [api.Patch].
func (unblockOwners) Apply(object api.Object) bool {
	m := object.Metadata()
	were := m.Owners
	m.Owners = slices.Clone(were)
	for i := range m.Owners {
		m.Owners[i].Blocks = false
	}
	return !slices.Equal(were, m.Owners)
}
